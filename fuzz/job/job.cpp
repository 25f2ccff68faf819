#include "fuzz/job/job.h"

#include "fuzz/engine/scenario_files.h"
#include "fuzz/findings/finding.h"
#include "fuzz/generate/mutator.h"
#include "scenario/parser.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/files.h"
#include "support/quick_heap.h"

#include <algorithm>
#include <csignal>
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

std::optional<Builds> builds() {
  const char* choice = std::getenv(baseline_variable);
  if (job_folder().empty() || choice == nullptr || *choice == '\0') {
    return {};
  }
  const char* own = std::getenv(runtime_variable);
  return Builds{RuntimeChoice::parse(own != nullptr ? own : "builtin"),
                RuntimeChoice::parse(choice)};
}

struct Abandoned {};

} // namespace

Job::Job(TargetRuntime runtime, std::span<std::uint8_t> counters)
    : runtime_(std::move(runtime)), profile_(runtime_.adapter->profile()), counters_(counters),
      folder_(job_folder()),
      state_(folder_.empty() ? SharedMemory(sizeof(JobState))
                             : SharedMemory(folder_ / "state", sizeof(JobState))),
      bench_(*runtime_.adapter, runtime_.code.get(), builds()), examiner_(bench_) {
  if (runtime_.load_known) {
    handed_in_ = runtime_.load_known(bench_, examiner_.recognizer());
  }
  if (folder_.empty()) {
    return;
  }
  excused_ = map_excused(folder_, state().entries);
  for (const fs::path& artifact : files_in(folder_ / "artifacts")) {
    fatal_inputs_.insert(read_file(artifact));
  }
  read_listed();
  bench_.on_execution = [this] {
    ++state().beats;
    if (state().abandoning) {
      throw Abandoned{};
    }
  };
}

void Job::read_listed() {
  std::vector<std::pair<EntryId, fs::path>> files;
  for (const fs::path& file : files_in(folder_ / listed_folder)) {
    files.emplace_back(id_at<EntryId>(std::stoul(file.filename())), file);
  }
  std::ranges::sort(files);
  for (const auto& [entry, file] : files) {
    const Record record = read_record(file, read_file(file)).value();
    for (const Form& form : record.forms) {
      examiner_.recognizer().add(form, entry);
    }
  }
}

// A profile may leave the mutator nothing to write, and a job must not look for it for ever.
void Job::refuse() {
  constexpr std::size_t most_in_a_row = 1'000'000;
  if (!folder_.empty() && ++refused_in_a_row_ > most_in_a_row) {
    throw EnvironmentError("no scenario could be made that this runtime can run");
  }
}

bool Job::test(std::string_view input) {
  Tally& tally = state().tally;
  ++state().beats;
  if (state().stopping || (!folder_.empty() && tally.account.begun >= state().goal)) {
    std::raise(SIGUSR1); // libFuzzer's request to end in good order.
    return false;
  }
  std::optional<QuickHeap> quick_heap(std::in_place);
  const Scenario& scenario = inputs_.latest(input);
  // The sanitized runtime is linked in, so a stop could fall in the checker's own code.
  const bool excuses = !folder_.empty() || runtime_.load_known;
  const bool is_left_out = (excuses && is_concurrent(scenario)) ||
                           (runtime_.is_sanitized && is_scheduled(scenario)) ||
                           (!fatal_inputs_.empty() && fatal_inputs_.contains(std::string(input)));
  if (is_left_out || scenario.steps.empty()) {
    tally.refused += is_left_out || input.size() <= 1 ? 0 : 1; // libFuzzer starts with a newline.
    refuse();
    return false;
  }
  Reach reach;
  const reference::Prediction prediction =
      reference::predict(scenario, profile_, observe_features(counters_, reach).get());
  if (!prediction.undefined.empty()) {
    ++(prediction.undefined.front().is_lacking ? tally.account.lacking : tally.refused);
    refuse();
    return false;
  }
  quick_heap.reset();
  refused_in_a_row_ = 0;
  ++tally.account.begun;
  tally.reach.merge(reach);
  state().in_scenario = true;
  const bool runs_here =
      !excuses || runtime_.is_sanitized || (runtime_.can_run_in_process() && !state().forks);
  const bool has_passed = runs_here && passes_here(scenario, prediction, input);
  Examination examination{.agreed = prediction.trace.size() - scenario.steps.size()};
  try {
    if (has_passed) {
      examination.is_fixed = examiner_.is_fixed(scenario);
    } else {
      examination = examine(scenario, prediction, runs_here);
    }
    if (excused_) {
      tally.account.settle(examination, counts_in(*excused_));
    }
  } catch (const Abandoned&) {
    hand_in(std::string(input));
  }
  state().in_scenario = false;
  return !examination.has_failed() && prediction.trace.size() <= most_events_kept;
}

