// What the model expects where `=>` cannot say it, and when objects, images and calls have no
// meaning.
#include "reference/model/predict.h"
#include "scenario/parser.h"
#include "scenario/printer.h"

#include <gtest/gtest.h>

namespace sendcheck::reference {
namespace {

using namespace scenario;

/// The last step's events, or why a step is undefined.
std::string last_step(std::string_view text, const Profile& profile = {}) {
  const auto scenario = std::get<Scenario>(parse(text));
  const Prediction prediction = predict(scenario, profile);
  if (!prediction.undefined.empty()) {
    return prediction.undefined.front().cause;
  }
  Events rest = Events(prediction.trace)
                    .subspan(events_in_steps(prediction.trace, scenario.steps.size() - 1));
  std::string words;
  for (const Event& event : take_step(rest)) {
    words += (words.empty() ? "" : "; ") + describe(scenario.names, event);
  }
  return words;
}

TEST(Reports, AreThoseOfTheRules) {
  const std::pair<const char*, const char*> cases[] = {
      {"class R\nclass A : R -m=f +n=g\nsignature -m int8 ()\ncategory A -m=h\nmethods A",
       "the method is -[A m] with IMP h, and has the types of signature 1; the method is -[A m] "
       "with IMP f; the method is +[A n] with IMP g"},
      {"class A -m=f\nclass B : A\nmethod B +m", "the method is +[B m] with IMP f"},
      {"allocate A\nfind A", "the class of that name is nil"},
      {"class A\nallocate B\nallocate C\nregister C\nclasses",
       "the class list has A; the class list has C"},
      {"class A\nclass B\nobject x : A\nsetclass x B\nclassof x", "the object's class is B"},
      {"class A\nobject x : A\nassociate A -k x\nassociated A -k", "the associated object is x"},
      {"class A\nobject x : A\nassociate x -k x\ndissociate x\nassociated x -k",
       "the associated object is nil"},
      {"class A\ncounted A\nclass B : A\nalloc B", "the new object's class is B"},
      {"imp f { throw; send A -n }\nclass A -m=f\nsend A -m",
       "-[A m] runs f; the exception is caught"},
      {"class A -retain=f -release=g\nobject x : A\nobject y : A\nobject z : A\nown x -k y\n"
       "own x -k z",
       "-[z retain] runs f; -[y release] runs g"},
      {"class A -retain=f -release=g\nobject x : A\nobject y : A\nown x -k y\nown x -l y\n"
       "destroy x",
       "-[y release] runs g; -[y release] runs g"},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(last_step(text), expected) << text;
  }
  EXPECT_TRUE(last_step("class A\nclass B : A\nlinks B")
                  .ends_with("the superclass is A; the metaclass's superclass is A's metaclass; "
                             "the metaclass's class is A's metaclass"));
}

TEST(Reports, WhatCIsSilentOnIsRefused) {
  const std::pair<const char*, const char*> cases[] = {
      {"signature -m double ()\nclass A -m=f -n=f\nsend A -m\nsend A -n",
       "two different signatures"},
      {"signature +initialize void ()", "its signature is fixed"},
      {"block f\nclass A -m=f -n=f\nsend A -n", "it can serve only 'm'"},
      {"class A -m=f\nblock f", "'f' is in use already"},
      {"image\nclass A\nsend A -m\nendimage", "may stand between"},
      {"image\nclass A : B\nclass B : A\nendimage", "is not defined yet"},
      {"endimage", "no 'image' is open"},
      {"imp f { throw }\nclass A +load=f", "an exception cannot leave"},
      {"class A\nobject x : A\ndestroy x\nsend x -m", "'x' has been destroyed"},
      {"class A\ndestroy A", "'A' is a class"},
      {"class A\nobject x : A\nclass B : x", "'x' is an object"},
      {"class A\ntagged x : A\nsetclass x A", "is a tagged pointer"},
      {"allocate A\nregister A\nobject x : A\ndispose A", "the object 'x' needs it"},
      {"class A\ncounted A\nobject x : A\nrelease x\nrelease x", "has lost its last reference"},
      {"imp f { destroy x }\nclass A +initialize=f\nobject x : A\nsend x -m",
       "in the runtime's hands"},
      {"class A\ninvoke A -m", "has kept anything"},
      {"class A\nobject x : A\nthread 1: send A -m", "with threads cannot have 'object'"},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_NE(last_step(text).find(expected), std::string::npos) << text << '\n' << last_step(text);
  }
}

TEST(Reports, AFreeOrderOfLoadsStillHasSuperclassesFirst) {
  const auto scenario = std::get<Scenario>(
      parse("image\nclass A +load=a\nclass B : A +load=b\nclass C +load=c\nendimage"));
  const Profile free{.differences = {{"load-order-is-free", "test"}}};
  const Trace strict = predict(scenario, {}).trace;
  const auto is_allowed = [&](std::array<std::size_t, 3> order) {
    Trace observed = strict;
    for (std::size_t index = 0; index < order.size(); ++index) {
      observed[4 + index] = strict[4 + order[index]];
    }
    return predict(scenario, free, nullptr, observed).trace == observed;
  };
  EXPECT_TRUE(is_allowed({2, 0, 1}));
  EXPECT_FALSE(is_allowed({1, 0, 2}));
  EXPECT_FALSE(is_allowed({0, 1, 1}));
}

TEST(Reports, TypesSelectAMethodOnlyWhereARuntimeSaysSo) {
  const char* text = "signature -m int64 ()\nclass A -m=f\nsignature -m object ()\nclass B : A "
                     "-m=g\nsignature -m int64 ()\nsend B -m";
  EXPECT_EQ(last_step(text), "-[B m] runs g");
  EXPECT_EQ(last_step(text, {.differences = {{"types-select-methods", "test"}}}), "-[B m] runs f");
}

} // namespace
} // namespace sendcheck::reference
