sendcheck_library(sendcheck_scenario
  SOURCES canonical.cpp parser.cpp parts.cpp printer.cpp scanner.cpp spelling.cpp trace.cpp)

sendcheck_test(scenario_test SOURCES tests/scenario_test.cpp LINK sendcheck_scenario)
