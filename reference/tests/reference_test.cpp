// The model against the rules, with no runtime involved. corpus/cases has one scenario per rule.
#include "reference/model/predict.h"
#include "reference/rules/explain.h"
#include "scenario/parser.h"
#include "scenario/printer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace sendcheck::reference {
namespace {

using namespace scenario;

Scenario read(std::string_view text) {
  return std::get<Scenario>(parse(text));
}

std::string first_undefined(std::string_view text) {
  const Scenario scenario = read(text);
  const Prediction prediction = predict(scenario, {});
  if (prediction.undefined.empty()) {
    return "defined";
  }
  const Undefined& first = prediction.undefined.front();
  return std::to_string(first.step->position.line) + ": " + first.cause;
}

TEST(MethodLists, AnIndexGivesWhatTheScanWould) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    MethodLists scanned(SIZE_MAX), indexed(random() % 40);
    while (scanned.all().size() < 12) {
      MethodList list{nullptr, std::vector<Definition>(random() % 9)};
      for (Definition& method : list.methods) {
        method.selector = id_at<SelectorId>(random() % 10);
      }
      scanned.add(list);
      indexed.add(list);
      for (std::size_t selector = 0; selector <= 10; ++selector) {
        const auto places = [&](const MethodLists& lists) {
          std::vector<std::pair<std::size_t, std::size_t>> all;
          EXPECT_FALSE(lists.search(id_at<SelectorId>(selector), [&](MethodLists::Place place) {
            all.emplace_back(place.list, place.position);
            return false;
          }));
          return all;
        };
        ASSERT_EQ(places(indexed), places(scanned));
      }
    }
  }
}

