#include "fuzz/replay.h"
#include "cli/exhibit.h"
#include "cli/known.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/scenario_files.h"
#include "reference/explain.h"
#include "scenario/parts.h"

#include <fmt/format.h>

namespace sendcheck::cli {
namespace {

// One defect can fail a whole corpus. Later failures get a line at most, and no compiler is run for
// them.
constexpr std::size_t most_shown_in_full = 10;
constexpr std::size_t most_steps_drawn = 500;

class Replayer {
public:
  explicit Replayer(const ReplayOptions& options)
      : options_(options), runtime_(fuzz::RuntimeChoice::parse(options.runtime)), triage_(runtime_),
        known_(options.known, triage_) {}

  Suite run() {
    const auto files = fuzz::find_scenarios(options_.paths);
    Suite suite{"replay"};
    std::size_t skipped = 0;
    for (const auto& file : files) {
      show_progress(fmt::format("replay {}/{} {}", suite.cases.size() + skipped + 1, files.size(),
                                file.string()));
      const Stopwatch stopwatch;
      Case result = replay(file);
      result.seconds = stopwatch.seconds();
      if (result.status == Status::undecided && options_.skip_inapplicable) {
        ++skipped;
        continue;
      }
      if (result.status == Status::bad_input) {
        complain(result.detail);
      } else if (result.status != Status::passed && ++problems_ > most_shown_in_full &&
                 !options_.explain) {
        say(options_.quiet ? "" : result.detail.substr(0, result.detail.find('\n')) + '\n');
      } else if (result.status != Status::passed || !options_.quiet) {
        say(result.detail);
      }
      suite.cases.push_back(std::move(result));
    }
    if (options_.quiet && problems_ > most_shown_in_full) {
      say(fmt::format("and {} more scenarios did not pass\n", problems_ - most_shown_in_full));
    }
    suite.summary =
        "scenarios: " + suite.counts() +
        (matched_ > 0 ? fmt::format("; {} of the passes met a known defect", matched_) : "") +
        (skipped > 0 ? fmt::format("; {} do not apply to this runtime", skipped) : "");
    if (!options_.quiet) {
      say(stale_notices(known_) + suite.summary + '\n');
    }
    return suite;
  }

private:
  Case replay(const std::filesystem::path& file) try {
    const scenario::Scenario scenario = fuzz::load_scenario(file, triage_.profile());
    const fuzz::Replay replay =
        fuzz::replay(file, scenario, triage_.profile(), triage_.isolation());
    if (options_.explain) {
      say(file.string() + '\n' + reference::explain(scenario, triage_.profile(), replay.trace));
    }
    if (replay.verdict.failed() && (replay.met_expectations || replay.differs_by_design) &&
        !known_.all().empty()) {
      const auto finding = triage_.examine(scenario, [] {});
      if (const auto* known = finding ? known_.match(finding->signature) : nullptr) {
        if (replay.differs_by_design) {
          return {file.string(), Status::undecided, replay.problems};
        }
        ++matched_;
        return {file.string(), Status::passed,
                fmt::format("known     {} stops at the defect of {}\n", file.string(),
                            known->file.string())};
      }
    }
    const Status status = replay.passed()                                        ? Status::passed
                          : replay.differs_by_design && !replay.verdict.failed() ? Status::undecided
                                                                                 : Status::failed;
    Case result{file.string(), status, replay.problems};
    if (options_.with_evidence && replay.verdict.failed() && problems_ < most_shown_in_full &&
        count_steps(scenario) <= most_steps_drawn) {
      const fuzz::evidence::Failure failure{result.name, scenario, replay.verdict};
      result.exhibit =
          exhibit(file, options_.runtime, failure, gather(failure, runtime_, triage_.profile()));
    }
    return result;
  } catch (const InputError& error) {
    return {file.string(), Status::bad_input, error.what()};
  } catch (const fuzz::LackingStep& error) {
    return {file.string(), Status::undecided, std::string(error.what()) + '\n'};
  }

  const ReplayOptions& options_;
  fuzz::RuntimeChoice runtime_;
  fuzz::Triage triage_;
  fuzz::KnownFindings known_;
  std::size_t matched_ = 0;
  std::size_t problems_ = 0;
};

} // namespace

Suite replay(const ReplayOptions& options) {
  return Replayer(options).run();
}

} // namespace sendcheck::cli
