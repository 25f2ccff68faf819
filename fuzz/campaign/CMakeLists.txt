find_package(nlohmann_json REQUIRED)

sendcheck_library(sendcheck_campaign
  SOURCES campaign.cpp finding_store.cpp job.cpp report.cpp signature.cpp target.cpp triage.cpp
  LINK sendcheck_engine sendcheck_generate sendcheck_minimize nlohmann_json::nlohmann_json)
