#include "fuzz/known/known.h"

#include "fuzz/engine/scenario_files.h"
#include "fuzz/engine/schedules.h"
#include "fuzz/findings/finding.h"
#include "fuzz/findings/probes.h"
#include "fuzz/known/version1.h"
#include "scenario/canonical.h"
#include "scenario/limits.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/files.h"
#include "support/sanitizer.h"

#include <algorithm>
#include <utility>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

using namespace scenario;
using State = KnownEntry::State;

namespace {

// Each run pays for its known races, so they are held to a sample of stops.
std::vector<std::uint32_t> sample_of_stops(std::span<const std::uint32_t> path) {
  constexpr std::size_t most_stops = 256;
  std::vector<std::uint32_t> stops = each_instruction_once(path);
  stops.resize(std::min(stops.size(), most_stops));
  return stops;
}

// With a sanitizer, a step has many more instructions and each run takes longer.
Scenario preempted_instead(Scenario scenario) {
  for (Step& step : scenario.steps) {
    step.explores_preemptions = std::exchange(step.stop, no_stop) != no_stop;
  }
  return scenario;
}

std::string without_names(Scenario scenario) {
  rename_canonically(scenario);
  return print(scenario);
}

class Loader {
public:
  Loader(fs::path installed, Bench& bench, const SecondOpinion& second_opinion)
      : installed_(std::move(installed)), bench_(bench), second_opinion_(second_opinion) {}

  void read(const fs::path& file) {
    Loaded& loaded = loaded_.emplace_back(Loaded{{file}, read_file(file, limits::file_bytes)});
    try {
      loaded.scenario = load_scenario(file, loaded.text, bench_.profile());
    } catch (const LackingStep&) {
      loaded.entry.state = State::lacking;
      return;
    }
    std::optional<Record> record = record_of(file, loaded.text);
    if (!record) {
      record = installed_record(loaded.scenario);
      loaded.entry.source = record ? KnownEntry::Source::installed : KnownEntry::Source::inferred;
    }
    loaded.entry.record = record.value_or(Record{});
  }

  std::vector<KnownEntry> verify() && {
    // A recorded entry may have to pass the harmless departure of one that has no record.
    for (const bool is_recorded : {false, true}) {
      for (Loaded& loaded : loaded_) {
        if (loaded.entry.state == State::lacking ||
            is_recorded == (loaded.entry.source == KnownEntry::Source::inferred)) {
          continue;
        }
        if (!is_recorded) {
          infer(loaded);
        } else if (loaded.entry.record.forms.front().departure.is_race()) {
          verify_race(loaded);
        } else {
          verify_steps(loaded);
        }
      }
    }
    std::vector<KnownEntry> entries;
    for (Loaded& loaded : loaded_) {
      entries.push_back(std::move(loaded.entry));
    }
    return entries;
  }

private:
  struct Loaded {
    KnownEntry entry;
    std::string text;
    Scenario scenario = {};
  };

  // A copy of an entry that an earlier release shipped has the record of today's.
  std::optional<Record> installed_record(const Scenario& scenario) {
    if (const fs::path folder = std::exchange(installed_, {}); fs::is_directory(folder)) {
      for (const fs::path& file : find_scenarios({folder})) {
        const std::string text = read_file(file);
        installed_records_[without_names(load_scenario(file, text, {}))] = read_record(file, text);
      }
    }
    const auto found = installed_records_.find(without_names(scenario));
    return found == installed_records_.end() ? std::nullopt : found->second;
  }

