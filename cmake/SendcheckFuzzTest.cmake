# The flags with which a reproducer builds against `target`, as one argument that expands to a list.
function(_sendcheck_reproducer_flags variable target kind)
  set(next $<SEMICOLON>)
  get_target_property(sources ${target} SOURCE_DIR)
  get_target_property(binaries ${target} BINARY_DIR)
  set(folders "$<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>")
  string(APPEND folders "${next}$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  string(APPEND folders "${next}${sources}${next}${binaries}")
  set(folders "$<REMOVE_DUPLICATES:$<FILTER:${folders},INCLUDE,.>>")
  set(flags "--include=$<JOIN:${folders},${next}--include=>")

  set(macros "$<TARGET_PROPERTY:${target},INTERFACE_COMPILE_DEFINITIONS>")
  string(APPEND flags "$<$<BOOL:${macros}>:${next}--cflag=-D$<JOIN:${macros},${next}--cflag=-D>>")

  # Only GCC compiles Objective-C for its own runtime, and only clang for the others.
  if((kind STREQUAL "gcc" AND CMAKE_C_COMPILER_ID STREQUAL "GNU") OR
     (NOT kind STREQUAL "gcc" AND CMAKE_C_COMPILER_ID STREQUAL "Clang"))
    string(APPEND flags "${next}--cc=${CMAKE_C_COMPILER}")
  endif()
  set(version "$<TARGET_PROPERTY:${target},VERSION>")
  string(APPEND flags "$<$<BOOL:${version}>:${next}--runtime-version=${version}>")
  set(${variable} "${flags}" PARENT_SCOPE)
endfunction()

# sendcheck_add_fuzz_test(NAME name RUNTIME kind [LIBRARY target-or-file]
#                         [BASELINE target-or-file] [KNOWN path...]
#                         [RUNS count] [TIME seconds] [SEED number] [CORPUS folder] [ARGS flag...])
#
# Adds a CTest test that runs `sendcheck fuzz` on a runtime. docs/install.md has the details.
function(sendcheck_add_fuzz_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;RUNTIME;LIBRARY;BASELINE;RUNS;TIME;SEED;CORPUS" "KNOWN;ARGS")
  if(NOT TARGET sendcheck::sendcheck)
    message(FATAL_ERROR
      "sendcheck_add_fuzz_test needs the toolkit, but sendcheck was built with SENDCHECK_TOOLKIT=OFF.")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sendcheck_add_fuzz_test does not take: ${arg_UNPARSED_ARGUMENTS}")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "sendcheck_add_fuzz_test needs a value after: ${arg_KEYWORDS_MISSING_VALUES}")
  elseif(NOT DEFINED arg_NAME OR NOT DEFINED arg_RUNTIME)
    message(FATAL_ERROR "sendcheck_add_fuzz_test needs NAME and RUNTIME.")
  endif()

  set(reproducer_flags "")
  if(TARGET "${arg_LIBRARY}")
    get_target_property(is_imported ${arg_LIBRARY} IMPORTED)
    if(NOT is_imported)
      _sendcheck_reproducer_flags(reproducer_flags ${arg_LIBRARY} ${arg_RUNTIME})
    endif()
  endif()

  foreach(keyword LIBRARY BASELINE)
    set(library "${arg_${keyword}}")
    # An empty variable must not test the system's library instead, or leave the baseline out.
    if(keyword IN_LIST ARGV AND library STREQUAL "")
      message(FATAL_ERROR "sendcheck_add_fuzz_test needs a value after: ${keyword}")
    elseif(TARGET "${library}")
      get_target_property(type ${library} TYPE)
      if(NOT type MATCHES "^(SHARED|MODULE|UNKNOWN)_LIBRARY$")
        message(FATAL_ERROR "sendcheck loads ${library}, so it must be a SHARED or MODULE library.")
      endif()
      set(arg_${keyword} "$<TARGET_FILE:${library}>")
    endif()
  endforeach()
  # It may be given as for --baseline, with the kind in front.
  if(DEFINED arg_BASELINE AND NOT arg_BASELINE MATCHES "^${arg_RUNTIME}:")
    string(PREPEND arg_BASELINE "${arg_RUNTIME}:")
  endif()
  if(DEFINED arg_LIBRARY)
    string(APPEND arg_RUNTIME ":${arg_LIBRARY}")
  endif()

  set(out ${CMAKE_CURRENT_BINARY_DIR}/sendcheck-out/${arg_NAME})
  set(command $<TARGET_FILE:sendcheck::sendcheck> fuzz --runtime ${arg_RUNTIME} --out ${out})
  if(NOT DEFINED arg_TIME AND NOT DEFINED arg_RUNS)
    set(arg_RUNS 2000)
  endif()
  if(NOT DEFINED arg_TIME AND NOT DEFINED arg_SEED)
    set(arg_SEED 1)
  endif()
  foreach(option RUNS TIME SEED CORPUS BASELINE KNOWN)
    string(TOLOWER --${option} flag)
    foreach(value IN LISTS arg_${option})
      list(APPEND command ${flag} ${value})
    endforeach()
  endforeach()

  # A corpus left by the last run would make this one differ.
  if(NOT DEFINED arg_CORPUS)
    list(PREPEND command sh -c [[rm -rf "$0" && exec "$@"]] ${out}/corpus)
  endif()
  # Relative paths start at the caller's sources, as elsewhere in CMake.
  add_test(NAME ${arg_NAME} COMMAND ${command} ${reproducer_flags} ${arg_ARGS} COMMAND_EXPAND_LISTS
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${arg_NAME} PROPERTIES LABELS sendcheck)
endfunction()
