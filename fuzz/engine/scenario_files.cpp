#include "fuzz/engine/scenario_files.h"

#include "fuzz/threads/stepper.h"
#include "scenario/limits.h"
#include "scenario/parser.h"
#include "scenario/threads.h"
#include "support/errors.h"
#include "support/files.h"

#include <algorithm>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

using namespace scenario;

std::vector<fs::path> find_scenarios(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    const std::size_t before = files.size();
    for (const fs::path& file : files_below(path, [](const fs::path&) { return false; })) {
      const bool is_scenario = is_keyword(file.extension().native(), ".scn");
      if (!is_scenario && !fs::exists(file, error)) {
        throw InputError(file.string() + ": the link leads nowhere, and may stand for scenarios");
      }
      if (is_scenario && fs::is_other(file, error)) {
        throw InputError(file.string() + ": not a regular file"); // Reading it might never end.
      }
      if (is_scenario) {
        files.push_back(file);
      }
    }
    if (files.size() == before) {
      throw InputError(path.string() + ": holds no .scn file");
    }
  }
  return files;
}

Scenario load_scenario(const fs::path& file, const reference::Profile& profile) {
  return load_scenario(file, read_file(file, limits::file_bytes), profile);
}

Scenario load_scenario(const fs::path& file, std::string_view text,
                       const reference::Profile& profile) {
  auto parsed = parse(text);
  if (const auto* refusal = std::get_if<Refusal>(&parsed)) {
    throw InputError(locate(file, refusal->position) + ": " + refusal->cause);
  }
  Scenario& scenario = std::get<Scenario>(parsed);
  if (scenario.steps.empty()) {
    throw InputError(locate(file, {1, 1}) + ": the file has no steps, so it checks nothing");
  }
  const reference::Prediction prediction = reference::predict(scenario, profile);
  if (!prediction.undefined.empty()) {
    const reference::Undefined& first = prediction.undefined.front();
    const std::string message = locate(file, first.step->position) + ": " + first.cause;
    if (first.is_lacking) {
      throw LackingStep(message);
    }
    throw InputError(message);
  }
  if (!can_single_step && has_stop(scenario)) {
    throw LackingStep(file.string() + ": 'stop' needs the trap flag of x86-64");
  }
  return std::move(scenario);
}

std::string locate(const fs::path& file, Position position) {
  return file.string() + ':' + std::to_string(position.line) + ':' +
         std::to_string(position.column);
}

std::string content_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325; // FNV-1a
  for (const char c : text) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  }
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) {
    digits += "0123456789abcdef"[(hash >> shift) & 15];
  }
  return digits;
}

} // namespace sendcheck::fuzz
