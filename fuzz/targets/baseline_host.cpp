// Runs scenarios on the `--baseline` library, for the sendcheck or fuzz target that started it.
#include "fuzz/findings/baseline.h"

#include "fuzz/engine/code_map.h"
#include "fuzz/symbols/sanitizer_host.h"

int main(int argc, char** argv) {
  using namespace sendcheck::fuzz;
  const auto open = [&] {
    const RuntimeChoice runtime = RuntimeChoice::parse(argv[1]);
    host_sanitizers_of(runtime.library);
    return runtime.open();
  };
  return argc == 2 ? host_baseline(open, *make_code_map()) : 2;
}
