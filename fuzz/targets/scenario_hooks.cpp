// libFuzzer's entry points for the targets whose inputs are scenarios.
#include "fuzz/job/job.h"

#include <cstdio>
#include <cstdlib>

using namespace sendcheck::fuzz;

namespace {

[[gnu::used, gnu::section("__libfuzzer_extra_counters")]] std::uint8_t counters[feature_count];

Job& job() {
  static Job instance(open_target_runtime(), counters);
  return instance;
}

std::string_view text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) try {
  job();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  return job().test(text(data, size)) ? 0 : -1;
} catch (const std::exception& error) {
  // The machine is in the way. An abort would blame the input.
  std::printf("%s\n", error.what());
  std::fflush(stdout);
  std::_Exit(3);
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t capacity, unsigned seed) {
  return job().mutate(text(data, size), {data, capacity}, seed);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second,
                                                 std::size_t second_size, std::uint8_t* output,
                                                 std::size_t capacity, unsigned seed) {
  return job().cross_over(text(first, first_size), text(second, second_size), {output, capacity},
                          seed);
}
