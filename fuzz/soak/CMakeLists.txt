add_executable(sendcheck-soak soak.cpp soak_script.cpp)
target_link_libraries(sendcheck-soak PRIVATE sendcheck_engine)
add_dependencies(sendcheck-soak sendcheck_objc)

# The runtime under ThreadSanitizer, and a copy with a race, to show that it is reported.
# Only the runtime is instrumented, so the executor's clock orders nothing in the sanitizer's eyes.
sendcheck_add_runtime(sendcheck_objc_tsan OBJECT)
set(racy ${CMAKE_CURRENT_BINARY_DIR}/racy-mutation.cpp)
set(original ${PROJECT_SOURCE_DIR}/runtime/mutation.cpp)
set(patch ${PROJECT_SOURCE_DIR}/fuzz/mutants/race-add-takes-no-lock.patch)
add_custom_command(OUTPUT ${racy}
  COMMAND patch --silent --fuzz=0 --output=${racy} ${original} ${patch} DEPENDS ${original} ${patch})
add_library(tsan-runtime MODULE $<TARGET_OBJECTS:sendcheck_objc_tsan>)
add_library(tsan-racy MODULE ${racy}
  $<FILTER:$<TARGET_OBJECTS:sendcheck_objc_tsan>,EXCLUDE,/mutation\\.cpp\\.o$>)
target_include_directories(tsan-racy PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
foreach(target sendcheck_objc_tsan tsan-runtime tsan-racy)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=thread;-O0;-gline-tables-only>")
  target_compile_definitions(${target} PRIVATE SENDCHECK_THREAD_SANITIZER)
  target_link_libraries(${target} PRIVATE sendcheck_objc_headers)
  target_link_options(${target} PRIVATE $<TARGET_PROPERTY:sendcheck_objc,LINK_OPTIONS>)
  set_target_properties(${target} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tsan EXPORT_COMPILE_COMMANDS OFF)
endforeach()

execute_process(
  COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.tsan-${SENDCHECK_ARCHITECTURE}.so
  OUTPUT_VARIABLE tsan_library OUTPUT_STRIP_TRAILING_WHITESPACE)
configure_file(with-tsan.in ${PROJECT_BINARY_DIR}/tsan/with-tsan @ONLY)

add_custom_target(sendcheck_thread_tools)
add_dependencies(sendcheck_thread_tools
  sendcheck-soak tsan-runtime tsan-racy sendcheck_objc_tsan mutant-add-flushes-only-its-class)

if(SENDCHECK_TESTS)
  find_package(rapidcheck REQUIRED)
  add_library(lifetimes OBJECT ${PROJECT_SOURCE_DIR}/runtime/tests/lifetimes_test.cpp)
  target_link_libraries(lifetimes PUBLIC sendcheck_objc_headers rapidcheck GTest::gtest_main)
  target_compile_options(lifetimes PRIVATE -O0)
  sendcheck_test(lifetimes_test LINK lifetimes sendcheck_objc)
  sendcheck_test(lifetimes_under_tsan LINK lifetimes sendcheck_objc_tsan)
  target_link_options(lifetimes_under_tsan PRIVATE -fsanitize=thread)
endif()
