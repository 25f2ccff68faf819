#include "support/errors.h"
#include "support/watchdog.h"

#include <gtest/gtest.h>

#include <csignal>

namespace sendcheck {
namespace {

using namespace std::chrono_literals;

struct Scripted final : Task {
  std::chrono::nanoseconds cpu = 5s;
  bool idle = false;
  [[nodiscard]] std::chrono::nanoseconds cpu_time() const override { return cpu; }
  [[nodiscard]] bool is_idle() const override { return idle; }
};

TEST(Watchdog, CountsComputingAndSleepButNotWaitingForACpu) {
  Scripted task;
  Watchdog watchdog(task);
  EXPECT_EQ(watchdog.silence(0, 10ms), 0ms);
  EXPECT_EQ(watchdog.silence(0, 1h), 0ms);
  task.cpu += 3ms;
  EXPECT_EQ(watchdog.silence(0, 10ms), 3ms);
  task.idle = true;
  EXPECT_EQ(watchdog.silence(0, 10ms), 13ms);
  EXPECT_EQ(watchdog.spun(), 3ms);
}

TEST(Watchdog, ProgressStartsTheCountAgain) {
  Scripted task;
  task.idle = true;
  Watchdog watchdog(task);
  for (std::uint64_t progress = 0; progress < 3; ++progress) {
    task.cpu += 1s;
    EXPECT_EQ(watchdog.silence(progress, 10ms), 0ms);
    EXPECT_EQ(watchdog.silence(progress, 10ms), 10ms);
  }
}

TEST(Watch, GivesUpOnAChildThatSpinsSleepsOrIsStopped) {
  const auto spin = [] {
    while (getpid() != 0) {
    }
    return 0;
  };
  for (const std::function<int()>& work :
       std::vector<std::function<int()>>{spin, pause, [] { return raise(SIGSTOP); }}) {
    Child child(work);
    EXPECT_FALSE(watch(child, 30ms));
  }
}

TEST(Watch, WaitsForAChildThatMakesProgress) {
  Child child([] { return usleep(200'000) + 7; });
  std::uint64_t progress = 0;
  EXPECT_EQ(watch(child, 1ms, [&] { return ++progress; }).value().exit_code, 7);
}

TEST(Watch, AProgramThatNeverEndsIsTheEnvironmentsFault) {
  EXPECT_TRUE(run_within({{"true"}}, 60s).succeeded());
  EXPECT_THROW(run_within({{"sleep", "600"}}, 0s), EnvironmentError);
}

} // namespace
} // namespace sendcheck
