#include "fuzz/engine/replay.h"
#include "cli/options.h"
#include "cli/results/exhibit.h"
#include "cli/terminal.h"
#include "fuzz/campaign/triage.h"
#include "fuzz/engine/scenario_files.h"
#include "reference/rules/explain.h"
#include "scenario/parts.h"

#include <fmt/format.h>

namespace sendcheck::cli {
namespace {
namespace fs = std::filesystem;

// One defect can fail a whole corpus. Later failures get a line at most, and no compiler is run for
// them.
constexpr std::size_t most_shown_in_full = 10;
constexpr std::size_t most_steps_drawn = 500;

std::string explored(const fs::path& file, const fuzz::Extent& extent) {
  if (extent.schedules == 0) {
    return {};
  }
  const std::string which =
      extent.stops != 0
          ? fmt::format("all {} stops, but for those that cannot differ", extent.stops)
      : extent.is_sampled
          ? fmt::format("all with up to {} preemptions, and a sample of those with more",
                        extent.all_up_to)
          : fmt::format("all with up to {} preemptions", scenario::limits::preemptions);
  return fmt::format("explored  {} in {} schedules: {}\n", file.string(), extent.schedules, which);
}

class Replayer {
public:
  Replayer(const ReplayOptions& options, fuzz::Triage& triage)
      : options_(options), triage_(triage),
        ledger_{{},
                triage.known(),
                std::vector<std::uint64_t>(triage.known().size()),
                triage.subject().baseline.has_value()} {}

  Suite run() && {
    const auto files = fuzz::find_scenarios(options_.paths);
    std::size_t done = 0;
    for (const auto& file : files) {
      show_progress(fmt::format("replay {}/{} {}", ++done, files.size(), file.string()));
      const Stopwatch stopwatch;
      Case result = replay(file);
      result.seconds = stopwatch.seconds();
      add(std::move(result));
    }
    for (const fuzz::KnownEntry& entry : triage_.known()) {
      if (entry.unexplained && !options_.is_part_of_check) {
        examine_entry(entry, *entry.unexplained);
      }
    }
    if (options_.is_part_of_check && problems_ > most_shown_in_full) {
      say(fmt::format("and {} more scenarios did not pass\n", problems_ - most_shown_in_full));
    }
    suite_.summary = summary();
    if (!options_.is_part_of_check) {
      say(ledger_.notices() + (may_excuse() ? "account:  " + ledger_.sum() + '\n' : "") +
          suite_.summary + '\n');
    }
    suite_.ledger = std::move(ledger_);
    return std::move(suite_);
  }

private:
  [[nodiscard]] bool may_excuse() const { return ledger_.has_baseline || !ledger_.known.empty(); }

  [[nodiscard]] std::string summary() const {
    const auto part = [](std::uint64_t count, std::string_view text) {
      return count == 0 ? "" : fmt::format("; {} {}", count, text);
    };
    const fuzz::Account& account = ledger_.account;
    return "scenarios: " + suite_.counts() +
           part(account.excused, "of the passes met a known defect") +
           part(account.old, "of the passes fail on the baseline too") +
           part(account.fixed, "fixed since the baseline") +
           part(skipped_, "do not apply to this runtime");
  }

  void add(Case result) {
    const bool quiet = options_.is_part_of_check;
    if (result.status == Status::undecided && options_.skip_inapplicable) {
      ++skipped_;
      return;
    }
    if (result.status == Status::bad_input) {
      complain(result.detail);
    } else if (result.status != Status::passed && ++problems_ > most_shown_in_full &&
               !options_.explain) {
      say(quiet ? "" : result.detail.substr(0, result.detail.find('\n')) + '\n');
    } else if (result.status != Status::passed || !quiet) {
      say(result.detail);
    }
    suite_.cases.push_back(std::move(result));
  }

