#include "fuzz/store/corpus.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/campaign/merge.h"
#include "fuzz/campaign/triage.h"
#include "fuzz/engine/scenario_files.h"
#include "scenario/limits.h"
#include "support/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace sendcheck::cli {
namespace fs = std::filesystem;
namespace {

using fuzz::KnownEntry;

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

std::string why_unrecorded(const KnownEntry& entry) {
  return entry.file.string() + " gets no record, as " +
         (entry.state == KnownEntry::State::fixed     ? "it passes on this runtime"
          : entry.state == KnownEntry::State::lacking ? "this runtime lacks one of its steps"
                                                      : entry.change);
}

// The user vouches for this library, so each way in which a race fails on it is the entry's.
fuzz::Record full_record(const KnownEntry& entry, fuzz::Triage& triage) {
  fuzz::Record all_stops{entry.record.step};
  if (entry.source == KnownEntry::Source::inferred &&
      entry.record.forms.front().departure.is_race()) {
    add_other_stops(triage.bench(), fuzz::load_scenario(entry.file, triage.profile()), all_stops);
  }
  return all_stops.forms.empty() ? entry.record : all_stops;
}

Case upgrade(const KnownEntry& entry, fuzz::Triage& triage) {
  const std::string name = entry.file.string();
  if (entry.source == KnownEntry::Source::own) {
    return {name, Status::passed, name + " has a record already"};
  }
  if (entry.state != KnownEntry::State::fails) {
    const Status status = entry.state == KnownEntry::State::changed ? Status::failed
                          : entry.state == KnownEntry::State::fixed ? Status::passed
                                                                    : Status::undecided;
    return {name, status,
            why_unrecorded(entry) +
                (entry.contradicted ? ". To excuse that, use `corpus keep --runtime`" : "")};
  }
  const fuzz::Record record = full_record(entry, triage);
  if (entry.file.filename() == "minimal.scn") {
    write_file(entry.file.parent_path() / fuzz::record_file, print(record));
  } else {
    write_file(fs::canonical(entry.file), with_record(read_file(entry.file), record));
  }
  return {name, Status::passed, name + " now has a record"};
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
  std::optional<fuzz::Triage> triage;
  if (!options.runtime.empty()) {
    triage.emplace(fuzz::Subject::parse(options.runtime, {}, {options.finding}));
  }
  std::vector<std::pair<std::string, std::string>> regressions;
  for (const fs::path& file : fuzz::find_scenarios({options.finding})) {
    std::string text = read_file(file, scenario::limits::file_bytes);
    fuzz::load_scenario(file, text, {});
    std::optional<fuzz::Record> record = fuzz::record_of(file, text);
    if (!record && triage) {
      const KnownEntry& entry = triage->known().at(regressions.size());
      if (entry.state != KnownEntry::State::fails && !entry.contradicted) {
        throw InputError(why_unrecorded(entry));
      }
      record = entry.contradicted ? *entry.contradicted : full_record(entry, *triage);
    }
    const fs::path folder = fs::canonical(file).parent_path();
    const bool is_in_folder = file.filename() == "minimal.scn";
    text.insert(0, is_in_folder ? account(folder) : "");
    regressions.emplace_back(is_in_folder ? folder.filename() : file.stem(),
                             record ? with_record(text, *record) : text);
  }
  create_folder(options.folder);
  const FolderLock lock(options.folder);
  for (const auto& [name, text] : regressions) {
    const auto [file, is_new] = fuzz::store_scenario(options.folder, name, text);
    say((is_new ? "kept as " : "already kept as ") + file.string() + '\n');
  }
}

Suite upgrade_known(const UpgradeOptions& options) {
  fuzz::Triage triage(fuzz::Subject::parse(options.runtime, {}, options.paths));
  Suite suite{"upgrade"};
  for (const KnownEntry& entry : triage.known()) {
    const Case& result = suite.cases.emplace_back(upgrade(entry, triage));
    say(fmt::format("{} {}\n", label(result.status), result.detail));
  }
  if (std::ranges::all_of(triage.known(), [](const KnownEntry& entry) {
        return entry.state == KnownEntry::State::fixed && entry.source != KnownEntry::Source::own;
      })) {
    throw InputError("no entry fails on " + options.runtime + ", so none could be upgraded");
  }
  return suite;
}

} // namespace sendcheck::cli