TEST(Model, RefusesWhatTheRulesLeaveUndefined) {
  const std::pair<const char*, const char*> cases[] = {
      {"class A\nclass A", "2: class 'A' is already defined"},
      {"class A : A", "1: class 'A' is not defined yet when this step runs"},
      {"class R\nclass A : R\nclass B : A\nreparent A : B",
       "4: superclass cycle: 'A' would inherit from itself"},
      {"class A\nclass B\nreparent A : B",
       "3: 'A' is a root class, which cannot be given a superclass"},
      {"class A\nsuper A -m", "2: 'A' is a root class, so it has no super"},
      {"allocate A\nallocate B : A", "2: 'A' must be registered before it is a superclass"},
      {"class A\nregister A", "2: 'A' is already registered"},
      {"allocate A\ndispose A\nsend A -m", "3: class 'A' has been disposed of"},
      {"allocate A\nregister A\nclass B : A\ndispose A\nsend B -m",
       "5: class 'B' depends on 'A', which has been disposed of"},
      {"imp f { dispose self }\nallocate A\nadd A -m=f\nsend A -m",
       "1: 'A' cannot be disposed of while an unfinished step is using it"},
      {"imp f { send B -m }\nclass A -m=f\nsend A -m\nclass B",
       "1: class 'B' is not defined yet when this step runs"},
      {"selectors 2000000\nselectors 1", "2: more than 2000000 selectors"},
      {"class A\nallocate B\nsetclass A B\ndispose B",
       "4: 'B' cannot be disposed of, since the object 'A' needs it"},
      {"imp f { setclass A B }\nclass A +initialize=f\nclass B\nsend A -m",
       "1: the instance of 'A' cannot change class while an unfinished step is using 'A'"},
      {"class R\nclass A : R\nsetclass A R\nsuper A -m",
       "4: the instance of 'A' has another class, so no method of 'A' could send to its super"},
      {"allocate A\ndispose A\nallocate A\nsend A -m", "defined"},
      {"class A\ndispose A\nsend A -m", "defined"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_EQ(first_undefined(text), message);
  }
}

TEST(Model, OnlyTheFirst64EntriesRunTheirBodies) {
  const Prediction prediction = predict(read("imp f { send A -m }\nclass A -m=f\nsend A -m"), {});
  EXPECT_EQ(std::count_if(prediction.trace.begin(), prediction.trace.end(),
                          [](const Event& event) { return event.is_entry(); }),
            65);
}

TEST(Model, MakeDefinedRemovesOnlyWhatHasNoMeaning) {
  Scenario scenario = read("imp x { send Y -m; flush self }\nclass X -m=x\nsend X -m\n"
                           "class Y : X\nreparent Y : Y\nsend Y -m");
  make_defined(scenario, {});
  EXPECT_EQ(print(scenario),
            "imp f { flush self }\nclass A -m=f\nsend A -m\nclass B : A\nsend B -m\n");
}

// Whether the model accepts a runtime that does or does not resolve in the scenario's last step.
bool accepts(MissMemory memory, const std::string& steps, bool resolves) {
  const Scenario scenario =
      read("class A -warm=f +resolveInstanceMethod:=r\nsend A -warm\nsend A -m\n" + steps);
  Trace observed = predict(scenario, {}).trace;
  const auto is_resolver_call = [](const Event& event) { return event.resolving != no_selector; };
  const Event call = *std::find_if(observed.begin(), observed.end(), is_resolver_call);
  if (is_resolver_call(observed.end()[-3])) {
    observed.erase(observed.end() - 3);
  }
  if (resolves) {
    observed.insert(observed.end() - 2, call);
  }
  return predict(scenario, {memory}, nullptr, observed).trace == observed;
}

TEST(Marks, ARepeatedMissMustNotResolve) {
  for (const MissMemory memory : {MissMemory::exact, MissMemory::lossy}) {
    EXPECT_TRUE(accepts(memory, "send A -m", false));
    EXPECT_FALSE(accepts(memory, "send A -m", true));
  }
  EXPECT_TRUE(accepts(MissMemory::unsure, "send A -m", true));
}

TEST(Marks, AMissAfterAFlushMustResolve) {
  for (const MissMemory memory : {MissMemory::exact, MissMemory::lossy, MissMemory::unsure}) {
    EXPECT_TRUE(accepts(memory, "flush A\nsend A -m", true));
    EXPECT_FALSE(accepts(memory, "flush A\nsend A -m", false));
  }
}

TEST(Marks, GrowthAndSwizzlingLeaveTheChoiceOpenOnlyForALossyCache) {
  for (const char* steps : {"send A -warm\nsend A -m", "replace A -warm=g\nsend A -m"}) {
    EXPECT_TRUE(accepts(MissMemory::lossy, steps, true));
    EXPECT_TRUE(accepts(MissMemory::lossy, steps, false));
    EXPECT_FALSE(accepts(MissMemory::exact, steps, true));
  }
}

TEST(Explain, ShowsTheWinnerAndWhatItShadows) {
  EXPECT_EQ(
      explain(read("class A -m=base\nclass B : A -n=x\ncategory A -m=one -m=two\nsend B -m"), {}),
      "  1  class A -m=base\n"
      "  2  class B : A -n=x\n"
      "  3  category A -m=one -m=two\n"
      "  4  send B -m\n"
      "       B, class at line 2            no m\n"
      "       up to A, category at line 3   WINS: one, written before two\n"
      "       up to A, class at line 1      shadowed: base\n"
      "       => -[B m] runs one\n");
}

TEST(Explain, ItsTextGrowsWithTheScenarioAndNotWithItsSquare) {
  const auto size_for = [](int count, const std::string& growth) {
    std::string text = "class C0 -m=f\n";
    for (int index = 1; index <= count; ++index) {
      const std::string last = 'C' + std::to_string(index - 1), next = 'C' + std::to_string(index);
      text += growth.empty() ? "class " + next + " : " + last + "\nsend " + next + " -m\n"
                             : growth + "\nsend C0 -m\n";
    }
    const std::string explained = explain(read(text), {});
    EXPECT_NE(explained.find("WINS: f", explained.rfind("send C")), std::string::npos);
    return explained.size();
  };
  for (const char* growth : {"", "category C0 -m=f", "category C0 -n=g"}) {
    EXPECT_LT(size_for(1000, growth), 5 * size_for(250, growth)) << growth;
  }
}

} // namespace
} // namespace sendcheck::reference
