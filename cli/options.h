// What each command takes. main.cpp fills these in; each command has its own file.
#pragma once

#include "cli/results/results.h"

#include <cstdint>
#include <filesystem>
#include <optional>

namespace sendcheck::fuzz {
class LineMeter;
struct Subject;
class Triage;
} // namespace sendcheck::fuzz

namespace sendcheck::cli {

struct SubjectOptions {
  std::string runtime = "builtin";
  std::string baseline = {};
  std::vector<std::filesystem::path> known = {};
  std::vector<std::filesystem::path> includes = {};
  std::vector<std::string> compiler_flags = {};
  std::string compiler = {}, version = {};

  [[nodiscard]] fuzz::Subject parse() const;
};

struct ReplayOptions {
  SubjectOptions subject = {};
  std::vector<std::filesystem::path> paths = {};
  bool explain = false;
  bool skip_inapplicable = false; ///< Leave out what the runtime lacks or does differently.
  bool is_part_of_check = false;  ///< Print only what fails, and leave the known list to `fuzz`.
  bool with_evidence = false;     ///< Draw and reproduce failures, for a report that shows them.
};

struct FuzzOptions {
  SubjectOptions subject = {};
  std::optional<unsigned> time = {};
  std::optional<std::uint64_t> runs = {};
  std::optional<std::uint32_t> seed = {};
  unsigned jobs = 1;
  std::filesystem::path out = "sendcheck-out";
  std::filesystem::path corpus = {};
  std::string threads = {};
  std::filesystem::path lcov = {};
  bool no_seeds = false;
  bool stop_at_first = false;
  bool quiet = false; ///< Print and write only what fails.
};

struct MinimizeOptions {
  SubjectOptions subject = {};
  std::filesystem::path file = {};
  std::filesystem::path output = {};
  std::filesystem::path evidence = {};
};

struct ExportOptions {
  SubjectOptions subject = {};
  std::vector<std::filesystem::path> paths = {};
  std::filesystem::path output = {};
  std::filesystem::path suite = {};
};

struct DebugOptions {
  std::string runtime = "builtin";
  std::filesystem::path file = {};
};

struct CoverageOptions {
  std::string runtime = {};
  std::vector<std::filesystem::path> paths = {};
  std::filesystem::path lcov = {};
};

struct MergeOptions {
  std::string runtime = "builtin";
  std::filesystem::path out = {};
  std::vector<std::filesystem::path> inputs = {};
};

struct UpgradeOptions {
  std::string runtime = {};
  std::vector<std::filesystem::path> paths = {};
};

struct KeepOptions {
  std::string runtime = {}; ///< If given, what has no record gets one from a run on it.
  std::filesystem::path finding = {};
  std::filesystem::path folder = {};
};

struct PropsOptions {
  std::string runtime = "builtin";
  std::uint64_t seed = 1;
  bool quiet = false;
};

struct ProveOptions {
  std::string runtime = "builtin";
  std::filesystem::path binary = {};
  std::string symbol = {};
  std::optional<std::uint32_t> stride = {}, key_offset = {};
  std::optional<std::string> params = {}, key = {}, finds = {}, returns = {};
  std::optional<std::uint64_t> max_count = {};
  std::filesystem::path smt2 = {};
  bool quiet = false;
};

struct CheckOptions {
  SubjectOptions subject = {};
  std::uint32_t seed = 1;
  std::uint64_t runs = 15'000; ///< A count, so that a slow machine checks as much as a fast one.
  std::filesystem::path out = "sendcheck-out";
  bool with_evidence = false; ///< As for replay.
};

// A command prints as it goes, and returns what it checked.
Suite replay(const ReplayOptions& options);
Suite fuzz(const FuzzOptions& options);
/// The same, on a subject that has been loaded.
Suite replay(const ReplayOptions& options, fuzz::Triage& triage);
Suite fuzz(const FuzzOptions& options, fuzz::Triage& triage);
Suite props(const PropsOptions& options);
Suite prove(const ProveOptions& options);
std::vector<Suite> check(const CheckOptions& options);
void minimize(const MinimizeOptions& options);
void export_scenario(const ExportOptions& options);
Suite debug(const DebugOptions& options);
void coverage(const CoverageOptions& options);
void merge_corpora(const MergeOptions& options);
void keep_finding(const KeepOptions& options);
Suite upgrade_known(const UpgradeOptions& options);

/// Prints the table of lines, and writes `lcov` unless that is empty.
void report_lines(const fuzz::LineMeter& meter, const std::filesystem::path& lcov);

/// Starts this program again if the runtime needs a sanitizer. Throws InputError.
void host_runtime(const std::string& runtime);
/// A failed case for each report that a sanitizer made outside all scenarios. Nothing without any.
std::optional<Suite> reports_of_loading();

/// Removes the reports that an earlier fuzz run left in its output folder.
void forget_reports(const std::filesystem::path& out);

} // namespace sendcheck::cli
