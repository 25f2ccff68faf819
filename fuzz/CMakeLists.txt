sendcheck_library(sendcheck_engine
  SOURCES executor.cpp imp_pool.cpp isolation.cpp replay.cpp runtime_choice.cpp scenario_files.cpp
          verdict.cpp adapters/builtin.cpp adapters/libobjc2.cpp adapters/module_abi.cpp
          adapters/plugin.cpp adapters/plugin_table.cpp threads/conductor.cpp threads/journal.cpp
          threads/schedules.cpp threads/stepper.cpp threads/worker.cpp
  LINK sendcheck_reference sendcheck_support sendcheck_objc_headers)
# Otherwise each scenario's fork would bind the same symbols again.
target_link_options(sendcheck_engine INTERFACE LINKER:-z,now)

configure_file(include/sendcheck/plugin.h ${PROJECT_BINARY_DIR}/include/sendcheck/plugin.h COPYONLY)

add_subdirectory(generate)
add_subdirectory(minimize)
add_subdirectory(findings)
add_subdirectory(campaign)
if(SENDCHECK_TOOLKIT)
  add_subdirectory(export)
  add_subdirectory(evidence)
endif()
add_subdirectory(targets)

if(SENDCHECK_TESTS)
  add_subdirectory(mutants)
  add_subdirectory(threads)
endif()
sendcheck_test(engine_test
  SOURCES tests/engine_test.cpp LINK sendcheck_engine sendcheck_generate NEEDS sendcheck_objc)
