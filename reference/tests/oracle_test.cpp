// The thread oracle on written histories, with no runtime and no threads.
#include "reference/model/predict.h"
#include "reference/threads/oracle.h"
#include "scenario/parser.h"
#include "scenario/parts.h"
#include "scenario/threads.h"

#include <gtest/gtest.h>

#include <sstream>

namespace sendcheck::reference {
namespace {

using namespace scenario;
using Kind = Event::Kind;

template <class Id>
Id id_of(const std::vector<std::string>& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? Id{0xffffffff}
                              : id_at<Id>(static_cast<std::size_t>(found - names.begin()));
}

/// `history` has a word for each event, in order of time. It starts with the number of a step,
/// counted from 0 at the first block, and goes on with "[" or "]" as that step begins or ends,
/// ":IMP" for the step's own message, "(IMP:CLASS" and ")" around a +initialize, "=ANSWER", or "!"
/// if its thread is stuck. Returns the oracle's word for what is wrong.
std::string judged(const std::string& text, const std::string& history) {
  const Scenario scenario = std::get<Scenario>(parse(text));
  const Names& names = scenario.names;
  const std::size_t first = first_block(scenario);
  std::vector<Trace> steps(scenario.steps.size() - first);
  std::istringstream words(history);
  std::uint32_t time = 0;
  for (std::string word; words >> word;) {
    const auto index = static_cast<std::size_t>(word[0] - '0');
    const Action& action = scenario.steps[first + index].action;
    const auto record = [&](Event event) {
      event.time = ++time;
      steps[index].push_back(event);
    };
    const std::string rest = word.substr(2), name = rest.substr(0, rest.find(':'));
    const auto imp = id_of<ImpId>(names.imps, name);
    const auto named = id_of<ClassId>(names.classes, rest.substr(rest.find(':') + 1));
    if (word[1] == ':') {
      record({imp == no_imp ? Kind::forwarded : Kind::entered,
              {Receiver::Kind::instance, target_of(action)},
              std::get<Send>(action).method.selector,
              no_selector,
              imp});
      record({Kind::returned});
    } else if (word[1] == '(') {
      record({Kind::entered,
              {Receiver::Kind::class_object, named},
              initialize_selector,
              no_selector,
              imp});
    } else if (word[1] == '=') {
      record(name == "yes" || name == "no" ? Event{name == "yes" ? Kind::yes : Kind::no}
             : named != no_class ? Event{Kind::old_class, {Receiver::Kind::class_object, named}}
                                 : Event{.kind = Kind::old_imp, .imp = imp});
    } else {
      record({word[1] == '['   ? Kind::began
              : word[1] == ']' ? Kind::ended
              : word[1] == ')' ? Kind::returned
                               : Kind::stuck});
    }
  }
  Trace trace = predict(first_steps(scenario, first), {}).trace;
  for (const Trace& step : steps) {
    trace.insert(trace.end(), step.begin(), step.end());
    trace.push_back({Kind::end_of_step});
  }
  const std::optional<Breach> breach = find_breach(scenario, {}, trace);
  return breach ? std::string(breach->how) : "lawful";
}

TEST(Oracle, ASendMayRunAnyMethodThatWasRightWhileItRan) {
  const std::string text =
      "class A -m=f -n=h\nsend A -m\nthread 1: send A -m\nthread 2: replace A -m=g";
  EXPECT_EQ(judged(text, "0[ 1[ 1=f 1] 0:f 0]"), "lawful");
  EXPECT_EQ(judged(text, "0[ 1[ 1=f 1] 0:g 0]"), "lawful");
  EXPECT_EQ(judged(text, "1[ 1=f 1] 0[ 0:f 0]"), "other-method");
  EXPECT_EQ(judged(text, "0[ 0:g 0] 1[ 1=f 1]"), "other-method");
  EXPECT_EQ(judged(text, "0[ 1[ 1=f 1] 0:h 0]"), "other-method");
  EXPECT_EQ(judged(text, "0[ 1[ 1=f 1] 0:forward 0]"), "missed");
  EXPECT_EQ(judged(text, "0[ 1[ 1=f 1] 0]"), "no-call");
}

TEST(Oracle, ChangesHaveOneOrderThatLaterStepsSee) {
  const std::string text =
      "class A\nsend A -m\nthread 1: add A -m=f\nthread 2: add A -m=g\nsend A -m";
  EXPECT_EQ(judged(text, "0[ 1[ 0=yes 1=no 0] 1] 2[ 2:f 2]"), "lawful");
  EXPECT_EQ(judged(text, "0[ 1[ 0=no 1=yes 0] 1] 2[ 2:g 2]"), "lawful");
  EXPECT_EQ(judged(text, "0[ 1[ 0=yes 1=no 0] 1] 2[ 2:g 2]"), "other-method");
  EXPECT_EQ(judged(text, "0[ 1[ 0=yes 1=yes 0] 1] 2[ 2:f 2]"), "phantom");
  EXPECT_EQ(judged(text, "0[ 0=no 0] 1[ 1=yes 1] 2[ 2:g 2]"), "missed");
}

TEST(Oracle, InitializeRunsOnceAndEndsBeforeAnotherThreadsMessage) {
  const std::string text = "class A +initialize=i -m=f\nthread 1: send A -m\nthread 2: send A -m";
  EXPECT_EQ(judged(text, "0[ 1[ 0(i:A 0) 1:f 0:f 0] 1]"), "lawful");
  EXPECT_EQ(judged(text, "0[ 1[ 0(i:A 1:f 0) 0:f 0] 1]"), "overtakes-initialize");
  EXPECT_EQ(judged(text, "0[ 1[ 1:f 0(i:A 0) 0:f 0] 1]"), "skips-initialize");
  EXPECT_EQ(judged(text, "0[ 1[ 0(i:A 0) 1(i:A 1) 0:f 1:f 0] 1]"), "initializes-twice");
  EXPECT_EQ(judged(text, "0[ 1[ 0(i:A 0) 0:f 0] 1!"), "deadlock");
}

TEST(Oracle, ASendFollowsTheLinksOfSomeMoment) {
  const std::string classes = "class A -m=f\nclass B -m=g\nclass C : A\nsend C -m\nsend B -m\n";
  for (const std::string change : {"reparent C : B", "setclass C B"}) {
    const std::string text = classes + "thread 1: send C -m\nthread 2: " + change;
    const std::string old = change[0] == 'r' ? "A" : "C";
    EXPECT_EQ(judged(text, "0[ 1[ 1=" + old + " 1] 0:f 0]"), "lawful");
    EXPECT_EQ(judged(text, "0[ 1[ 1=" + old + " 1] 0:g 0]"), "lawful");
    EXPECT_EQ(judged(text, "1[ 1=" + old + " 1] 0[ 0:f 0]"), "other-method");
    EXPECT_EQ(judged(text, "0[ 1[ 1=B 1] 0:f 0]"), "other-method");
  }
}

} // namespace
} // namespace sendcheck::reference
