# Loaded by find_package(sendcheck), from lib/cmake/sendcheck in any prefix.
if(CMAKE_VERSION VERSION_LESS 3.16)
  set(sendcheck_FOUND FALSE)
  set(sendcheck_NOT_FOUND_MESSAGE "sendcheck needs CMake 3.16 or later.")
  return()
endif()
cmake_policy(VERSION 3.16...3.25)

# The real path, since /lib may be a link to /usr/lib, and /include is not one.
get_filename_component(_sendcheck_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_sendcheck_prefix "${_sendcheck_folder}/../../.." REALPATH)
include("${_sendcheck_folder}/sendcheckTargets.cmake")
include("${_sendcheck_folder}/SendcheckFuzzTest.cmake")
include("${_sendcheck_folder}/SendcheckProofTest.cmake")
set(SENDCHECK_CORPUS "${_sendcheck_prefix}/share/sendcheck/corpus")

# CMake gives no run path to what it links as OBJC on Linux. Before 3.18 it cannot tell the language.
set(_sendcheck_run_path "LINKER:-rpath,${_sendcheck_prefix}/lib")
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.18)
  set(_sendcheck_run_path "$<$<LINK_LANGUAGE:OBJC,OBJCXX>:${_sendcheck_run_path}>")
endif()
set_property(TARGET sendcheck::runtime APPEND PROPERTY INTERFACE_LINK_OPTIONS "${_sendcheck_run_path}")

unset(_sendcheck_folder)
unset(_sendcheck_prefix)
unset(_sendcheck_run_path)
