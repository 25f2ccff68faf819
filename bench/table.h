// A benchmark is a row of the printed table: one subject, timed against rivals in the same run.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sendcheck::bench {

struct Contender {
  std::string name;
  /// Runs in a new process, so that no runtime meets what an earlier sample left. Smaller is
  /// better.
  std::function<double()> sample;
};

struct Row {
  std::string name;
  std::string unit;
  Contender subject;
  std::vector<Contender> rivals; ///< The ratio is the subject's value over the best of these.
  std::optional<Contender> floor = {};
};
using Rows = std::vector<Row>;

/// Samples every contender in random order, and prints the least value of each with the ratios.
/// False if a subject gave a wrong result.
bool measure(const Rows& rows);

/// Ends the sample, which then counts for nothing, unless `result_is_right`.
void require(bool result_is_right);

template <class Work>
double nanoseconds(Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

/// For work that can be repeated. The first round also warms the caches.
template <class Work>
double least_nanoseconds(int rounds, Work&& work) {
  double least = nanoseconds(work);
  while (--rounds > 0) {
    least = std::min(least, nanoseconds(work));
  }
  return least;
}

/// Counted by single-stepping, which needs no hardware counter.
double instructions(const std::function<void()>& work);

/// The memory that this process has touched.
double resident_bytes();

} // namespace sendcheck::bench
