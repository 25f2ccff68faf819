#include "fuzz/campaign/corpus.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/campaign/merge.h"
#include "fuzz/scenario_files.h"
#include "scenario/limits.h"
#include "support/files.h"

#include <fmt/format.h>

#include <sstream>

namespace sendcheck::cli {
namespace fs = std::filesystem;
namespace {

/// What went wrong, from the summary beside a finding, as comments.
std::string account(const fs::path& folder) {
  if (!fs::is_regular_file(folder / "summary.txt")) {
    return {};
  }
  std::istringstream lines(read_file(folder / "summary.txt"));
  std::string comments;
  for (std::string line; std::getline(lines, line) && !(line.empty() && !comments.empty());) {
    for (const char* label : {"  expected: ", "  got: ", "  breaks: "}) {
      comments += line.starts_with(label) ? '#' + line.substr(1, line.find('\r') - 1) + '\n' : "";
    }
  }
  return comments;
}

} // namespace

void merge_corpora(const MergeOptions& options) {
  const fuzz::Merged merged =
      fuzz::merge_corpora(options.out, options.inputs, fuzz::RuntimeChoice::parse(options.runtime),
                          [](std::size_t done, std::size_t all) {
                            show_progress(fmt::format("merge: replaying {}/{}", done, all));
                          });
  for (const std::string& notice : merged.notices) {
    complain(notice);
  }
  say(fmt::format("{} files read, {} added, {} removed: {} holds {}, with {} features\n",
                  merged.read, merged.added, merged.removed, options.out.string(), merged.size,
                  merged.features));
}

void keep_finding(const KeepOptions& options) {
  std::vector<std::pair<std::string, std::string>> regressions;
  for (const fs::path& file : fuzz::find_scenarios({options.finding})) {
    const std::string text = read_file(file, scenario::limits::file_bytes);
    fuzz::load_scenario(file, text, {});
    const fs::path folder = fs::canonical(file).parent_path();
    if (file.filename() == "minimal.scn") {
      regressions.emplace_back(folder.filename(), account(folder) + text);
    } else {
      regressions.emplace_back(file.stem(), text);
    }
  }
  create_folder(options.folder);
  const FolderLock lock(options.folder);
  for (const auto& [name, text] : regressions) {
    const auto [file, is_new] = fuzz::store_scenario(options.folder, name, text);
    say((is_new ? "kept as " : "already kept as ") + file.string() + '\n');
  }
}

} // namespace sendcheck::cli
