find_package(nlohmann_json REQUIRED)

sendcheck_library(sendcheck_campaign
  SOURCES campaign.cpp finding_list.cpp finding_store.cpp job.cpp known.cpp report.cpp
          signature.cpp steering.cpp target.cpp traits.cpp triage.cpp
  LINK sendcheck_engine sendcheck_evidence sendcheck_generate sendcheck_minimize
       nlohmann_json::nlohmann_json)
