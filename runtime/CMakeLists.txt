add_library(sendcheck_objc_headers INTERFACE)
target_include_directories(sendcheck_objc_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include/sendcheck>)

# A copy of the runtime, to be built with flags of the caller's choice.
# `type` is OBJECT, STATIC or SHARED.
function(sendcheck_add_runtime name type)
  set(root ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(sources
    api_class.cpp api_method.cpp cache.cpp cache_table.cpp category.cpp class_pair.cpp
    class_table.cpp constant_cache.cpp
    diagnostics.cpp forward.cpp hierarchy.cpp initialize.cpp ivars.cpp linked_images.cpp
    load_queue.cpp loader.cpp lookup.cpp message_log.cpp method_list.cpp method_search.cpp
    mutation.cpp protocols.cpp realize.cpp reset.cpp resolver.cpp selector.cpp slots.cpp
    type_encoding.cpp
    language/autorelease.cpp language/compiler_calls.cpp language/instance.cpp language/ns_object.cpp
    language/retain_counts.cpp
    asm/${SENDCHECK_ARCHITECTURE}.S)
  if(SENDCHECK_ARCHITECTURE STREQUAL "x86_64")
    list(APPEND sources asm/x86_64_features.cpp)
  endif()
  list(TRANSFORM sources PREPEND ${root}/)
  add_library(${name} ${type} ${sources})
  target_link_libraries(${name} PUBLIC sendcheck_objc_headers)
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(type STREQUAL "SHARED")
    # -Bsymbolic-functions keeps two copies in one process from calling each other.
    # Classes point into the library for good, so it is never unloaded.
    target_link_options(${name} PRIVATE
      LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:--version-script=${root}/exports.map)
    set_target_properties(${name} PROPERTIES LINK_DEPENDS ${root}/exports.map)
  endif()
endfunction()

sendcheck_add_runtime(sendcheck_objc SHARED)
set_target_properties(sendcheck_objc PROPERTIES OUTPUT_NAME sendcheck-objc)

add_subdirectory(image)

sendcheck_test(runtime_test
  SOURCES tests/constant_cache_test.cpp tests/rules_test.cpp tests/send_test.cpp LINK sendcheck_objc)
sendcheck_test(forward_test SOURCES tests/forward_test.cpp LINK sendcheck_objc)
if(SENDCHECK_TESTS AND SENDCHECK_ARCHITECTURE STREQUAL "x86_64")
  target_sources(runtime_test PRIVATE tests/send_x86_64_test.cpp)
endif()
add_subdirectory(tests/convention)
if(SENDCHECK_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME programs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/programs/run ${PROJECT_BINARY_DIR})
  add_test(NAME examples COMMAND ${PROJECT_SOURCE_DIR}/examples/run ${PROJECT_BINARY_DIR})
endif()
