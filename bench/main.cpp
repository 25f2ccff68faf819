// sendcheck-bench [--benchmark_filter=REGEX] [--benchmark_repetitions=N] [KIND:LIBRARY]...
//                 [tool:ANOTHER_SENDCHECK]
#include "bench/workloads.h"

#include <benchmark/benchmark.h>

#include <cstdio>

using namespace sendcheck;
using namespace sendcheck::bench;

int main(int argc, char** argv) try {
  // Defaults go first, so that the user's flags override them.
  char interleave[] = "--benchmark_enable_random_interleaving=true";
  char repeat[] = "--benchmark_repetitions=9";
  std::vector<char*> arguments{argv[0], interleave, repeat};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());

  fuzz::RuntimeChoice ours;
  std::vector<fuzz::RuntimeChoice> peers{{"gcc"}};
  std::filesystem::path other_tool;
  for (const char* argument : std::span(arguments.data() + 1, arguments.data() + count)) {
    if (constexpr std::string_view mark = "tool:"; std::string_view(argument).starts_with(mark)) {
      other_tool = std::filesystem::absolute(argument + mark.size());
      continue;
    }
    const auto runtime = fuzz::RuntimeChoice::parse(argument);
    if (runtime.kind == "builtin") {
      ours = runtime;
    } else if (runtime.kind == "gcc") {
      peers.front() = runtime;
    } else {
      peers.push_back(runtime);
    }
  }

  std::vector<fuzz::RuntimeChoice> all = peers;
  all.insert(all.begin(), ours);
  Rows rows;
  for (const Rows& group :
       {dispatch_rows(ours, peers), constant_cache_rows(ours), search_rows(ours),
        scaling_rows(ours), checker_rows(), command_rows(all, other_tool)}) {
    rows.insert(rows.end(), group.begin(), group.end());
  }
  return measure(rows) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "sendcheck-bench: %s\n", error.what());
  return 2;
}
