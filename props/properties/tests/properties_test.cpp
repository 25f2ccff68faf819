#include "props/properties/trial.h"
#include "support/errors.h"

#include <gtest/gtest.h>

#include <csignal>
#include <unistd.h>

namespace sendcheck::props {
namespace {

TEST(Properties, HoldOnTheRuntime) {
  std::size_t reported = 0;
  const auto results =
      check_properties(RUNTIME_LIBRARY, 1, [&](const PropertyResult&) { ++reported; });
  EXPECT_EQ(results.size(), 8U);
  EXPECT_EQ(reported, results.size());
  for (const PropertyResult& result : results) {
    EXPECT_TRUE(result.passed) << result.name << ": " << result.counterexample;
    EXPECT_GE(result.cases, 500U) << result.name;
  }
}

TEST(Properties, RefuseAMissingLibrary) {
  EXPECT_THROW(check_properties(RUNTIME_LIBRARY ".absent", 1, {}), InputError);
}

// What is reported when the second case does `fault`.
std::string report_of(void (*fault)()) {
  const Property property = [&](Trial& trial, std::uint64_t) {
    trial.holds("harmless", [] { return Judgement(); });
    trial.holds("culprit", [&] {
      fault();
      return Judgement();
    });
  };
  const PropertyResult result = run_property("faulty", property, 0);
  EXPECT_FALSE(result.passed);
  return result.counterexample;
}

TEST(Trial, KeepsTheInputOfACrash) {
  EXPECT_EQ(report_of([] { std::raise(SIGSEGV); }), "crashes with SIGSEGV\nculprit\n");
}

TEST(Trial, DoesNotTakeAnEarlyExitForSuccess) {
  EXPECT_EQ(report_of([] { _exit(0); }), "crashes with exit code 0\nculprit\n");
}

TEST(Trial, EndsAnEndlessLoop) {
  const auto spin = [] {
    for (volatile bool forever = true; forever;) {
    }
  };
  EXPECT_EQ(report_of(spin), "hangs\nculprit\n");
}

TEST(Trial, EndsADeadlock) {
  EXPECT_EQ(report_of([] { pause(); }), "hangs\nculprit\n");
}

TEST(Trial, ShrinksOnlyToTheSameFailure) {
  const Property property = [](Trial& trial, std::uint64_t) {
    trial.holds("large", [] { return Violation{"wrong"}; });
    trial.holds("small", [] { return Violation{"wrong"}; });
    trial.holds("tiny", [] { return Violation{"another bug"}; });
  };
  EXPECT_EQ(run_property("faulty", property, 0).counterexample, "wrong\nsmall\n");
}

TEST(Trial, FailsAPropertyWithoutCases) {
  EXPECT_FALSE(run_property("vacuous", [](Trial&, std::uint64_t) {}, 0).passed);
}

} // namespace
} // namespace sendcheck::props
