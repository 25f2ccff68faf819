add_subdirectory(proofs)

find_package(rapidcheck REQUIRED)

sendcheck_library(sendcheck_props
  SOURCES cache_invariants.cpp method_lists.cpp properties.cpp round_trip.cpp runtime_api.cpp
          runtime_properties.cpp scenario_properties.cpp steps.cpp trial.cpp
  LINK sendcheck_engine sendcheck_objc_headers fmt::fmt)
target_link_libraries(sendcheck_props PRIVATE rapidcheck)

sendcheck_test(props_test SOURCES tests/properties_test.cpp LINK sendcheck_props
  DEFINE RUNTIME_LIBRARY="$<TARGET_FILE:sendcheck_objc>" NEEDS sendcheck_objc)
