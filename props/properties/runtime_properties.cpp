// Generators for the runtime's data structures.
#include "props/properties/catalog.h"

#include "props/properties/cache_invariants.h"
#include "props/properties/for_all.h"

#include <algorithm>
#include <array>

namespace sendcheck::props {
namespace {

// Keys gather where a signed or 32-bit comparison goes wrong, and also take any 64-bit value.
std::uint64_t choose_key() {
  constexpr std::uint64_t one = 1;
  constexpr std::array<std::uint64_t, 5> landmarks{0, (one << 31) - 8, (one << 32) - 8,
                                                   (one << 63) - 8, UINT64_MAX - 15};
  if (choose(2) == 0) {
    const std::uint64_t landmark = landmarks[choose(landmarks.size())];
    return landmark + choose(16);
  }
  return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
}

rc::Gen<KeyRuns> sorted_lists() {
  const auto run = rc::gen::exec([] {
    constexpr std::array<std::size_t, 8> longest{1, 1, 1, 1, 3, 3, 20, 300};
    return KeyRun{choose_key(), 1 + choose(longest[choose(longest.size())])};
  });
  return rc::gen::map(rc::gen::container<KeyRuns>(run), [](KeyRuns runs) {
    std::ranges::sort(runs, {}, &KeyRun::key);
    return runs;
  });
}

rc::Gen<WrittenList> written_lists() {
  return rc::gen::exec([] {
    const std::size_t distinct = std::size_t{2} << choose(7);
    return WrittenList{*rc::gen::container<std::vector<std::size_t>>(below(distinct)),
                       static_cast<RootClass::Placement>(choose(2) == 1)};
  });
}

rc::Gen<CacheSteps> cache_histories() {
  const auto step = rc::gen::exec([]() -> CacheStep {
    if (choose(16) == 15) {
      return {};
    }
    // Selectors a power of two apart share a home in small tables.
    const std::size_t stride = std::size_t{1} << choose(6);
    return (stride * choose(32) + cache_selector_count - 5) % cache_selector_count;
  });
  return rc::gen::container<CacheSteps>(step);
}

} // namespace

Property search_property(const RuntimeApi& runtime, SearchCheck check) {
  return [&runtime, check](Trial& trial, std::uint64_t seed) {
    for_all(trial, seed, {1000, 40}, sorted_lists(), [&](const KeyRuns& runs) {
      return trial.holds(describe(runs), [&] { return check(runtime, runs); });
    });
  };
}

Property sort_property(const RuntimeApi& runtime) {
  return [&runtime](Trial& trial, std::uint64_t seed) {
    std::size_t longest = 0;
    for_all(trial, seed, {1000, 300}, written_lists(), [&](const WrittenList& list) {
      longest = std::max(longest, list.selectors.size());
      return trial.holds(describe(list), [&] { return sorts_stably(runtime, list); });
    });
    // Library sorts use insertion, which is stable, on short lists.
    trial.require(longest > 64, "no list had more than 64 entries");
  };
}

Property cache_property(const RuntimeApi& runtime) {
  return [&runtime](Trial& trial, std::uint64_t seed) {
    CacheCoverage met;
    for_all(trial, seed, {500, 150}, cache_histories(), [&](const CacheSteps& steps) {
      return trial.holds(describe(steps),
                         [&] { return keeps_cache_invariants(runtime, steps, met); });
    });
    trial.require(met.collision, "no two selectors collided");
    trial.require(met.wrap_around, "no probe wrapped around");
    trial.require(met.growth_with_entries, "no table grew while it held entries");
    trial.require(met.refill_after_flush, "no selector was sent again after a flush");
  };
}

} // namespace sendcheck::props
