#include "fuzz/campaign/job.h"

#include "fuzz/campaign/target.h"
#include "fuzz/executor.h"
#include "fuzz/generate/mutator.h"
#include "scenario/parser.h"
#include "support/files.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

using namespace scenario;

namespace {

SharedMemory open_tally() {
  const char* folder = std::getenv(job_folder_variable);
  return folder == nullptr ? SharedMemory(sizeof(Tally))
                           : SharedMemory(fs::path(folder) / "tally", sizeof(Tally));
}

Scenario parse_or_empty(std::string_view input) {
  auto parsed = parse(input);
  auto* scenario = std::get_if<Scenario>(&parsed);
  return scenario != nullptr ? std::move(*scenario) : Scenario{};
}

std::size_t emit(Scenario scenario, std::span<std::uint8_t> output,
                 const reference::Profile& profile) {
  const std::string text = print_within(std::move(scenario), output.size(), profile);
  std::copy(text.begin(), text.end(), output.begin());
  return text.size();
}

} // namespace

Job::Job(std::unique_ptr<Adapter> adapter, std::span<std::uint8_t> counters)
    : adapter_(std::move(adapter)), counters_(counters), tally_(open_tally()) {
  if (const char* folder = std::getenv(job_folder_variable)) {
    for (const fs::path& artifact : artifacts_in(folder)) {
      fatal_inputs_.insert(read_file(artifact));
    }
  }
}

bool Job::test(std::string_view input) {
  Tally& tally = tally_.as<Tally>();
  ++tally.inputs;
  const Scenario scenario = parse_or_empty(input);
  if (scenario.steps.empty() ||
      (!fatal_inputs_.empty() && fatal_inputs_.contains(std::string(input)))) {
    return false;
  }
  const reference::Prediction prediction = reference::predict(
      scenario, adapter_->profile(), observe_features(counters_, tally.reach).get());
  if (!prediction.undefined.empty()) {
    return false;
  }
  ++tally.scenarios;
  const Verdict verdict = check_in_process(scenario, prediction, *adapter_);
  if (verdict.failed()) {
    std::printf("The runtime departs from the model:\n%s\n%.*s\n",
                describe(scenario, verdict).c_str(), static_cast<int>(input.size()), input.data());
    std::fflush(stdout);
    std::abort();
  }
  return true;
}

std::size_t Job::mutate(std::string_view input, std::span<std::uint8_t> output,
                        unsigned seed) const {
  Random random(seed);
  Scenario scenario = parse_or_empty(input);
  fuzz::mutate(scenario, random, adapter_->profile());
  return emit(std::move(scenario), output, adapter_->profile());
}

std::size_t Job::cross_over(std::string_view first, std::string_view second,
                            std::span<std::uint8_t> output, unsigned seed) const {
  Random random(seed);
  return emit(
      fuzz::cross_over(parse_or_empty(first), parse_or_empty(second), random, adapter_->profile()),
      output, adapter_->profile());
}

} // namespace sendcheck::fuzz
