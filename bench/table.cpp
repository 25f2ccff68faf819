#include "bench/table.h"

#include "support/child.h"
#include "support/shared_memory.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <csignal>
#include <fstream>
#include <map>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

namespace sendcheck::bench {
namespace {

struct Best {
  std::optional<double> value;
  bool went_wrong = false;

  [[nodiscard]] bool counts() const { return value && !went_wrong; }
};
using Results = std::map<const Contender*, Best>;

void enter(const Row& row, const Contender& contender, Results& results) {
  const auto take_sample = [&](benchmark::State& state) {
    Best& best = results[&contender];
    const SharedMemory value(sizeof(double));
    while (state.KeepRunning()) {
      const Ending ending = Child([&] {
                              value.as<double>() = contender.sample();
                              return 0;
                            }).wait();
      best.went_wrong = best.went_wrong || !ending.succeeded();
    }
    state.counters[row.unit] = value.as<double>();
    best.value = std::min(best.value.value_or(value.as<double>()), value.as<double>());
  };
  benchmark::RegisterBenchmark((row.name + '/' + contender.name).c_str(), take_sample)
      ->Iterations(1);
}

void print(const Row& row, Results& results) {
  const auto cell = [&](const Contender& contender) -> std::string {
    const Best& best = results[&contender];
    if (!best.value) {
      return "";
    }
    return best.went_wrong ? fmt::format("  {} WRONG", contender.name)
                           : fmt::format("  {} {:.{}f}", contender.name, *best.value,
                                         *best.value < 100 ? 2 : 0);
  };
  const Best& subject = results[&row.subject];
  if (!subject.value) {
    return;
  }
  std::string values = cell(row.subject);
  const Contender* winner = nullptr;
  for (const Contender& rival : row.rivals) {
    values += cell(rival);
    if (results[&rival].counts() && (!winner || results[&rival].value < results[winner].value)) {
      winner = &rival;
    }
  }
  values += row.floor ? cell(*row.floor) : "";
  const auto ratio = [&](const Contender* other) {
    return other && subject.counts() && results[other].counts()
               ? fmt::format("  {:.3f}x {}", *subject.value / *results[other].value, other->name)
               : "";
  };
  fmt::print("{}:{}{}\n    {}:{}\n", row.name, ratio(winner),
             ratio(row.floor ? &*row.floor : nullptr), row.unit, values);
}

/// The table replaces Google Benchmark's own, whose times include each sample's set-up.
struct SilentReporter final : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetOutputStream(), context);
    return true;
  }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

} // namespace

bool measure(const Rows& rows) {
  Results results;
  for (const Row& row : rows) {
    enter(row, row.subject, results);
    for (const Contender& rival : row.rivals) {
      enter(row, rival, results);
    }
    if (row.floor) {
      enter(row, *row.floor, results);
    }
  }
  SilentReporter reporter;
  bool all_right = benchmark::RunSpecifiedBenchmarks(&reporter) > 0;
  for (const Row& row : rows) {
    print(row, results);
    all_right = all_right && !results[&row.subject].went_wrong;
  }
  return all_right;
}

void require(bool result_is_right) {
  if (!result_is_right) {
    _exit(1);
  }
}

double instructions(const std::function<void()>& work) {
  const Child traced([&] {
    require(ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0);
    std::raise(SIGSTOP);
    work();
    std::raise(SIGSTOP);
    return 0;
  });
  int status = 0;
  double steps = 0;
  waitpid(traced.pid(), &status, 0);
  do {
    require(WIFSTOPPED(status) && ptrace(PTRACE_SINGLESTEP, traced.pid(), nullptr, nullptr) == 0);
    waitpid(traced.pid(), &status, 0);
    ++steps;
  } while (!WIFSTOPPED(status) || WSTOPSIG(status) == SIGTRAP);
  require(WSTOPSIG(status) == SIGSTOP);
  return steps;
}

double resident_bytes() {
  std::ifstream totals("/proc/self/smaps_rollup");
  std::string word;
  while (totals >> word && word != "Anonymous:") {
  }
  double kibibytes = 0;
  require(static_cast<bool>(totals >> kibibytes));
  return kibibytes * 1024;
}

} // namespace sendcheck::bench
