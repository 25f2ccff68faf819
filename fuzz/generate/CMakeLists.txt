sendcheck_library(sendcheck_generate
  SOURCES cache_motifs.cpp callback_motifs.cpp edits.cpp features.cpp motifs.cpp mutator.cpp
          rule_use.cpp shape_motifs.cpp single_steps.cpp sketch.cpp staleness.cpp step_kinds.cpp
          writer.cpp
  LINK sendcheck_reference)

sendcheck_test(generate_test SOURCES tests/generate_test.cpp LINK sendcheck_generate)