  Case replay(const fs::path& file) try {
    const scenario::Scenario scenario = fuzz::load_scenario(file, triage_.profile());
    const fuzz::Replay replay =
        fuzz::replay(file, scenario, triage_.profile(), triage_.bench().patient());
    if (options_.explain) {
      say(file.string() + '\n' + reference::explain(scenario, triage_.profile(), replay.trace));
    }
    const fuzz::Examination examination = examine(scenario, replay.verdict);
    const bool is_wrong = !replay.met_expectations && !replay.differs_by_design;
    fuzz::Account& account = ledger_.account;
    if (examination.seen || is_wrong) {
      ++account.begun, ++account.fresh;
      return failed(file, scenario, replay, examination.seen);
    }
    if (replay.differs_by_design) {
      ++(options_.skip_inapplicable ? account.lacking : account.begun);
      return {file.string(), Status::undecided, replay.problems};
    }
    ++account.begun;
    account.settle(examination, ledger_.excused);
    return {.name = file.string(),
            .status = Status::passed,
            .detail = remarks(file, examination) + explored(file, replay.extent),
            .is_old = examination.is_old || examination.entry,
            .is_fixed = examination.is_fixed};
  } catch (const InputError& error) {
    return {file.string(), Status::bad_input, error.what()};
  } catch (const fuzz::LackingStep& error) {
    ++ledger_.account.lacking;
    return {file.string(), Status::undecided, std::string(error.what()) + '\n'};
  }

  fuzz::Examination examine(const scenario::Scenario& scenario, const fuzz::Verdict& verdict) {
    fuzz::Examiner& examiner = triage_.examiner();
    if (!verdict.failed()) {
      return {.is_fixed = examiner.is_fixed(scenario)};
    }
    fuzz::Examination examination =
        may_excuse() ? examiner.examine(scenario, {}) : fuzz::Examination{};
    if (!examination.has_failed()) {
      // A failure that does not come again cannot be shrunk. Its looks must then do.
      const auto failure = fuzz::Failure::of(scenario, verdict, triage_.profile());
      examination.entry = examiner.recognizer().first_resembled(failure.departure);
      examination.seen = examination.entry ? std::nullopt : std::optional(failure);
    }
    return examination;
  }

  [[nodiscard]] std::string remarks(const fs::path& file,
                                    const fuzz::Examination& examination) const {
    std::string text;
    if (examination.is_old) {
      text += fmt::format("old       {} fails on the baseline in the same way\n", file.string());
    }
    if (examination.entry) {
      text += fmt::format("known     {} stops at the defect of {}\n", file.string(),
                          ledger_.known[scenario::index_of(*examination.entry)].file.string());
    }
    if (examination.is_fixed) {
      text +=
          fmt::format("fixed     {} has a step that fails only on the baseline\n", file.string());
    }
    return text;
  }

  Case failed(const fs::path& file, const scenario::Scenario& scenario, const fuzz::Replay& replay,
              const std::optional<fuzz::Failure>& seen) {
    const bool is_later = seen && (seen->scenario.steps.size() != scenario.steps.size() ||
                                   seen->verdict.step != replay.verdict.step);
    const scenario::Scenario& shown = is_later ? seen->scenario : scenario;
    const fuzz::Verdict& verdict = is_later ? seen->verdict : replay.verdict;
    Case result{file.string(), Status::failed, replay.problems};
    if (is_later) {
      result.detail = replay.unmet + fuzz::locate_departure(file, shown, verdict) +
                      "  Another step of this scenario goes wrong too, and is excused.\n";
    }
    if (options_.with_evidence && verdict.failed() && problems_ < most_shown_in_full &&
        count_steps(shown) <= most_steps_drawn) {
      const fuzz::RuntimeChoice& runtime = triage_.subject().runtime;
      const fuzz::evidence::Failure failure{result.name, shown, verdict};
      result.exhibit = exhibit(file, runtime, failure, gather(failure, runtime, triage_.profile()));
    }
    return result;
  }

  // An entry that fails in a way for which it was not kept is a failure like any other.
  void examine_entry(const fuzz::KnownEntry& entry, const scenario::Scenario& scenario) {
    if (const auto seen = triage_.examiner().examine(scenario, {}).seen) {
      ++ledger_.account.begun, ++ledger_.account.fresh;
      add({entry.file.string(), Status::failed,
           fuzz::locate_departure(entry.file, seen->scenario, seen->verdict)});
    }
  }

  const ReplayOptions& options_;
  fuzz::Triage& triage_;
  Ledger ledger_;
  Suite suite_{"replay"};
  std::size_t problems_ = 0, skipped_ = 0;
};

} // namespace

Suite replay(const ReplayOptions& options) {
  fuzz::Triage triage(options.subject.parse());
  return replay(options, triage);
}

Suite replay(const ReplayOptions& options, fuzz::Triage& triage) {
  return Replayer(options, triage).run();
}

} // namespace sendcheck::cli
