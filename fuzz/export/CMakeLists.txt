set(harness "")
foreach(part trace entry records steps)
  file(READ harness/${part}.m text)
  string(APPEND harness "${text}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS harness/${part}.m)
endforeach()
configure_file(harness.cpp.in harness.cpp @ONLY)

sendcheck_library(sendcheck_export
  SOURCES objc_program.cpp plan.cpp spelling.cpp step_table.cpp step_writer.cpp
          ${CMAKE_CURRENT_BINARY_DIR}/harness.cpp
  LINK sendcheck_reference fmt::fmt)

sendcheck_test(export_test SOURCES tests/export_test.cpp
  LINK sendcheck_export sendcheck_generate sendcheck_engine
  DEFINE BUILD_DIR="${PROJECT_BINARY_DIR}" CORPUS_DIR="${PROJECT_SOURCE_DIR}/corpus"
  NEEDS sendcheck_objc sendcheck_mutants)
