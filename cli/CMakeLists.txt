find_package(CLI11 REQUIRED)
find_package(pugixml REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp results/*.cpp)
file(GLOB reports CONFIGURE_DEPENDS reports/*.cpp)
add_executable(sendcheck ${sources} ${reports})
target_link_libraries(sendcheck PRIVATE
  sendcheck_campaign sendcheck_props sendcheck_proofs
  sendcheck_coverage_stubs sendcheck_sanitizer_hook CLI11::CLI11 fmt::fmt pugixml::pugixml)
target_compile_definitions(sendcheck PRIVATE SENDCHECK_VERSION="${PROJECT_VERSION}")
# Arguments and reports need no speed, and optimizing them takes most of this program's build.
set_source_files_properties(main.cpp corpus.cpp ${reports} PROPERTIES COMPILE_OPTIONS -O0)
add_dependencies(sendcheck sendcheck_objc baseline-host coverage-writer
  fuzz-dispatch fuzz-hosted fuzz-parser fuzz-search)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/sendcheck)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${PROJECT_BINARY_DIR}/share/sendcheck/corpus SYMBOLIC)

if(SENDCHECK_TESTS)
  sendcheck_plugin(unruly tests/unruly_plugin.c)
  if(SENDCHECK_ARCHITECTURE STREQUAL "x86_64")
    sendcheck_plugin(native tests/native_plugin.c)
    target_link_libraries(plugin-native PRIVATE sendcheck_objc)
    add_dependencies(plugin-unruly plugin-native)
  endif()
endif()
foreach(name account baseline commands corpus gcc_runtime known outputs own_build plugins preemption sanitizers seeded_faults suite threads version1)
  sendcheck_test(${name}_test SOURCES tests/${name}_test.cpp LINK sendcheck_support
    DEFINE BUILD_DIR="${PROJECT_BINARY_DIR}" TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/tests"
      C_COMPILER="${CMAKE_C_COMPILER}"
    NEEDS sendcheck sendcheck_mutants sendcheck_thread_tools plugin-tiny plugin-unruly)
endforeach()
