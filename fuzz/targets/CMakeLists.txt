# Only the code under test is instrumented: the model reports its own coverage, and sanitizing
# the whole engine would cost most of the throughput.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
set(instrumented ${sanitizers} -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp
    -gline-tables-only -fno-omit-frame-pointer -UNDEBUG)
set(parser_instrumented ${instrumented} -fsanitize-coverage=trace-cmp -O1)
set(engine -fsanitize=fuzzer)

# Whoever brings an engine chooses the sanitizer too, in CFLAGS and CXXFLAGS.
if(NOT SENDCHECK_TOOLKIT)
  set(sanitizers "")
  set(instrumented "")
  set(parser_instrumented "")
  separate_arguments(engine UNIX_COMMAND "${SENDCHECK_FUZZING_ENGINE}")
  # Adapters and IMPs use opaque types in place of a runtime's own, on purpose.
  target_compile_options(sendcheck_engine PRIVATE -fno-sanitize=function)
endif()

option(SENDCHECK_LINE_COVERAGE "Record line coverage of the runtime in fuzz-dispatch" OFF)
if(SENDCHECK_LINE_COVERAGE)
  list(APPEND instrumented -fprofile-instr-generate -fcoverage-mapping)
  list(APPEND sanitizers -fprofile-instr-generate)
endif()

sendcheck_add_runtime(sendcheck_objc_sanitized OBJECT)
target_compile_options(sendcheck_objc_sanitized PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${instrumented}>")

function(sendcheck_fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;OPTIONS")
  add_executable(fuzz-${name} ${name}.cpp ${arg_SOURCES})
  target_include_directories(fuzz-${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(fuzz-${name} PRIVATE ${arg_LINK} ${engine})
  target_link_options(fuzz-${name} PRIVATE ${arg_OPTIONS})
  set_target_properties(fuzz-${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/libexec/sendcheck> ENABLE_EXPORTS ON)
  if(SENDCHECK_INSTALL)
    install(TARGETS fuzz-${name} DESTINATION libexec/sendcheck)
  endif()
endfunction()

add_library(sendcheck_coverage_stubs OBJECT coverage_stubs.cpp access_stubs.cpp)
target_link_options(sendcheck_coverage_stubs INTERFACE
  LINKER:--export-dynamic-symbol=__sanitizer_cov_*
  LINKER:--export-dynamic-symbol=__sancov_lowest_stack)

add_library(sendcheck_scenario_hooks OBJECT scenario_hooks.cpp)
target_link_libraries(sendcheck_scenario_hooks PUBLIC sendcheck_job)

sendcheck_fuzz_target(dispatch
  LINK sendcheck_scenario_hooks sendcheck_objc_sanitized OPTIONS ${sanitizers})
if(SENDCHECK_TOOLKIT)
  target_sources(fuzz-dispatch PRIVATE quick_heap.cpp)
  sendcheck_test(quick_heap_test SOURCES tests/quick_heap_test.cpp quick_heap.cpp LINK -fsanitize=address)
  include(Hosts.cmake)
endif()
if(SENDCHECK_TOOLKIT OR SENDCHECK_RUNTIME_TARGET)
  block()
    set(SENDCHECK_INSTALL OFF)
    # With RPATH, and not RUNPATH, the runtime's own libraries are found there too.
    sendcheck_fuzz_target(runtime
      LINK sendcheck_scenario_hooks sendcheck_known sendcheck_symbols sendcheck_sanitizer_hook
      OPTIONS LINKER:--disable-new-dtags)
    set_target_properties(fuzz-runtime PROPERTIES BUILD_RPATH $ORIGIN/sendcheck-lib)
  endblock()
endif()
if(SENDCHECK_RUNTIME_TARGET)
  # The model reports its own coverage, so the given flags are wanted only in the link.
  get_property(libraries GLOBAL PROPERTY SENDCHECK_CXX_TARGETS)
  foreach(library IN LISTS libraries ITEMS sendcheck_scenario_hooks sendcheck_sanitizer_hook fuzz-runtime)
    target_compile_options(${library} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=all;-O1>")
  endforeach()
endif()
sendcheck_fuzz_target(search LINK sendcheck_objc_sanitized OPTIONS ${sanitizers})

set(parser_sources parser.cpp printer.cpp scanner.cpp shape_text.cpp spelling.cpp)
list(TRANSFORM parser_sources PREPEND ${PROJECT_SOURCE_DIR}/scenario/)
sendcheck_fuzz_target(parser SOURCES ${parser_sources} LINK sendcheck_scenario OPTIONS ${sanitizers})
target_compile_options(fuzz-parser PRIVATE ${parser_instrumented})
