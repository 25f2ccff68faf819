# What runs inside a fuzz target. OSS-Fuzz builds it too, so it takes no third-party library.
sendcheck_library(sendcheck_job
  SOURCES job.cpp steering.cpp target.cpp LINK sendcheck_findings sendcheck_generate)
if(NOT SENDCHECK_TOOLKIT)
  return()
endif()

find_package(nlohmann_json REQUIRED)

sendcheck_library(sendcheck_campaign
  SOURCES campaign.cpp corpus.cpp coverage.cpp finding_list.cpp finding_store.cpp intake.cpp
          job_process.cpp merge.cpp neighbours.cpp report.cpp triage.cpp
          ../threads/race_generator.cpp ../threads/race_search.cpp
  LINK sendcheck_job sendcheck_known sendcheck_code_map sendcheck_evidence
       nlohmann_json::nlohmann_json)
# It waits for the disk or for other processes, and optimizing it would only slow the build.
target_compile_options(sendcheck_campaign PRIVATE -O0)
