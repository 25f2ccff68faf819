// Runs scenarios on the `--baseline` library, for the sendcheck or fuzz target that started it.
#include "fuzz/findings/baseline.h"

#include "fuzz/engine/code_map.h"

int main(int argc, char** argv) {
  using namespace sendcheck::fuzz;
  return argc == 2 ? host_baseline(argv[1], *make_code_map()) : 2;
}
