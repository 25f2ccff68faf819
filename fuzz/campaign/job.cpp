#include "fuzz/campaign/job.h"

#include "fuzz/campaign/target.h"
#include "fuzz/generate/mutator.h"
#include "fuzz/minimize/minimizer.h"
#include "fuzz/replay.h"
#include "fuzz/scenario_files.h"
#include "scenario/parser.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/files.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

using namespace scenario;

namespace {

// Steering takes one defect for another now and then, so some inputs go without it.
constexpr std::size_t unsteered_odds = 8;

// Long runs reach the most coverage, and a corpus full of them would slow every later mutation.
constexpr std::size_t most_events_kept = 800;

fs::path job_folder() {
  const char* folder = std::getenv(job_folder_variable);
  return folder == nullptr ? "" : folder;
}

Scenario parse_or_empty(std::string_view input) {
  auto parsed = parse(input);
  auto* scenario = std::get_if<Scenario>(&parsed);
  return scenario != nullptr ? std::move(*scenario) : Scenario{};
}

} // namespace

Job::Job(TargetRuntime runtime, std::span<std::uint8_t> counters)
    : runtime_(std::move(runtime)), profile_(runtime_.adapter->profile()), counters_(counters),
      folder_(job_folder()),
      state_(folder_.empty() ? SharedMemory(sizeof(JobState))
                             : SharedMemory(folder_ / "state", sizeof(JobState))),
      // A campaign confirms each hang. Alone, the job's word is the last.
      isolation_(*runtime_.adapter, folder_.empty() ? reporting_patience : searching_patience) {
  if (!folder_.empty()) {
    for (const fs::path& artifact : files_in(folder_ / "artifacts")) {
      fatal_inputs_.insert(read_file(artifact));
    }
  }
}

bool Job::test(std::string_view input) {
  Tally& tally = state().tally;
  ++tally.inputs;
  const Scenario scenario = parse_or_empty(input);
  if (scenario.steps.empty() || state().stopping ||
      (!fatal_inputs_.empty() && fatal_inputs_.contains(std::string(input)))) {
    return false;
  }
  Reach reach;
  // A campaign runs concurrent scenarios itself, as they are too slow for coverage to guide.
  const bool has_threads = is_concurrent(scenario);
  if (has_threads && !folder_.empty()) {
    return false;
  }
  // The sanitized runtime is linked in, so a stop could fall in the checker's own code.
  if (runtime_.is_sanitized && is_scheduled(scenario)) {
    return false;
  }
  const reference::Prediction prediction =
      reference::predict(scenario, profile_, observe_features(counters_, reach).get());
  if (!prediction.undefined.empty()) {
    return false;
  }
  ++tally.scenarios;
  tally.reach.merge(reach);
  state().in_scenario = true;
  const Verdict verdict = runtime_.adapter->can_reset() && !has_threads
                              ? check_in_process(scenario, prediction, *runtime_.adapter)
                              : judge(scenario, profile_, prediction,
                                      isolation_.run(scenario, prediction, runtime_.counters));
  state().in_scenario = false;
  if (!verdict.failed()) {
    return prediction.trace.size() <= most_events_kept;
  }
  ++tally.failures;
  tally.note_failure();
  if (folder_.empty() || runtime_.is_sanitized) {
    std::printf("The runtime departs from the model:\n%s\n%.*s\n",
                describe(scenario, verdict).c_str(), static_cast<int>(input.size()), input.data());
    std::fflush(stdout);
    std::abort();
  }
  hand_in(scenario, verdict);
  return false;
}

void Job::hand_in(const Scenario& failing, const Verdict& verdict) {
  // A failure that looks like a found one may yet be another defect. Those are minimized too, with
  // up to one execution for every two scenarios run; all others always are.
  const ScenarioTraits traits = traits_of(failing, profile_);
  const Signature looks = Signature::of(verdict.symptom, verdict.step < traits.by_step.size()
                                                             ? traits.by_step[verdict.step]
                                                             : traits.all);
  const bool is_familiar = any_covers(found(), looks) || any_covers(disguises_, looks);
  if (is_familiar && 2 * spent_on_familiar_ > state().tally.scenarios) {
    return;
  }
  const Minimized minimized = minimize(failing, verdict, profile_, [this](const Scenario& smaller) {
    return state().stopping ? Verdict{} : isolation_.check(smaller);
  });
  spent_on_familiar_ += is_familiar ? minimized.executions : 0;

  const Signature signature = Signature::of(minimized.scenario, minimized.verdict, profile_);
  if (any_covers(found(), signature)) {
    if (!is_familiar) {
      std::erase_if(disguises_, [&](Signature other) { return looks.covers(other); });
      disguises_.push_back(looks);
    }
    return;
  }
  // A slow moment can pass for a hang. It must not steer the search, so a hang waits for the
  // campaign to confirm it.
  if (signature.kind != Signature::Kind::hang) {
    handed_in_.push_back(signature);
  }
  const std::string text = print(minimized.scenario);
  write_file(folder_ / "inbox" / (signature.text() + '-' + content_hash(text)), text);
}

std::vector<Signature> Job::found() const {
  std::vector<Signature> all = handed_in_;
  const auto confirmed = state().found.all();
  all.insert(all.end(), confirmed.begin(), confirmed.end());
  return all;
}

std::size_t Job::emit(Scenario scenario, std::span<std::uint8_t> output, bool steered) const {
  if (steered) {
    std::vector<Signature> avoided = found();
    avoided.insert(avoided.end(), disguises_.begin(), disguises_.end());
    steer(scenario, avoided, profile_);
  }
  const std::string text = print_within(std::move(scenario), output.size(), profile_);
  std::copy(text.begin(), text.end(), output.begin());
  return text.size();
}

std::size_t Job::mutate(std::string_view input, std::span<std::uint8_t> output,
                        unsigned seed) const {
  Random random(seed);
  Scenario scenario = parse_or_empty(input);
  fuzz::mutate(scenario, random, profile_);
  return emit(std::move(scenario), output, !random.one_in(unsteered_odds));
}

std::size_t Job::cross_over(std::string_view first, std::string_view second,
                            std::span<std::uint8_t> output, unsigned seed) const {
  Random random(seed);
  Scenario child =
      fuzz::cross_over(parse_or_empty(first), parse_or_empty(second), random, profile_);
  return emit(std::move(child), output, !random.one_in(unsteered_odds));
}

} // namespace sendcheck::fuzz
