# The checks that need no host-only library, for a cross build to run under an emulator.
if(CMAKE_CROSSCOMPILING)
  add_subdirectory(${PROJECT_SOURCE_DIR}/fuzz/mutants mutants EXCLUDE_FROM_ALL)
  # The toolkit's own tests run in the native build.
  block()
    set(SENDCHECK_TESTS OFF)
    foreach(folder support scenario reference)
      add_subdirectory(${PROJECT_SOURCE_DIR}/${folder} ${folder})
    endforeach()
  endblock()

  set(sources fuzz/adapters/builtin fuzz/adapters/common_api fuzz/adapters/peer_profiles
    fuzz/adapters/audits fuzz/adapters/builtin_audits)
  foreach(name cache_invariants method_lists round_trip runtime_api steps)
    list(APPEND sources props/properties/${name})
  endforeach()
  list(TRANSFORM sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0.cpp")
  sendcheck_library(sendcheck_portable
    SOURCES ${sources} ../fuzz/calls/${SENDCHECK_ARCHITECTURE}.S ../fuzz/calls/try_frames.S
    FOLDERS ../fuzz/calls ../fuzz/threads ../fuzz/execute ../fuzz/engine ../fuzz/generate
    LINK sendcheck_reference sendcheck_support sendcheck_objc_headers)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/props/properties/method_lists.cpp PROPERTIES
    COMPILE_DEFINITIONS FMT_HEADER_ONLY)
  set(checks sendcheck_portable)

  # Only the runtime is under test, and the checkers take far longer to compile than to run.
  target_precompile_headers(sendcheck_support PRIVATE
    <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory> <optional> <set> <span>
    <string> <unordered_map> <variant> <vector>)
  foreach(part support scenario reference portable)
    target_compile_options(sendcheck_${part} PRIVATE -O0)
    if(NOT part STREQUAL "support")
      target_precompile_headers(sendcheck_${part} REUSE_FROM sendcheck_support)
    endif()
  endforeach()
else()
  set(checks sendcheck_generate sendcheck_props)
endif()

add_executable(cross_test EXCLUDE_FROM_ALL properties_test.cpp scenarios_test.cpp)
set_target_properties(cross_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(cross_test PRIVATE ${checks} GTest::gtest_main)
target_compile_options(cross_test PRIVATE -O0)
target_compile_definitions(cross_test PRIVATE
  RUNTIME_LIBRARY="$<TARGET_FILE:sendcheck_objc>" CORPUS="${PROJECT_SOURCE_DIR}/corpus")
add_dependencies(cross_test sendcheck_objc)

# A native build runs these checks through the tool, and has the target only so that it is linted.
if(CMAKE_CROSSCOMPILING)
  set_target_properties(cross_test PROPERTIES EXCLUDE_FROM_ALL OFF)
  foreach(suite Corpus Generated Properties)
    add_test(NAME cross_${suite} COMMAND cross_test --gtest_filter=${suite}.*)
  endforeach()
endif()
