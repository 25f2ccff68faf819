# The programs that load the user's runtime. They link no sanitizer, so that they can host any.

# Sets `variable` to the path of one of clang's own libraries, wherever this clang keeps them.
function(sendcheck_find_clang_library variable name suffix)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} --rtlib=compiler-rt -print-libgcc-file-name
    OUTPUT_VARIABLE builtins OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REGEX REPLACE "builtins([^/]*)\\.a$" "${name}\\1${suffix}" file "${builtins}")
  set(${variable} ${file} PARENT_SCOPE)
endfunction()

block()
  # With -fsanitize=fuzzer, clang would add UndefinedBehaviorSanitizer's library.
  sendcheck_find_clang_library(engine fuzzer .a)
  set(engine "$<LINK_LIBRARY:WHOLE_ARCHIVE,${engine}>")
  sendcheck_fuzz_target(hosted SOURCES sanitizer_stubs.cpp access_stubs.cpp
    LINK sendcheck_scenario_hooks sendcheck_decode sendcheck_symbols sendcheck_sanitizer_hook)
endblock()

foreach(program baseline-host coverage-writer)
  string(REPLACE - _ source ${program}.cpp)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE
    sendcheck_findings sendcheck_decode sendcheck_symbols sendcheck_coverage_stubs sendcheck_sanitizer_hook)
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/libexec/sendcheck>)
  if(SENDCHECK_INSTALL)
    install(TARGETS ${program} DESTINATION libexec/sendcheck)
  endif()
endforeach()

set(folder ${PROJECT_BINARY_DIR}/libexec/sendcheck/sanitizers)
file(MAKE_DIRECTORY ${folder})
foreach(name asan tsan ubsan_standalone)
  sendcheck_find_clang_library(library ${name} .so)
  string(REPLACE _standalone "" kind ${name})
  if(EXISTS ${library})
    file(COPY_FILE ${library} ${folder}/libclang_rt.${kind}.so ONLY_IF_DIFFERENT)
  endif()
endforeach()
if(SENDCHECK_INSTALL)
  install(DIRECTORY ${folder} DESTINATION libexec/sendcheck)
endif()
