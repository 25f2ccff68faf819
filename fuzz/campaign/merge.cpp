#include "fuzz/campaign/merge.h"

#include "fuzz/campaign/target.h"
#include "fuzz/engine/replay.h"
#include "fuzz/engine/scenario_files.h"
#include "fuzz/store/corpus.h"
#include "scenario/limits.h"
#include "scenario/threads.h"
#include "support/files.h"
#include "support/watchdog.h"

#include <algorithm>
#include <sstream>
#include <utility>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

namespace {

// libFuzzer cuts a longer input short, and would measure something else.
constexpr std::size_t most_bytes_measured = std::size_t{1} << 20;

using Features = std::vector<std::uint32_t>;

struct Candidate {
  fs::path file;
  std::string text;
  bool is_in_out;
  bool is_pinned;           ///< It is in the output folder, and is not the merge's to remove.
  std::string problem = {}; ///< Why it has no features.
  std::optional<Features> features = {};
};

/// Our name for the content, or libFuzzer's: a SHA-1.
bool is_named_by_fuzzer(const fs::path& file, std::string_view text) {
  const std::string name = file.filename();
  return name == content_hash(text) + ".scn" ||
         (name.size() == 40 && name.find_first_not_of("0123456789abcdef") == std::string::npos);
}

/// Reads libFuzzer's record of a merge. An input has "STARTED index size", and once it has run,
/// "FT index feature..." and "COV index ...". Returns how many were started.
std::size_t read_features(const std::string& record, const std::vector<Candidate*>& measured) {
  std::size_t started = 0;
  Features features;
  for (const std::string& line : split(record, '\n')) {
    std::istringstream words(line);
    std::string word;
    std::size_t index = 0;
    if (!(words >> word >> index) || index >= measured.size()) {
      continue;
    }
    if (word == "STARTED") {
      started = index + 1;
    } else if (word == "FT") {
      features.clear();
      for (std::uint32_t feature = 0; words >> feature;) {
        features.push_back(feature);
      }
    } else if (word == "COV") { // So the line before it is whole.
      measured[index]->features = features;
    }
  }
  return started;
}

/// Gives each the features that no earlier one has, if the target survives it.
///
/// `-merge=1` would hide which inputs failed, and starts its worker through a shell. This runs
/// that worker, which goes on after the input that it died on.
void measure(const std::vector<Candidate*>& measured, const RuntimeChoice& runtime) {
  const TemporaryFolder scratch;
  const fs::path record = scratch.path() / "record";
  std::string list = std::to_string(measured.size()) + "\n0\n";
  for (std::size_t index = 0; index < measured.size(); ++index) {
    const fs::path copy = scratch.path() / std::to_string(index);
    write_file(copy, measured[index]->text);
    list += copy.string() + '\n';
  }
  write_file(record, list);
  Command command = scenario_target_command(runtime, scratch.path());
  command.arguments.insert(command.arguments.end(), {"-merge_inner=1", "-timeout=60",
                                                     "-merge_control_file=" + record.string()});
  for (std::size_t started = 0; started < measured.size();) {
    // The worker adds to its record for each input, and has a limit of its own on each.
    const Ending ending =
        run_within(command, std::chrono::seconds(90), [&] { return fs::file_size(record); });
    const std::size_t before = std::exchange(started, read_features(read_file(record), measured));
    if (started <= before) {
      throw EnvironmentError("the fuzz target ended with " + ending.describe() + ":\n" +
                             read_file(command.output));
    }
  }
}

class Merge {
public:
  Merge(const fs::path& out, const RuntimeChoice& runtime)
      : out_(out), runtime_(runtime), adapter_(runtime.open()),
        isolation_(*adapter_, reporting_patience) {}

  /// The file stays, even if it lies in the output folder.
  void protect(const fs::path& input) {
    std::error_code dangling;
    inputs_.insert(fs::canonical(input, dangling));
  }

  /// Returns whether the file is a scenario.
  bool consider(const fs::path& file, bool is_in_out) try {
    ++merged_.read;
    Candidate candidate{file, read_file(file, scenario::limits::file_bytes), is_in_out, false};
    candidate.is_pinned =
        is_in_out && (!is_named_by_fuzzer(file, candidate.text) ||
                      inputs_.contains(fs::canonical(file)) || !lies_in(file.parent_path(), out_));
    candidate.problem = problem_with(candidate);
    candidates_.push_back(std::move(candidate));
    return true;
  } catch (const InputError& error) {
    merged_.notices.push_back(std::string(error.what()) + "; left where it is");
    return false;
  }

  [[nodiscard]] const std::vector<std::string>& notices() const { return merged_.notices; }

