sendcheck_library(sendcheck_reference FOLDERS model rules threads LINK sendcheck_scenario)

sendcheck_test(reference_test SOURCES tests/reference_test.cpp LINK sendcheck_reference)
