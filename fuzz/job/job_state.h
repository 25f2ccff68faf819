// What a campaign and one of its jobs share: the environment, and the files of the job's folder.
#pragma once

#include "fuzz/findings/account.h"
#include "fuzz/generate/features.h"
#include "fuzz/job/steering.h"
#include "support/shared_memory.h"

namespace sendcheck::fuzz {

constexpr const char* job_folder_variable = "SENDCHECK_JOB_FOLDER";
constexpr const char* runtime_variable = "SENDCHECK_RUNTIME";
constexpr const char* baseline_variable = "SENDCHECK_BASELINE";

/// Holds a record for each entry that excuses, under its number, and one under `found_now`'s.
constexpr const char* listed_folder = "listed";

struct Tally {
  Account account;
  std::uint64_t refused = 0;       ///< Inputs that are no scenario.
  std::uint64_t first_failure = 0; ///< Which scenario it was, counting from 1.
  Reach reach = {};

  void note_failure() { first_failure = first_failure == 0 ? account.begun : first_failure; }
};

/// The file `state`. It outlives the job's crashes.
struct JobState {
  Tally tally;
  std::atomic<std::uint64_t> beats; ///< It rises while the job works.
  std::atomic<bool> in_scenario;    ///< Still set if the runtime has ended the process.
  std::atomic<bool> in_process;     ///< The runtime is running in the job's own process.
  std::atomic<bool> forks;          ///< Failures are to be expected, so it never does that.

  // The campaign writes the rest.
  std::uint64_t goal;    ///< The number of scenarios at which the job ends.
  std::uint64_t entries; ///< Of the known list.
  SignatureBoard found;
  std::atomic<bool> stopping;   ///< Begin no further scenario.
  std::atomic<bool> abandoning; ///< Do not even finish this one.
};

/// The file `excused`: a count for each known entry.
inline SharedMemory map_excused(const std::filesystem::path& folder, std::size_t entries) {
  return {folder / "excused", (entries + 1) * sizeof(std::uint64_t)};
}

inline std::span<std::uint64_t> counts_in(const SharedMemory& excused) {
  return {&excused.as<std::uint64_t>(), excused.bytes().size() / sizeof(std::uint64_t) - 1};
}

} // namespace sendcheck::fuzz
