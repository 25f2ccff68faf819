# What runs inside a fuzz target. OSS-Fuzz builds it too, so it takes no third-party library.
sendcheck_library(sendcheck_engine FOLDERS calls adapters threads execute engine
  SOURCES calls/${SENDCHECK_ARCHITECTURE}.S calls/try_frames.S
  LINK sendcheck_reference sendcheck_support sendcheck_objc_headers)
# Otherwise each scenario's fork would bind the same symbols again.
target_link_options(sendcheck_engine INTERFACE LINKER:-z,now)
sendcheck_library(sendcheck_generate FOLDERS generate LINK sendcheck_reference)
sendcheck_library(sendcheck_minimize FOLDERS minimize LINK sendcheck_engine)
sendcheck_library(sendcheck_findings FOLDERS findings LINK sendcheck_minimize)
sendcheck_library(sendcheck_job FOLDERS job LINK sendcheck_findings sendcheck_generate)

configure_file(include/sendcheck/plugin.h ${PROJECT_BINARY_DIR}/include/sendcheck/plugin.h COPYONLY)

option(SENDCHECK_RUNTIME_TARGET "With a fuzzing engine, build the target for another runtime" OFF)
if(SENDCHECK_TOOLKIT OR SENDCHECK_RUNTIME_TARGET)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
  pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)
  sendcheck_library(sendcheck_symbols FOLDERS symbols
    LINK sendcheck_support PkgConfig::libelf PkgConfig::libdw)
  sendcheck_library(sendcheck_known UNOPTIMIZED FOLDERS known LINK sendcheck_findings)
endif()

if(SENDCHECK_TOOLKIT)
  find_package(nlohmann_json REQUIRED)
  pkg_check_modules(capstone REQUIRED IMPORTED_TARGET capstone)
  sendcheck_library(sendcheck_decode FOLDERS decode LINK sendcheck_engine)
  target_link_libraries(sendcheck_decode PRIVATE PkgConfig::capstone)
  file(GLOB files CONFIGURE_DEPENDS program/snippets/*.in)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    file(READ ${file} text)
    get_filename_component(name ${file} NAME_WE)
    string(APPEND snippet_files "{\"${name}\", R\"snippets(${text})snippets\"},\n")
  endforeach()
  configure_file(program/snippet_files.cpp.in snippet_files.cpp @ONLY)
  sendcheck_library(sendcheck_program UNOPTIMIZED FOLDERS diagnosis program
    SOURCES ${CMAKE_CURRENT_BINARY_DIR}/snippet_files.cpp 
    LINK sendcheck_engine sendcheck_escaping sendcheck_symbols)
  sendcheck_library(sendcheck_campaign UNOPTIMIZED FOLDERS store campaign
    LINK sendcheck_job sendcheck_decode sendcheck_known sendcheck_program sendcheck_symbols nlohmann_json::nlohmann_json)
endif()
add_subdirectory(targets)

if(SENDCHECK_TESTS)
  add_subdirectory(mutants)
  add_subdirectory(soak)
endif()

set(folders BUILD_DIR="${PROJECT_BINARY_DIR}" SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CORPUS_DIR="${PROJECT_SOURCE_DIR}/corpus")
sendcheck_test(engine_test SOURCES engine/tests/engine_test.cpp threads/tests/worker_test.cpp
  LINK sendcheck_engine sendcheck_generate NEEDS sendcheck_objc)
if(SENDCHECK_TESTS AND SENDCHECK_ARCHITECTURE STREQUAL "x86_64")
  target_sources(engine_test PRIVATE calls/tests/placement_test.cpp)
endif()
sendcheck_test(isolation_test SOURCES engine/tests/isolation_test.cpp
  LINK sendcheck_decode sendcheck_generate DEFINE ${folders} NEEDS sendcheck_mutants)
sendcheck_test(generate_test SOURCES generate/tests/generate_test.cpp LINK sendcheck_generate)
sendcheck_test(minimize_test SOURCES minimize/tests/minimize_test.cpp LINK sendcheck_minimize)
sendcheck_test(identity_test SOURCES findings/tests/identity_test.cpp LINK sendcheck_findings)
sendcheck_test(export_test SOURCES program/tests/export_test.cpp
  LINK sendcheck_program sendcheck_generate DEFINE ${folders} NEEDS sendcheck_objc sendcheck_mutants)
sendcheck_test(evidence_test SOURCES store/tests/evidence_test.cpp
  LINK sendcheck_campaign DEFINE ${folders} NEEDS sendcheck sendcheck_mutants)
