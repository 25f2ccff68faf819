// Runs scenarios on the `--baseline` library, for the sendcheck or fuzz target that started it.
#include "fuzz/findings/baseline.h"

#include "fuzz/decode/decoder.h"
#include "fuzz/engine/code_map.h"
#include "fuzz/symbols/sanitizer_host.h"

#include <cstdio>

int main(int argc, char** argv) try {
  using namespace sendcheck::fuzz;
  if (argc != 2) {
    return 2;
  }
  host_sanitizers_of(RuntimeChoice::parse(argv[1]).library);
  use_decoder();
  return host_baseline(argv[1], *make_code_map());
} catch (const std::exception& error) {
  std::fprintf(stderr, "--baseline: %s\n", error.what());
  return 2;
}
