cmake_minimum_required(VERSION 3.25)
project(sendcheck VERSION 0.1.0 LANGUAGES C CXX ASM)

include(GNUInstallDirs)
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
endif()

if(SENDCHECK_TOOLKIT AND SENDCHECK_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(SENDCHECK_TESTS AND (SENDCHECK_TOOLKIT OR CMAKE_CROSSCOMPILING))
  add_subdirectory(cross)
endif()
