sendcheck_library(sendcheck_scenario FOLDERS .)

sendcheck_test(scenario_test SOURCES tests/scenario_test.cpp LINK sendcheck_scenario)
