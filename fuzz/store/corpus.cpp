#include "fuzz/store/corpus.h"

#include "fuzz/engine/scenario_files.h"
#include "scenario/parser.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/files.h"

#include <algorithm>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

namespace {

// One that is no scenario at all is an outlier too, so that the run names it.
bool is_outlier(const fs::path& file) try {
  const auto parsed = scenario::parse(read_file(file, longest_input));
  return parsed.index() != 0 || is_concurrent(std::get<scenario::Scenario>(parsed));
} catch (const InputError&) {
  return true;
}

// One that a user has put there, under a name of their own, is explored in full.
std::optional<scenario::Scenario> preempted_by_a_search(const fs::path& file) try {
  const std::string text = read_file(file, longest_input);
  scenario::Scenario scenario = scenario::parse_or_empty(text);
  const bool is_own = file.stem() == content_hash(text) && explores_preemptions(scenario);
  return is_own ? std::optional(std::move(scenario)) : std::nullopt;
} catch (const InputError&) {
  return {};
}

} // namespace

Stored store_scenario(const fs::path& folder, const std::string& stem, std::string_view text) {
  for (unsigned copy = 1;; ++copy) {
    const fs::path file = folder / (stem + (copy == 1 ? "" : '-' + std::to_string(copy)) + ".scn");
    std::error_code ignored; // The write reports the cause.
    if (!fs::exists(fs::symlink_status(file, ignored))) {
      write_file(file, text);
      return {file, true};
    }
    if (holds(file, text)) {
      return {file, false};
    }
  }
}

StoredInputs stored_inputs(const std::vector<fs::path>& paths) {
  StoredInputs inputs;
  for (const fs::path& path : paths) {
    const std::size_t before = inputs.scenarios.size();
    for (const fs::path& file : fs::is_directory(path) ? files_in(path) : std::vector{path}) {
      scenario::Scenario scenario = scenario::parse_or_empty(read_file(file));
      if (scenario.steps.empty()) {
        ++inputs.left_out;
      } else {
        inputs.scenarios.emplace_back(file, std::move(scenario));
      }
    }
    if (inputs.scenarios.size() == before) {
      throw InputError(path.string() + ": there is no scenario here; `sendcheck replay` says why");
    }
  }
  return inputs;
}

WorkingCorpus::WorkingCorpus(fs::path stored, const fs::path& scratch)
    : stored_(std::move(stored)), found_(scratch / "found"), links_(scratch / "stored") {
  create_folder(stored_);
  fs::create_directory(found_);
  fs::create_directory(links_);
  for (const fs::path& file : files_in(stored_)) {
    ++resumed_;
    if (is_outlier(file)) {
      auto preempted = preempted_by_a_search(file);
      preempted ? preempted_.push_back(std::move(*preempted)) : outliers_.push_back(file);
    } else {
      fs::create_symlink(fs::absolute(file), links_ / std::to_string(resumed_ - 1));
    }
  }
}

void WorkingCorpus::add(const scenario::Scenario& scenario) {
  const std::string text = print(scenario);
  added_ += store_scenario(stored_, content_hash(text), text).is_new ? 1 : 0;
}

void WorkingCorpus::collect() {
  for (const fs::directory_entry& file : fs::directory_iterator(found_)) {
    if (collected_.contains(file.path().filename())) {
      continue;
    }
    const std::string input = read_file(file);
    scenario::Scenario scenario = scenario::parse_or_empty(input);
    if (!input.ends_with('\n') || scenario.steps.empty()) {
      continue; // A job is still writing it, or died in doing so.
    }
    // A `=>` that was true of the input's ancestor may not be true of it.
    for (scenario::Step& step : scenario.steps) {
      step.expected.reset();
    }
    add(scenario);
    collected_.insert(file.path().filename());
  }
  // libFuzzer goes on in silence when it cannot write.
  if (const fs::space_info space = fs::space(found_); space.capacity > 0 && space.available == 0) {
    throw EnvironmentError("cannot write in " + found_.string() + ": no space left on device");
  }
}

} // namespace sendcheck::fuzz
