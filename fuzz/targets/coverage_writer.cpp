// Has a runtime write out the line counts that forks have gathered, in its compiler's own format.
#include "fuzz/adapters/runtime_choice.h"
#include "fuzz/symbols/line_counts.h"
#include "fuzz/symbols/sanitizer_host.h"

#include <cstdio>

int main(int argc, char** argv) try {
  using namespace sendcheck::fuzz;
  if (argc != 3) {
    return 2;
  }
  const RuntimeChoice runtime = RuntimeChoice::parse(argv[1]);
  host_sanitizers_of(runtime.library);
  const auto adapter = runtime.open();
  take_line_counts(argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 3;
}
