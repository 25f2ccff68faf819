# What other projects use. It has the same names after find_package() and after FetchContent.

function(sendcheck_publish target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_executable(sendcheck::${name} ALIAS ${target})
  else()
    add_library(sendcheck::${name} ALIAS ${target})
  endif()
  if(SENDCHECK_INSTALL)
    install(TARGETS ${target} EXPORT sendcheck RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
  endif()
endfunction()

set(lib $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/lib>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/lib>)

sendcheck_publish(sendcheck_objc_headers headers)
sendcheck_publish(sendcheck_objc runtime)
# CMake gives no run path to what it links as OBJC on Linux. sendcheckConfig.cmake does the same.
target_link_options(sendcheck_objc INTERFACE
  "$<BUILD_INTERFACE:$<$<LINK_LANGUAGE:OBJC,OBJCXX>:LINKER:-rpath,${PROJECT_BINARY_DIR}/lib>>")

# The flags of runtime/image/sendcheck-objc.pc.in. A project that has not enabled OBJC compiles its
# .m files as language C.
add_library(sendcheck_objc_program INTERFACE)
foreach(language C CXX OBJC OBJCXX)
  target_compile_options(sendcheck_objc_program INTERFACE
    $<$<COMPILE_LANG_AND_ID:${language},Clang>:-fobjc-runtime=macosx-10.9>)
endforeach()
target_link_libraries(sendcheck_objc_program INTERFACE ${lib}/sendcheck-objc-image.o sendcheck_objc)
target_link_options(sendcheck_objc_program INTERFACE LINKER:-z,nostart-stop-gc,-z,nodelete)
sendcheck_publish(sendcheck_objc_program objc)

if(SENDCHECK_TOOLKIT)
  add_library(sendcheck_plugin_header INTERFACE)
  target_include_directories(sendcheck_plugin_header INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/fuzz/include> $<INSTALL_INTERFACE:include>)
  sendcheck_publish(sendcheck_plugin_header plugin)
  sendcheck_publish(sendcheck sendcheck)
endif()

set(SENDCHECK_CORPUS ${PROJECT_SOURCE_DIR}/corpus CACHE INTERNAL "sendcheck's scenarios")
include(${CMAKE_CURRENT_LIST_DIR}/SendcheckFuzzTest.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/SendcheckProofTest.cmake)
