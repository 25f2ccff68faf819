#include "fuzz/replay.h"
#include "cli/known.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "fuzz/scenario_files.h"
#include "reference/explain.h"

#include <fmt/core.h>

namespace sendcheck::cli {
namespace {

class Replayer {
public:
  explicit Replayer(const ReplayOptions& options)
      : options_(options), triage_(fuzz::RuntimeChoice::parse(options.runtime)),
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
      } else if (result.status != Status::passed || !options_.quiet) {
        say(result.detail);
      }
      suite.cases.push_back(std::move(result));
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
    return {file.string(), status, replay.problems};
  } catch (const InputError& error) {
    return {file.string(), Status::bad_input, error.what()};
  } catch (const fuzz::LackingStep& error) {
    return {file.string(), Status::undecided, std::string(error.what()) + '\n'};
  }

  const ReplayOptions& options_;
  fuzz::Triage triage_;
  fuzz::KnownFindings known_;
  std::size_t matched_ = 0;
};

} // namespace

Suite replay(const ReplayOptions& options) {
  return Replayer(options).run();
}

} // namespace sendcheck::cli