  [[nodiscard]] const Form* form_in(const Record& record, const Departure& departure) const {
    const auto found = std::ranges::find_if(record.forms, [&](const Form& form) {
      return form.is_resembled_by(departure, bench_.code());
    });
    return found == record.forms.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool is_anothers(const Loaded& own, const Departure& departure) const {
    return std::ranges::any_of(loaded_, [&](const Loaded& other) {
      return &other != &own && form_in(other.entry.record, departure) != nullptr;
    });
  }

  static void note_change(Loaded& loaded, std::string change) {
    loaded.entry.state = State::changed;
    loaded.entry.change = std::move(change);
    loaded.entry.unexplained = loaded.scenario;
  }

  std::optional<Failure> first_failure(const Scenario& scenario) {
    Verdict verdict = check_schedules(bench_.quick(), scenario);
    if (!verdict.failed() && with_any_stop(scenario) != scenario) {
      verdict = check_schedules(bench_.quick(), with_any_stop(scenario), {every_instruction_first});
    }
    return verdict.failed() ? std::optional(Failure::of(scenario, verdict, bench_.profile()))
                            : std::nullopt;
  }

  void infer(Loaded& loaded) {
    std::optional<Failure> failure = first_failure(loaded.scenario);
    failure = failure ? failure : second_opinion_(loaded.scenario);
    if (!failure) {
      return;
    }
    if (auto reason = contradiction(loaded.entry.file, loaded.text, *failure)) {
      loaded.entry.contradicted = {failure->verdict.step, 0, {infer_form(bench_, *failure)}};
      return note_change(loaded, std::move(*reason));
    }
    if (is_concurrent(loaded.scenario) && !failure->departure.is_race()) {
      return note_change(loaded, "it fails before its threads start");
    }
    loaded.entry.record = {failure->verdict.step, 0, {infer_form(bench_, *failure)}};
    loaded.entry.state = State::fails;
    const Scenario asking = with_questions_before(loaded.scenario, failure->verdict.step);
    if (!is_concurrent(asking) && asking != loaded.scenario &&
        reference::predict(asking, bench_.profile()).undefined.empty()) {
      const std::optional<Failure> again = first_failure(asking);
      if (again && again->verdict.step == failure->verdict.step &&
          again->departure.how == failure->departure.how) {
        loaded.entry.record.add(infer_form(bench_, *again));
      }
    }
  }

  void verify_steps(Loaded& loaded) {
    const Record& record = loaded.entry.record;
    std::optional<Failure> failure = first_failure(loaded.scenario);
    if (failure && failure->verdict.step < record.step && is_anothers(loaded, failure->departure)) {
      const Wanted is_own = [&](const Departure& any) { return !is_anothers(loaded, any); };
      const auto own = bench_.try_once(loaded.scenario, {is_own, any_departure}, bench_.quick());
      failure = own ? own : failure;
    }
    failure = failure ? failure : second_opinion_(loaded.scenario);
    if (!failure) {
      return;
    }
    const Form* form = form_in(record, failure->departure);
    // A stray pointer does not end the same way each time.
    const bool is_another_ending = failure->departure.is_fatal() &&
                                   record.forms.front().departure.is_fatal() &&
                                   is_anothers(loaded, failure->departure);
    if (failure->verdict.step != record.step) {
      note_change(loaded, "it fails at step " + std::to_string(failure->verdict.step + 1) +
                              ", and was kept for step " + std::to_string(record.step + 1));
    } else if (form == nullptr && !is_another_ending) {
      note_change(loaded, "it fails in another way: " +
                              describe_actual(loaded.scenario.names, failure->verdict));
    } else if (const std::size_t fewest = form == nullptr || record.fewest_steps == 0
                                              ? 0
                                              : fewest_steps(bench_, *failure, *form);
               fewest != 0 && fewest < record.fewest_steps) {
      note_change(loaded, "it now takes only " + std::to_string(fewest) + " of the " +
                              std::to_string(record.fewest_steps) + " steps that it needed");
    } else {
      loaded.entry.state = State::fails;
    }
  }

  void verify_race(Loaded& loaded) {
    KnownEntry& entry = loaded.entry;
    const bool skips_stops = sanitizer::is_present() && has_stop(loaded.scenario);
    const Scenario open =
        skips_stops ? preempted_instead(loaded.scenario) : with_any_stop(loaded.scenario);
    const auto note = [&](const Verdict& verdict) {
      const Departure departure = read_departure(open, verdict, bench_.profile());
      if (form_in(entry.record, departure) != nullptr) {
        entry.state = State::fails;
      } else if (!entry.unexplained && !is_anothers(loaded, departure)) {
        entry.change = "it fails in another way: " + describe_actual(open.names, verdict);
        entry.unexplained = as_it_failed(open, verdict);
      }
      return departure.is_race();
    };
    const bool is_reached =
        !check_schedules(bench_.quick(), open, {sample_of_stops, {}, note, {.most_runs = 256}})
             .failed();
    if (skips_stops && entry.state != State::fails && !entry.unexplained) {
      entry.state = State::lacking;
      entry.change = "its race needs a stop, and those are left out under a sanitizer";
    } else if (!skips_stops && is_reached && entry.state != State::fails) {
      check_schedules(bench_.quick(), open, {every_instruction_first, {}, [&](const Verdict& any) {
                                               return note(any) && entry.state != State::fails;
                                             }});
    }
    entry.state = entry.state != State::fails && entry.unexplained ? State::changed : entry.state;
  }

  fs::path installed_; ///< Empty once it has been read.
  std::map<std::string, std::optional<Record>> installed_records_;
  Bench& bench_;
  const SecondOpinion& second_opinion_;
  std::vector<Loaded> loaded_;
};

} // namespace

std::string_view name_of(State state) {
  static constexpr std::array names{"fails", "fixed", "changed", "lacking"};
  return names.at(index_of(state));
}

std::optional<Record> record_of(const fs::path& file, std::string_view text) {
  const fs::path beside = file.parent_path() / record_file;
  std::optional<Record> own = read_record(file, text);
  return !own && file.filename() == "minimal.scn" && fs::is_regular_file(beside)
             ? read_record(beside, read_file(beside))
             : own;
}

std::vector<KnownEntry> load_known(const std::vector<fs::path>& paths, const fs::path& installed,
                                   Bench& bench, Recognizer& recognizer,
                                   const SecondOpinion& second_opinion) {
  Loader loader(installed, bench, second_opinion);
  for (const fs::path& file : find_scenarios(paths)) {
    loader.read(file);
  }
  std::vector<KnownEntry> entries = std::move(loader).verify();
  for (std::size_t index = 0; index < entries.size(); ++index) {
    for (const Form& form : entries[index].record.forms) {
      if (entries[index].state == State::fails) {
        recognizer.add(form, id_at<EntryId>(index));
      }
    }
  }
  return entries;
}

} // namespace sendcheck::fuzz