// Alone, the job's word is the last. A sanitized one leaves the failure to its campaign.
bool Job::passes_here(const Scenario& scenario, const reference::Prediction& prediction,
                      std::string_view input) {
  state().in_process = runtime_.can_run_in_process() && !is_concurrent(scenario);
  const Verdict verdict =
      state().in_process
          ? check_in_process(scenario, prediction, *runtime_.adapter)
          : judge(scenario, profile_, prediction,
                  run_scenario(bench_.patient(), scenario, prediction, runtime_.counters));
  state().in_process = false;
  if (verdict.failed() && (folder_.empty() || runtime_.is_sanitized)) {
    std::printf("The runtime departs from the model:\n%s\n%.*s\n",
                describe(scenario, verdict).c_str(), static_cast<int>(input.size()), input.data());
    std::fflush(stdout);
    std::abort();
  }
  return !verdict.failed();
}

Examination Job::examine(const Scenario& scenario, const reference::Prediction& prediction,
                         bool has_failed_here) {
  state().forks = true;
  Examination examination = examiner_.examine(
      scenario, {.counters = runtime_.counters, .is_search = true, .prediction = &prediction});
  if (has_failed_here && !examination.has_failed()) {
    std::printf("The runtime departed from the model, and then did not in a fork.\n");
    std::fflush(stdout);
    std::abort(); // Earlier scenarios may have damaged this process. The campaign gets the input.
  }
  if (examination.has_failed()) {
    state().tally.note_failure();
  }
  if (examination.novel && folder_.empty()) {
    fail(*examination.novel);
  }
  if (examination.novel) {
    const Finding finding = distill(bench_, examiner_.recognizer(), *examination.novel);
    for (const Form& form : finding.record.forms) {
      examiner_.recognizer().add(form, found_now);
    }
    handed_in_.push_back(finding.signature());
    hand_in(with_record(print(finding.minimal), finding.record));
  }
  return examination;
}

void Job::fail(const Failure& minimal) {
  const Scenario& scenario = minimal.scenario;
  const Run run = bench_.patient().run_once(scenario, reference::predict(scenario, profile_),
                                            {.is_whole = true});
  Verdict verdict = minimal.verdict;
  verdict.backtrace = verdict.is_fatal() ? run.backtrace : "";
  std::fprintf(stderr, "The runtime departs from the model:\n%s\n%s\n%s",
               describe(scenario, verdict).c_str(), print(scenario).c_str(), run.output.c_str());
  std::abort();
}

void Job::hand_in(const std::string& text) const {
  // Numbered, so that the campaign takes them in the order in which they were found.
  const std::string number = std::to_string(state().tally.account.begun);
  write_file(folder_ / "inbox" / (std::string(20 - number.size(), '0') + number), text);
}

std::vector<Signature> Job::found() const {
  std::vector<Signature> all = handed_in_;
  const auto confirmed = state().found.all();
  all.insert(all.end(), confirmed.begin(), confirmed.end());
  return all;
}

std::size_t Job::emit(Scenario scenario, std::span<std::uint8_t> output, bool steered) {
  if (steered) {
    steer(scenario, found(), profile_);
  }
  std::string text = print_within(scenario, output.size(), profile_);
  const std::size_t size = text.size();
  std::ranges::copy(text, output.begin());
  inputs_.note_printed(std::move(text), std::move(scenario));
  return size;
}

std::size_t Job::mutate(std::string_view input, std::span<std::uint8_t> output, unsigned seed) {
  const QuickHeap quick_heap;
  Random random(seed);
  Scenario scenario = inputs_.parent(input);
  fuzz::mutate(scenario, random, profile_);
  return emit(std::move(scenario), output, !random.one_in(unsteered_odds));
}

std::size_t Job::cross_over(std::string_view first, std::string_view second,
                            std::span<std::uint8_t> output, unsigned seed) {
  const QuickHeap quick_heap;
  Random random(seed);
  Scenario base = inputs_.parent(first);
  Scenario child = fuzz::cross_over(std::move(base), inputs_.parent(second), random, profile_);
  return emit(std::move(child), output, !random.one_in(unsteered_odds));
}

} // namespace sendcheck::fuzz
