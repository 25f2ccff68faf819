# Fuzzes GCC's runtime under CTest. Only a defect that is not known yet fails the test.
cmake_minimum_required(VERSION 3.25)
project(fuzz_gcc NONE)
find_package(sendcheck REQUIRED)
enable_testing()
sendcheck_add_fuzz_test(NAME dispatch RUNTIME gcc KNOWN ${SENDCHECK_CORPUS}/known/gcc)
