sendcheck_library(sendcheck_reference FOLDERS model rules threads LINK sendcheck_scenario)

sendcheck_test(reference_test
  SOURCES tests/oracle_test.cpp tests/reference_test.cpp tests/reports_test.cpp
    tests/tables_test.cpp
  LINK sendcheck_reference sendcheck_support DEFINE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
