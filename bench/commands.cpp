// Whole commands, from their start to their end, as a user waits for them.
#include "bench/workloads.h"

#include "support/child.h"
#include "support/files.h"
#include "support/installation.h"

#include <nlohmann/json.hpp>

#include <sys/wait.h>
#include <unistd.h>

namespace sendcheck::bench {
namespace {
namespace fs = std::filesystem;

using Words = std::vector<std::string>;

struct Timed {
  double seconds;
  int exit_code;
};

Timed run(const fs::path& tool, Words arguments, const fs::path& folder) {
  arguments.insert(arguments.begin(), tool);
  Ending ending;
  const double time =
      nanoseconds([&] { ending = Child(Command{arguments, {}, folder / "log"}).wait(); });
  require(ending.signal == 0);
  return {time / 1e9, ending.exit_code};
}

// A seed that met a new defect would measure its minimizing.
double per_scenario(const fs::path& tool, Words flags) {
  const TemporaryFolder folder;
  flags.insert(flags.begin(), {"fuzz", "--threads", "none", "--seed", "1", "--out", folder.path()});
  const Timed timed = run(tool, flags, folder.path());
  require(timed.exit_code == 0);
  const auto report = nlohmann::json::parse(read_file(folder.path() / "report.json"));
  return timed.seconds * 1e6 / report.at("scenarios").get<double>();
}

double bare_fork() {
  constexpr int rounds = 2000;
  const double time = nanoseconds([] {
    for (int round = 0; round < rounds; ++round) {
      const pid_t child = fork();
      if (child == 0) {
        _exit(0);
      }
      require(waitpid(child, nullptr, 0) == child);
    }
  });
  return time / rounds / 1000;
}

// On a runtime that has a race there, it ends with the first stop that shows it.
double first_message(const fs::path& tool, const fuzz::RuntimeChoice& runtime) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "first.scn";
  write_file(file,
             "class A -m=f\nclass B : A\nthread 1 stop any: send B -m\nthread 2: send B -m\n");
  const Timed timed = run(tool, {"replay", file, "--runtime", runtime.text()}, folder.path());
  require(timed.exit_code <= 1);
  return timed.seconds * 1000;
}

double check(const fs::path& tool) {
  const TemporaryFolder folder;
  const Timed timed = run(tool, {"check", "--out", folder.path()}, folder.path());
  require(timed.exit_code == 0);
  return timed.seconds;
}

// Of those that have been built. One that is not found counts as the whole time.
double median_time_to_find(const fs::path& tool, const fs::path& mutants) {
  std::vector<double> times;
  for (const fs::path& library : files_in(mutants)) {
    if (!library.filename().string().starts_with("race-")) {
      const TemporaryFolder folder;
      const Timed timed =
          run(tool,
              {"fuzz", "--runtime", "builtin:" + library.string(), "--no-seeds", "--threads",
               "none", "--stop-at-first", "--time", "3", "--seed", "1", "--out", folder.path()},
              folder.path());
      require(timed.exit_code <= 1);
      times.push_back(timed.seconds);
    }
  }
  require(!times.empty());
  std::ranges::sort(times);
  return times[times.size() / 2];
}

} // namespace

Rows command_rows(const std::vector<fuzz::RuntimeChoice>& runtimes, const fs::path& other_tool) {
  const fs::path tool = installation::tool();
  const auto compare = [&](std::string name, std::string unit, const auto& sample) {
    Row row{
        "command: " + std::move(name), std::move(unit), {"this", [=] { return sample(tool); }}, {}};
    if (!other_tool.empty()) {
      row.rivals.push_back({"other", [=] { return sample(other_tool); }});
    }
    return row;
  };
  const Words on_gcc{"--runtime", "gcc", "--known", installation::corpus("known") / "gcc",
                     "--time",    "30"};
  Rows rows{compare("fuzz GCC's runtime", "us each",
                    [=](const fs::path& any) { return per_scenario(any, on_gcc); }),
            compare("fuzz in one process", "us each",
                    [](const fs::path& any) { return per_scenario(any, {"--time", "30"}); }),
            compare("find a seeded fault", "s",
                    [=](const fs::path& any) {
                      return median_time_to_find(any, tool.parent_path() / "../mutants");
                    }),
            compare("check", "s", check)};
  rows.front().floor = {"bare fork", bare_fork};
  for (const fuzz::RuntimeChoice& runtime : runtimes) {
    rows.push_back(compare("stop any on " + runtime.kind, "ms",
                           [=](const fs::path& any) { return first_message(any, runtime); }));
  }
  return rows;
}

} // namespace sendcheck::bench
