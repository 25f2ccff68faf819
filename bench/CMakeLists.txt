find_package(benchmark REQUIRED)

add_executable(sendcheck-bench
  checker.cpp commands.cpp dispatch.cpp main.cpp program.cpp scaling.cpp search.cpp table.cpp)
target_link_libraries(sendcheck-bench PRIVATE
  sendcheck_campaign sendcheck_coverage_stubs benchmark::benchmark fmt::fmt)
# Where a loop happens to lie must not decide between runtimes.
target_compile_options(sendcheck-bench PRIVATE -falign-functions=64 -falign-loops=32)
add_dependencies(sendcheck-bench sendcheck)

# Each workload checks its results, so one untimed round of the quick ones is a test.
if(SENDCHECK_TESTS)
  add_test(NAME benchmarks_give_right_results COMMAND sendcheck-bench
    --benchmark_repetitions=1 "--benchmark_filter=^(dispatch|constant|search)")
  add_test(NAME language_benchmarks_give_right_results COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/language)
  set_tests_properties(language_benchmarks_give_right_results PROPERTIES
    ENVIRONMENT BUILD=${PROJECT_BINARY_DIR})
endif()