  Merged finish() && {
    // Small inputs are quick to run and to read, so they get the first claim to a feature.
    std::sort(candidates_.begin(), candidates_.end(), [](const auto& a, const auto& b) {
      const auto rank = [](const Candidate& one) {
        return std::tuple(!one.is_pinned, one.text.size(), std::string_view(one.text),
                          !one.is_in_out);
      };
      return rank(a) < rank(b);
    });
    std::vector<Candidate*> measured;
    for (Candidate& candidate : candidates_) {
      if (candidate.problem.empty()) {
        measured.push_back(&candidate);
      }
    }
    measure(measured, runtime_);
    for (const Candidate* spare : add_what_is_needed()) {
      merged_.removed += holds(spare->file, spare->text) && fs::remove(spare->file) ? 1 : 0;
    }
    merged_.size = files_in(out_).size();
    return std::move(merged_);
  }

private:
  std::string problem_with(const Candidate& candidate) try {
    const reference::Profile& profile = adapter_->profile();
    const scenario::Scenario scenario = load_scenario(candidate.file, candidate.text, profile);
    if (candidate.text.size() > most_bytes_measured) {
      return "is too long to measure";
    }
    if (is_concurrent(scenario)) {
      return "has threads, so its coverage is not measured";
    }
    return replay(candidate.file, scenario, profile, isolation_).passed() ? "" : "fails";
  } catch (const LackingStep&) {
    return "has a step that this runtime lacks";
  }

  /// Returns the files of the output folder that can now go.
  std::vector<const Candidate*> add_what_is_needed() {
    std::set<std::uint32_t> covered;
    std::set<std::string_view> kept;
    std::vector<const Candidate*> spare;
    for (const Candidate& one : candidates_) {
      const std::size_t before = covered.size();
      if (one.features) {
        covered.insert(one.features->begin(), one.features->end());
      }
      if (one.features && covered.size() == before && !one.is_pinned) {
        if (one.is_in_out) {
          spare.push_back(&one);
        }
        continue;
      }
      if (kept.insert(one.text).second && !one.is_in_out) {
        merged_.added += store_scenario(out_, content_hash(one.text), one.text).is_new ? 1 : 0;
      }
      if (!one.features) {
        merged_.notices.push_back(one.file.string() + ' ' +
                                  (one.problem.empty() ? "fails in the fuzz target" : one.problem) +
                                  "; kept");
      }
    }
    // Coverage can vary between two runs of one text. The copy that counts must stay.
    std::erase_if(spare, [&](const Candidate* one) { return kept.contains(one->text); });
    merged_.features = covered.size();
    return spare;
  }

  const fs::path& out_;
  const RuntimeChoice& runtime_;
  std::unique_ptr<Adapter> adapter_;
  Isolation isolation_;
  std::set<fs::path> inputs_;
  std::vector<Candidate> candidates_;
  Merged merged_;
};

} // namespace

Merged merge_corpora(const fs::path& out, const std::vector<fs::path>& inputs,
                     const RuntimeChoice& runtime,
                     const std::function<void(std::size_t, std::size_t)>& progress) {
  Merge merge(out, runtime);
  std::vector<std::pair<fs::path, std::vector<fs::path>>> sources;
  std::size_t all = 0, done = 0;
  for (const fs::path& input : inputs) {
    std::error_code missing;
    const std::vector<fs::path> files =
        fs::is_regular_file(input, missing) ? std::vector{input} : files_in(input);
    std::ranges::for_each(files, [&](const fs::path& file) { merge.protect(file); });
    if (!fs::equivalent(input, out, missing)) {
      sources.emplace_back(input, files);
      all += files.size();
    }
  }
  if (!sources.empty()) {
    create_folder(out);
  }
  // Two merges could each remove the file that the other relies on. A fuzz run only adds.
  const FolderLock lock(out);
  const std::vector<fs::path> present = files_in(out);
  all += present.size();
  const auto consider = [&](const fs::path& source, const std::vector<fs::path>& files,
                            bool is_out) {
    const auto scenarios = std::count_if(files.begin(), files.end(), [&](const fs::path& file) {
      progress(++done, all);
      return merge.consider(file, is_out);
    });
    if (scenarios == 0 && (!is_out || sources.empty())) {
      throw InputError((files.empty() ? "" : merge.notices().back() + '\n') + source.string() +
                       ": holds no scenario");
    }
  };
  consider(out, present, true);
  for (const auto& [input, files] : sources) {
    consider(input, files, false);
  }
  return std::move(merge).finish();
}

} // namespace sendcheck::fuzz
