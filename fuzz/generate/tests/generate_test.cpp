#include "fuzz/generate/feature_space.h"
#include "fuzz/generate/motifs.h"
#include "fuzz/generate/mutator.h"
#include "reference/model/predict.h"
#include "scenario/canonical.h"
#include "scenario/parser.h"
#include "scenario/parts.h"
#include "scenario/printer.h"

#include <gtest/gtest.h>

#include <set>

namespace sendcheck::fuzz {
namespace {

using namespace scenario;
using Counters = std::vector<std::uint8_t>;

const reference::Profile profile;

const std::vector<StepKind> change_kinds = [] {
  std::vector<StepKind> kinds;
  while (kinds.size() < family::changes) {
    kinds.push_back(static_cast<StepKind>(kinds.size()));
  }
  return kinds;
}();

const std::vector<Scenario>& sample() {
  static const std::vector<Scenario> scenarios = [] {
    Random random(1);
    std::vector<Scenario> made(4000);
    std::ranges::generate(made, [&] { return generate(random, profile); });
    return made;
  }();
  return scenarios;
}

Scenario parsed(std::string_view text) {
  return std::get<Scenario>(parse(text));
}

struct Observed {
  Counters counters = Counters(feature_count);
  Reach reach;

  Observed& run(const Scenario& scenario) {
    Reach one;
    reference::predict(scenario, profile, observe_features(counters, one).get());
    reach.merge(one);
    return *this;
  }

