# What runs inside a fuzz target. OSS-Fuzz builds it too, so it takes no third-party library.
sendcheck_library(sendcheck_job
  SOURCES job.cpp ../findings/signature.cpp steering.cpp target.cpp ../findings/traits.cpp
  LINK sendcheck_engine sendcheck_generate sendcheck_minimize)
if(NOT SENDCHECK_TOOLKIT)
  return()
endif()

find_package(nlohmann_json REQUIRED)

sendcheck_library(sendcheck_campaign
  SOURCES campaign.cpp corpus.cpp coverage.cpp finding_list.cpp finding_store.cpp ../findings/known.cpp
          merge.cpp report.cpp triage.cpp
          ../threads/race_generator.cpp ../threads/race_minimizer.cpp ../threads/race_search.cpp
  LINK sendcheck_job sendcheck_evidence nlohmann_json::nlohmann_json)
# These wait for the disk or for other processes, and optimizing them would only slow the build.
set_source_files_properties(finding_store.cpp merge.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)
