# It runs inside the fuzz targets too. OSS-Fuzz builds those, so it takes no third-party library.
sendcheck_library(sendcheck_findings
  SOURCES account.cpp baseline.cpp bench.cpp departure.cpp examiner.cpp finding.cpp form.cpp probes.cpp
          race_departure.cpp recognizer.cpp record.cpp signature.cpp traits.cpp
          ../threads/race_minimizer.cpp
  LINK sendcheck_engine sendcheck_minimize)
if(NOT SENDCHECK_TOOLKIT)
  return()
endif()

sendcheck_library(sendcheck_known SOURCES known.cpp version1.cpp LINK sendcheck_findings)
target_compile_options(sendcheck_known PRIVATE -O0) # It runs once.

pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
sendcheck_library(sendcheck_code_map SOURCES ../code_map.cpp LINK PkgConfig::libelf)

add_executable(baseline-host baseline_host.cpp)
target_link_libraries(baseline-host PRIVATE
  sendcheck_findings sendcheck_code_map sendcheck_coverage_stubs)
set_target_properties(baseline-host PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/libexec/sendcheck>)
if(SENDCHECK_INSTALL)
  install(TARGETS baseline-host DESTINATION libexec/sendcheck)
endif()
