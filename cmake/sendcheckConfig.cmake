# Loaded by find_package(sendcheck), from lib/cmake/sendcheck in any prefix.
if(CMAKE_VERSION VERSION_LESS 3.25)
  set(sendcheck_FOUND FALSE)
  set(sendcheck_NOT_FOUND_MESSAGE "sendcheck needs CMake 3.25 or later.")
  return()
endif()
cmake_policy(VERSION 3.25)

# The real path, since /lib may be a link to /usr/lib, and /include is not one.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _sendcheck_folder)
include("${_sendcheck_folder}/sendcheckTargets.cmake")
include("${_sendcheck_folder}/SendcheckFuzzTest.cmake")
include("${_sendcheck_folder}/SendcheckProofTest.cmake")
file(REAL_PATH "${_sendcheck_folder}/../../../share/sendcheck/corpus" SENDCHECK_CORPUS)
unset(_sendcheck_folder)
