// The properties of props/, on seeded inputs. Without RapidCheck a failure is not shrunk.

#include "fuzz/generate/random.h"
#include "props/properties/cache_invariants.h"
#include "props/properties/method_lists.h"
#include "props/properties/round_trip.h"
#include "props/properties/steps.h"
#include "scenario/printer.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace sendcheck::props {
namespace {

constexpr int cases = 200;

testing::AssertionResult holds(const Judgement& violation) {
  return violation ? testing::AssertionFailure() << violation->claim << '\n'
                                                 << violation->detail
                   : testing::AssertionSuccess();
}

class Properties : public testing::Test {
protected:
  template <class Make>
  auto up_to(std::size_t most, Make make) {
    std::vector<decltype(make())> items(random.below(most + 1));
    std::ranges::generate(items, make);
    return items;
  }

  fuzz::Random random{1};
  Library library = Library::open(RUNTIME_LIBRARY);
  RuntimeApi runtime{library};
};

TEST_F(Properties, Search) {
  // Keys gather where a signed or 32-bit comparison goes wrong.
  constexpr std::uint64_t landmarks[] = {0, (1ULL << 31) - 8, (1ULL << 32) - 8, (1ULL << 63) - 8,
                                         UINT64_MAX - 15};
  for (int count = 0; count < cases; ++count) {
    KeyRuns runs = up_to(40, [&] {
      const std::uint64_t landmark = landmarks[random.below(std::size(landmarks))];
      return KeyRun{random.one_in(2) ? landmark + random.below(16) : random.next(),
                    random.one_in(4) ? random.between(2, 20) : 1};
    });
    std::ranges::sort(runs, {}, &KeyRun::key);
    for (const auto property : {finds_first_occurrence, misses_absent_keys, reads_in_bounds}) {
      ASSERT_TRUE(holds(property(runtime, runs))) << describe(runs);
    }
  }
}

TEST_F(Properties, SortStability) {
  for (int count = 0; count < cases; ++count) {
    const std::size_t distinct = std::size_t{2} << random.below(7);
    const WrittenList list{up_to(300, [&] { return random.below(distinct); }),
                           static_cast<RootClass::Placement>(random.one_in(2))};
    ASSERT_TRUE(holds(sorts_stably(runtime, list))) << describe(list);
  }
}

TEST_F(Properties, CacheInvariants) {
  CacheCoverage met;
  for (int count = 0; count < cases; ++count) {
    const CacheSteps steps = up_to(100, [&]() -> CacheStep {
      if (random.one_in(16)) {
        return {};
      }
      // Selectors a power of two apart share a home in small tables.
      const std::size_t stride = std::size_t{1} << random.below(6);
      return (stride * random.below(32) + cache_selector_count - 5) % cache_selector_count;
    });
    ASSERT_TRUE(holds(keeps_cache_invariants(runtime, steps, met))) << describe(steps);
  }
  EXPECT_TRUE(met.collision);
  EXPECT_TRUE(met.wrap_around);
  EXPECT_TRUE(met.growth_with_entries);
  EXPECT_TRUE(met.refill_after_flush);
}

// Worth repeating on arm64, where `char` is unsigned.
TEST_F(Properties, PrintedAndRestyledTextReadsBack) {
  constexpr Vocabulary vocabulary{.classes = 3, .selectors = 4, .imps = 3};
  const Choose choose = [&](std::size_t bound) { return random.below(bound); };
  for (int count = 0; count < cases; ++count) {
    scenario::Scenario written;
    written.names = choose_names(choose, vocabulary);
    written.steps = up_to(20, [&] {
      scenario::Step step{choose_action(choose, vocabulary)};
      if (random.one_in(3)) {
        step.expected = choose_outcome(choose, vocabulary);
      }
      return step;
    });
    written = as_written(std::move(written));
    const std::string printed = print(written);
    for (const std::string& text :
         {printed, restyle(printed, up_to(60, [&] { return random.below(60); }))}) {
      ASSERT_TRUE(holds(reads_as(text, written))) << text;
    }
  }
}

} // namespace
} // namespace sendcheck::props
