add_subdirectory(proofs)

find_package(rapidcheck REQUIRED)

sendcheck_library(sendcheck_props FOLDERS properties
  LINK sendcheck_engine sendcheck_objc_headers fmt::fmt)
target_link_libraries(sendcheck_props PRIVATE rapidcheck)

sendcheck_test(props_test SOURCES properties/tests/properties_test.cpp LINK sendcheck_props
  DEFINE RUNTIME_LIBRARY="$<TARGET_FILE:sendcheck_objc>" NEEDS sendcheck_objc)
