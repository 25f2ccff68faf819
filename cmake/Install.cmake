# The files of a prefix, besides the targets. Its layout is fixed, and no file in it holds an
# absolute path, so it can be moved.
include(CMakePackageConfigHelpers)

set(package lib/cmake/sendcheck)
set(examples share/sendcheck/examples)

install(DIRECTORY runtime/include/ DESTINATION include/sendcheck)
install(FILES ${PROJECT_BINARY_DIR}/lib/sendcheck-objc-image.o DESTINATION lib)
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/sendcheck-objc.pc DESTINATION lib/pkgconfig)

set(version_file ${PROJECT_BINARY_DIR}/CMakeFiles/sendcheckConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion)
install(EXPORT sendcheck NAMESPACE sendcheck:: FILE sendcheckTargets.cmake DESTINATION ${package})
install(FILES cmake/sendcheckConfig.cmake cmake/SendcheckFuzzTest.cmake cmake/SendcheckProofTest.cmake
  ${version_file}
  DESTINATION ${package})

install(FILES README.md DESTINATION share/doc/sendcheck)
install(DIRECTORY docs DESTINATION share/doc/sendcheck)
install(FILES examples/book.m examples/category.m examples/resolver.m examples/nslog.h
  DESTINATION ${examples})

if(SENDCHECK_TOOLKIT)
  install(FILES fuzz/include/sendcheck/plugin.h DESTINATION include/sendcheck)
  install(DIRECTORY corpus DESTINATION share/sendcheck)
  install(FILES examples/plugin/tiny_runtime.c examples/plugin/tiny_threads.c examples/github-workflow.yml DESTINATION ${examples})
  install(DIRECTORY examples/clusterfuzzlite DESTINATION ${examples} USE_SOURCE_PERMISSIONS)
  install(FILES examples/fuzz-gcc/CMakeLists.txt DESTINATION ${examples}/fuzz-gcc)
endif()
