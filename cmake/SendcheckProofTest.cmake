# sendcheck_add_proof_test(NAME name TARGET target SYMBOL function [STRIDE bytes] [KEY_OFFSET bytes]
#                          [PARAMS list] [KEY type] [FINDS what] [RETURNS form] [MAX_COUNT count]
#                          [ARGS flag...])
#
# Adds a CTest test that runs `sendcheck prove` on a function. docs/install.md has the details.
function(sendcheck_add_proof_test)
  set(contract STRIDE KEY_OFFSET PARAMS KEY FINDS RETURNS MAX_COUNT)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;TARGET;SYMBOL;${contract}" "ARGS")
  if(NOT TARGET sendcheck::sendcheck)
    message(FATAL_ERROR
      "sendcheck_add_proof_test needs the toolkit, but sendcheck was built with SENDCHECK_TOOLKIT=OFF.")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sendcheck_add_proof_test does not take: ${arg_UNPARSED_ARGUMENTS}")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "sendcheck_add_proof_test needs a value after: ${arg_KEYWORDS_MISSING_VALUES}")
  elseif(NOT DEFINED arg_NAME OR NOT DEFINED arg_TARGET OR NOT DEFINED arg_SYMBOL)
    message(FATAL_ERROR "sendcheck_add_proof_test needs NAME, TARGET and SYMBOL.")
  elseif(NOT TARGET ${arg_TARGET})
    message(FATAL_ERROR "sendcheck_add_proof_test: there is no target ${arg_TARGET}.")
  endif()

  set(flags --symbol "${arg_SYMBOL}")
  foreach(keyword IN LISTS contract)
    # An empty variable must not have the default contract proved instead.
    if(keyword IN_LIST ARGV AND "${arg_${keyword}}" STREQUAL "")
      message(FATAL_ERROR "sendcheck_add_proof_test needs a value after: ${keyword}")
    elseif(DEFINED arg_${keyword})
      string(TOLOWER --${keyword} flag)
      string(REPLACE _ - flag ${flag})
      list(APPEND flags ${flag} "${arg_${keyword}}")
    endif()
  endforeach()

  get_target_property(type ${arg_TARGET} TYPE)
  set(binary $<TARGET_FILE:${arg_TARGET}>)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    # Its objects are joined into one, so that a search may call a function of another source file.
    set(configuration $<CONFIG>)
    if(CMAKE_VERSION VERSION_LESS 3.20) # An output's name cannot hold an expression before that.
      set(configuration ${CMAKE_BUILD_TYPE})
    endif()
    set(binary ${CMAKE_CURRENT_BINARY_DIR}/sendcheck-out/${arg_NAME}-${configuration}.o)
    add_custom_command(OUTPUT ${binary}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_CURRENT_BINARY_DIR}/sendcheck-out
      COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:${arg_TARGET}> -o ${binary}
      DEPENDS ${arg_TARGET} $<TARGET_OBJECTS:${arg_TARGET}> COMMAND_EXPAND_LISTS VERBATIM)
    string(MAKE_C_IDENTIFIER sendcheck_objects_of_${arg_NAME} joined)
    add_custom_target(${joined} ALL DEPENDS ${binary})
  elseif(type STREQUAL "INTERFACE_LIBRARY")
    message(FATAL_ERROR "sendcheck reads machine code, and ${arg_TARGET} has none.")
  endif()
  add_test(NAME ${arg_NAME}
    COMMAND $<TARGET_FILE:sendcheck::sendcheck> prove --binary ${binary} ${flags} ${arg_ARGS})
  set_tests_properties(${arg_NAME} PROPERTIES LABELS sendcheck)
endfunction()
