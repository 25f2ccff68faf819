add_library(sendcheck_objc_headers INTERFACE)
target_include_directories(sendcheck_objc_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include/sendcheck>)

# Without its marks in every object file, a linker turns off the protection of indirect branches.
function(sendcheck_protect_branches target)
  if(SENDCHECK_ARCHITECTURE STREQUAL "x86_64")
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:-fcf-protection=full>)
  elseif(NOT CMAKE_CXX_FLAGS MATCHES "-mbranch-protection")
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:-mbranch-protection=bti>)
  endif()
endfunction()

# A copy of the runtime, to be built with flags of the caller's choice.
# `type` is OBJECT, STATIC or SHARED.
function(sendcheck_add_runtime name type)
  set(root ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.cpp ${root}/language/*.cpp)
  list(APPEND sources asm/${SENDCHECK_ARCHITECTURE}.S)
  if(SENDCHECK_ARCHITECTURE STREQUAL "x86_64")
    list(APPEND sources asm/x86_64_features.cpp)
  endif()
  list(TRANSFORM sources PREPEND ${root}/)
  add_library(${name} ${type} ${sources})
  target_link_libraries(${name} PUBLIC sendcheck_objc_headers)
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  sendcheck_protect_branches(${name})
  if(type STREQUAL "OBJECT")
    # The instrumented copies compile much faster in two units. A test replaces mutation.cpp,
    # and exceptions.cpp declares functions of the C++ runtime in its own way.
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    list(FILTER sources EXCLUDE REGEX "/(mutation|exceptions|method_search)\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP dispatch)
    list(FILTER sources INCLUDE REGEX "/language/[^/]*$")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP language)
  elseif(type STREQUAL "SHARED")
    # -Bsymbolic-functions keeps two copies in one process from calling each other. An executable
    # that is not position-independent has its own addresses for the forwarders and block classes.
    # Classes point into the library for good, so it is never unloaded.
    target_link_options(${name} PRIVATE
      LINKER:-Bsymbolic-functions LINKER:--export-dynamic-symbol=_objc_msgForward*
      LINKER:--export-dynamic-symbol=_NSConcrete*
      LINKER:-z,nodelete LINKER:--version-script=${root}/exports.map)
    set_target_properties(${name} PROPERTIES LINK_DEPENDS ${root}/exports.map)
  endif()
endfunction()

sendcheck_add_runtime(sendcheck_objc SHARED)
set_target_properties(sendcheck_objc PROPERTIES OUTPUT_NAME sendcheck-objc)

add_subdirectory(image)

sendcheck_test(runtime_test
  SOURCES tests/constant_cache_test.cpp tests/mutation_test.cpp tests/rules_test.cpp
    tests/send_test.cpp tests/small_list_test.cpp
  LINK sendcheck_objc)
sendcheck_test(forward_test SOURCES tests/forward_test.cpp LINK sendcheck_objc)
if(SENDCHECK_TESTS AND SENDCHECK_ARCHITECTURE STREQUAL "x86_64")
  target_sources(runtime_test PRIVATE tests/send_x86_64_test.cpp)
endif()
add_subdirectory(tests/convention)
if(SENDCHECK_TESTS)
  add_test(NAME every_object_marks_its_branches COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/marks
    $<TARGET_OBJECTS:sendcheck_objc> $<TARGET_OBJECTS:sendcheck_registration> COMMAND_EXPAND_LISTS)
endif()
if(SENDCHECK_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME programs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/programs/run ${PROJECT_BINARY_DIR})
  add_test(NAME examples COMMAND ${PROJECT_SOURCE_DIR}/examples/run ${PROJECT_BINARY_DIR})
endif()
