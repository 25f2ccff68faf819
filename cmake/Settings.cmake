# Options, and the compiler settings that every part shares.

option(SENDCHECK_TOOLKIT "Build the checking toolkit as well as the runtime" ON)
option(SENDCHECK_TESTS "Build the tests" OFF)
# Not an option(), which would keep the value that SENDCHECK_TESTS had in the first run.
set(SENDCHECK_BENCHMARKS "" CACHE STRING "Build sendcheck-bench: ON, OFF, or empty to follow the tests")
option(SENDCHECK_CHOOSE_CLANG "Unless CMAKE_CXX_COMPILER is set, ask ci/find-clang for one" OFF)
option(SENDCHECK_WERROR "Treat warnings as errors" OFF)
option(SENDCHECK_INSTALL "Add sendcheck's files to `cmake --install`" ${PROJECT_IS_TOP_LEVEL})
set(SENDCHECK_FUZZING_ENGINE "" CACHE STRING
  "With the toolkit off: build standalone fuzz targets, linked with these flags")

if(SENDCHECK_TOOLKIT AND NOT
   (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16))
  message(FATAL_ERROR
    "sendcheck's toolkit needs clang 16 or later, and this build has ${CMAKE_CXX_COMPILER_ID} "
    "${CMAKE_CXX_COMPILER_VERSION}. Configure a new build folder with such a clang in CC and CXX, "
    "or pass -DSENDCHECK_TOOLKIT=OFF for the runtime alone.")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release build" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release build" FORCE)
endif()

# As a subproject, set only plain variables: they do not reach the parent.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/Subproject.cmake)
endif()

set(SENDCHECK_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
if(NOT SENDCHECK_ARCHITECTURE MATCHES "^(x86_64|aarch64)$")
  message(FATAL_ERROR "The runtime has assembly for x86_64 and aarch64, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The build tree is laid out like an installed prefix, so the tool finds its parts one way.
# A generator expression keeps multi-config generators from appending a folder.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wconversion>")
if(SENDCHECK_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-Werror>)
endif()

# A static library of the toolkit, from all the sources in FOLDERS. Includes are written from the
# repository root. UNOPTIMIZED is for code that runs seldom, and would only slow the build.
function(sendcheck_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "UNOPTIMIZED" "" "FOLDERS;SOURCES;LINK")
  foreach(folder IN LISTS arg_FOLDERS)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(APPEND arg_SOURCES ${sources})
  endforeach()
  add_library(${name} STATIC ${arg_SOURCES})
  if(arg_UNOPTIMIZED)
    target_compile_options(${name} PRIVATE -O0)
  endif()
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${arg_LINK})
  set_property(GLOBAL APPEND PROPERTY SENDCHECK_CXX_TARGETS ${name})
endfunction()

if(SENDCHECK_TESTS)
  enable_testing()
  if(CMAKE_CROSSCOMPILING)
    include(${CMAKE_CURRENT_LIST_DIR}/GoogleTestFromSource.cmake)
  else()
    find_package(GTest REQUIRED)
  endif()
endif()

# A GoogleTest program, run by CTest as one test. Does nothing unless tests are on.
function(sendcheck_test name)
  if(NOT SENDCHECK_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;DEFINE;NEEDS")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE ${arg_DEFINE})
  # Optimizing assertion macros triples their compile time and checks nothing more.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  set_property(GLOBAL APPEND PROPERTY SENDCHECK_CXX_TARGETS ${name})
  if(arg_NEEDS)
    add_dependencies(${name} ${arg_NEEDS})
  endif()
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()
