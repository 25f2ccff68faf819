# GTest::gtest_main for a cross build, where the installed library has the wrong architecture.
set(SENDCHECK_GOOGLETEST /usr/src/googletest/googletest CACHE PATH "GoogleTest's sources")

add_library(gtest_main STATIC
  ${SENDCHECK_GOOGLETEST}/src/gtest-all.cc ${SENDCHECK_GOOGLETEST}/src/gtest_main.cc)
target_include_directories(gtest_main SYSTEM
  PUBLIC ${SENDCHECK_GOOGLETEST}/include PRIVATE ${SENDCHECK_GOOGLETEST})
target_compile_options(gtest_main PRIVATE -O0 -w)
add_library(GTest::gtest_main ALIAS gtest_main)
