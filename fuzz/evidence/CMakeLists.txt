sendcheck_library(sendcheck_evidence
  SOURCES class_graph.cpp diagnosis.cpp dialect.cpp evidence.cpp markup.cpp program.cpp
          reproducer.cpp rule_tracker.cpp statements.cpp
  LINK sendcheck_engine sendcheck_export)
# It runs once per finding, and optimizing its string handling would double its build.
target_compile_options(sendcheck_evidence PRIVATE -O0)

sendcheck_test(evidence_test SOURCES tests/evidence_test.cpp LINK sendcheck_evidence
  DEFINE BUILD_DIR="${PROJECT_BINARY_DIR}" SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  NEEDS sendcheck sendcheck_mutants)
