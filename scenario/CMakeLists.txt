sendcheck_library(sendcheck_scenario FOLDERS .)

sendcheck_test(scenario_test SOURCES tests/scenario_test.cpp tests/step_table_test.cpp
  LINK sendcheck_scenario sendcheck_support DEFINE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
