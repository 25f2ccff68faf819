cmake_minimum_required(VERSION 3.25)
if(SENDCHECK_CHOOSE_CLANG AND NOT CMAKE_CXX_COMPILER)
  include(cmake/ChooseClang.cmake)
endif()
project(sendcheck LANGUAGES C CXX ASM)
# Not in project(), from where a parent project that has no version would take it.
set(PROJECT_VERSION 0.1.0)

include(cmake/Settings.cmake)

add_subdirectory(runtime)

if(SENDCHECK_TOOLKIT)
  find_package(fmt REQUIRED)
  find_package(PkgConfig REQUIRED)
  add_subdirectory(support)
  add_subdirectory(scenario)
  add_subdirectory(reference)
  add_subdirectory(fuzz)
  add_subdirectory(props)
  add_subdirectory(examples/plugin)
  add_subdirectory(cli)
elseif(SENDCHECK_FUZZING_ENGINE)
  foreach(part support scenario reference fuzz)
    add_subdirectory(${part})
  endforeach()
endif()

include(cmake/PublicTargets.cmake)
if(SENDCHECK_INSTALL)
  include(cmake/Install.cmake)
endif()
if(SENDCHECK_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Packages.cmake)
endif()

if(SENDCHECK_TESTS AND SENDCHECK_TOOLKIT AND SENDCHECK_INSTALL AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(cmake/tests)
endif()

if(SENDCHECK_TOOLKIT AND
   (SENDCHECK_BENCHMARKS OR (SENDCHECK_TESTS AND "${SENDCHECK_BENCHMARKS}" STREQUAL "")))
  add_subdirectory(bench)
endif()

if(SENDCHECK_TESTS AND (SENDCHECK_TOOLKIT OR CMAKE_CROSSCOMPILING))
  add_subdirectory(cross)
endif()

if(SENDCHECK_TESTS AND SENDCHECK_TOOLKIT)
  include(cmake/PrecompiledHeaders.cmake)
endif()