  template <class FamilyType, class... Coordinates>
  [[nodiscard]] bool has(const FamilyType& family, Coordinates... coordinates) const {
    Counters wanted(feature_count);
    family.mark(wanted, coordinates...);
    return counters[static_cast<std::size_t>(std::ranges::find(wanted, 1) - wanted.begin())] != 0;
  }
};

const Observed& observed_sample() {
  static const Observed observed = [] {
    Observed all;
    for (const Scenario& scenario : sample()) {
      all.run(scenario);
    }
    return all;
  }();
  return observed;
}

void expect_well_formed(const Scenario& scenario) {
  const std::string text = print(scenario);
  EXPECT_TRUE(reference::predict(scenario, profile).undefined.empty()) << text;
  auto again = parse(text);
  ASSERT_TRUE(std::holds_alternative<Scenario>(again)) << text;
  rename_canonically(std::get<Scenario>(again));
  EXPECT_TRUE(std::get<Scenario>(again) == scenario) << text;
}

template <class Kind, class Predicate>
bool any_step(Predicate holds) {
  bool found = false;
  for (const Scenario& scenario : sample()) {
    for_each_step(scenario, [&](const Step& step) {
      const auto* kind = std::get_if<Kind>(&step.action);
      found = found || (kind != nullptr && holds(*kind, scenario));
    });
    if (found) {
      break;
    }
  }
  return found;
}

TEST(Mutator, ResultsAreDefinedAndSurvivePrinting) {
  Random random(2);
  for (std::size_t index = 0; index < 300; ++index) {
    Scenario scenario = sample()[index];
    expect_well_formed(scenario);
    for (int round = 0; round < 8; ++round) {
      mutate(scenario, random, profile);
      expect_well_formed(scenario);
    }
    expect_well_formed(cross_over(scenario, random.pick(sample()), random, profile));
  }
  expect_well_formed(cross_over({}, {}, random, profile));
}

TEST(Mutator, SameSeedGivesSameScenario) {
  const auto run = [](std::uint64_t seed) {
    Random random(seed);
    Scenario scenario;
    for (int round = 0; round < 20; ++round) {
      mutate(scenario, random, profile);
    }
    return print(scenario);
  };
  EXPECT_EQ(run(3), run(3));
  EXPECT_NE(run(3), run(4));
}

TEST(Mutator, PrintWithinRespectsItsLimit) {
  for (std::size_t index = 0; index < 100; ++index) {
    Scenario scenario = sample()[index];
    const std::string whole = print(scenario);
    EXPECT_EQ(print_within(scenario, whole.size(), profile), whole);
    for (const std::size_t limit : {std::size_t{0}, whole.size() / 3, whole.size() - 1}) {
      Scenario shortened = scenario;
      const std::string text = print_within(shortened, limit, profile);
      EXPECT_EQ(text, print(shortened));
      EXPECT_LE(text.size(), limit);
      EXPECT_TRUE(reference::predict(parsed(text), profile).undefined.empty()) << text;
    }
  }
}

TEST(Generator, DropsFewStepsAndStaysSmall) {
  Random random(5);
  std::size_t drafted = 0;
  std::size_t kept = 0;
  std::vector<std::size_t> sizes;
  while (sizes.size() < 500) {
    Scenario scenario = draft(random, StepWeights(random, profile));
    drafted += count_steps(scenario);
    reference::make_defined(scenario, profile);
    kept += count_steps(scenario);
    sizes.push_back(scenario.steps.size());
  }
  EXPECT_GT(kept * 100, drafted * 97);
  std::ranges::sort(sizes);
  EXPECT_GE(sizes[sizes.size() / 10], 10U);
  EXPECT_LE(sizes[sizes.size() * 3 / 4], 60U);
}

TEST(Generator, RunsEveryKindOfStepAtTheTopAndInBodies) {
  const Observed& seen = observed_sample();
  for (std::size_t kind = 0; kind < step_kind_count; ++kind) {
    const Facts& facts = step_table.rows[kind];
    EXPECT_EQ(seen.has(family::step, kind, Context::top_level, 0), !facts.needs_body)
        << facts.keyword;
    // Steps without a weight stand only at the top, and a body would make an object twice.
    const bool fits_bodies = facts.weight != 0 && facts.classes[0] != Role::fresh_object;
    const bool is_basic = kind <= index_of("return"_step);
    const auto is_run_in = [&](Context context) {
      return seen.has(family::step, kind, context, 1);
    };
    EXPECT_EQ(is_run_in(Context::load) ||
                  (!is_basic && std::ranges::any_of(std::array{Context::method, Context::initialize,
                                                               Context::resolver},
                                                    is_run_in)),
              fits_bodies)
        << facts.keyword;
  }
  for (const StepKind kind : change_kinds) {
    for (const Context context : {Context::initialize, Context::resolver}) {
      EXPECT_TRUE(seen.has(family::step, kind, context, 1)) << index_of(kind);
    }
  }
  EXPECT_TRUE(any_step<Return>([](const Return& step, auto&) { return !step.result; }));
  EXPECT_TRUE(any_step<Send>([](const Send& step, auto&) { return step.target == no_class; }));
  EXPECT_TRUE(any_step<Add>([](const Add& step, auto&) {
    return step.target == self_class && step.entry.method.selector == current_selector;
  }));
}

TEST(Generator, ReachesLargeShapes) {
  const Observed& seen = observed_sample();
  EXPECT_GT(seen.reach.deepest_lookup, 128U);
  EXPECT_GT(seen.reach.longest_duplicate_run, 64U);
  EXPECT_GT(seen.reach.most_selectors_cached, 200U);
  EXPECT_TRUE(seen.has(family::lists_searched, bucket(33), bucket(33)));
  EXPECT_TRUE(seen.has(family::change_width, "category"_step, bucket(33)));
  for (std::size_t quarter = 0; quarter < family::quarters; ++quarter) {
    EXPECT_TRUE(seen.has(family::position, bucket(65), quarter, bucket(1))) << quarter;
  }
}

TEST(Generator, MakesAnswersStaleByEveryChangeAtEveryNearDistance) {
  const Observed& seen = observed_sample();
  for (const StepKind kind : change_kinds) {
    const auto is_reached = [&](std::size_t side, std::size_t distance) {
      return std::ranges::any_of(std::array{0, 1, 2, 3, 4}, [&](int transition) {
        return seen.has(family::stale, kind, side, transition, distance);
      });
    };
    for (std::size_t distance = 0; distance <= bucket(8); ++distance) {
      EXPECT_TRUE(is_reached(0, distance) && is_reached(1, distance))
          << index_of(kind) << " at " << distance;
    }
    // A change to a root's instance side, seen from a class. Roots are never reparented.
    EXPECT_EQ(is_reached(2, bucket(2)) || is_reached(2, bucket(3)), kind != "reparent"_step)
        << index_of(kind);
  }
  EXPECT_GT(seen.reach.resolver_due, 1000U);
  EXPECT_GT(seen.reach.resolver_remembered, 1000U);
}

TEST(Generator, ReusesNamesAndImpsAndMovesClassesBetweenRoots) {
  std::size_t reused_names = 0;
  std::size_t reused_imps = 0;
  std::size_t changed_roots = 0;
  for (const Scenario& scenario : std::span(sample()).first(500)) {
    Sketch sketch;
    std::set<ClassId> names;
    std::set<ImpId> imps;
    for (const Step& step : scenario.steps) {
      const ClassId defined = defined_by(step.action);
      reused_names += defined != no_class && !names.insert(defined).second;
      for (const Entry& entry : entries_of(step.action)) {
        reused_imps += !imps.insert(entry.imp).second;
      }
      if (const auto* move = std::get_if<Reparent>(&step.action)) {
        changed_roots += sketch.chain(move->target).back() != sketch.chain(move->superclass).back();
      }
      if (sketch.allows(step.action)) {
        sketch.apply(step.action);
      }
    }
  }
  EXPECT_GT(reused_names, 20U);
  EXPECT_GT(reused_imps, 20U);
  EXPECT_GT(changed_roots, 20U);
}

TEST(Generator, SpacesSelectorsSoThatTheyCollide) {
  Random random(6);
  const StepWeights weights(random, profile);
  Scenario scenario;
  Writer out(scenario, 0, random, weights);
  write_collisions(out);
  std::size_t slot = 0;
  std::vector<std::size_t> buckets;
  for (const Step& step : scenario.steps) {
    if (const auto* pad = std::get_if<PadSelectors>(&step.action)) {
      slot += pad->count;
    } else if (const auto* order = std::get_if<OrderSelectors>(&step.action)) {
      buckets.push_back(slot % 4);
      slot += order->selectors.size();
    }
  }
  ASSERT_GE(buckets.size(), 2U);
  EXPECT_EQ(std::set(buckets.begin(), buckets.end()).size(), 1U);
}

TEST(Features, MeasureWhatTheModelDid) {
  Observed seen;
  seen.run(parsed(R"(imp init { add self -n=h }
                     class A -m=f -m=g -m=f
                     class B : A +initialize=init
                     class C : B
                     send C -m
                     send C -p
                     send C -p
                     category B -m=g
                     send C -m)"));
  EXPECT_EQ(seen.reach.sends, 4U);
  EXPECT_EQ(seen.reach.resolver_due, 1U);
  EXPECT_EQ(seen.reach.resolver_remembered, 1U);
  EXPECT_EQ(seen.reach.changes_in_initialize, 2U);
  EXPECT_EQ(seen.reach.longest_duplicate_run, 3U);
  EXPECT_EQ(seen.reach.most_selectors_cached, 2U);
  constexpr int moved = 2;
  EXPECT_TRUE(seen.has(family::stale, "category"_step, Side::instance, moved, bucket(1)));
  EXPECT_FALSE(seen.has(family::stale, "category"_step, Side::instance, moved, bucket(2)));
}

std::set<unsigned> rules_of(std::string_view text) {
  const auto counts = Observed().run(parsed(text)).reach.rules;
  std::set<unsigned> rules;
  for (const reference::Rule& rule : reference::rules) {
    if (counts[rule.number] != 0) {
      rules.insert(rule.number);
    }
  }
  return rules;
}

TEST(Rules, CountOnlyWhenTheyDecideSomething) {
  using Rules = std::set<unsigned>;
  EXPECT_EQ(rules_of("class A -m=f -m=g\ncategory A -m=h\nflush A"), Rules{});
  EXPECT_EQ(rules_of("class A -m=f -m=g\nsend A -m"), (Rules{5, 10, 15, 17}));
  EXPECT_EQ(rules_of("class A -m=f\ncategory A -m=g\nsend A +m"), (Rules{1, 2, 3, 4, 10, 15, 17}));
  EXPECT_EQ(rules_of("class A\nsend A -m\nadd A +resolveInstanceMethod:=f\nsend A -m"),
            (Rules{10, 15, 17, 25, 27, 31, 40, 44, 45}));
}

TEST(Rules, TheGeneratorExercisesExactlyThoseInReach) {
  for (const reference::Rule& rule : reference::rules) {
    EXPECT_EQ(observed_sample().reach.rules[rule.number] != 0, rule.out_of_reach.empty())
        << rule.number;
  }
}

TEST(Features, NumberAFewThousand) {
  const auto reached = std::ranges::count(observed_sample().counters, 1);
  EXPECT_GT(reached, 1000);
  EXPECT_LT(reached, 5000);
}

} // namespace
} // namespace sendcheck::fuzz
