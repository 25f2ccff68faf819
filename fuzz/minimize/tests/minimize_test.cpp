#include "fuzz/minimize/minimizer.h"

#include "fuzz/minimize/history.h"
#include "scenario/parser.h"
#include "scenario/parts.h"
#include "scenario/printer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

namespace sendcheck::fuzz {
namespace {

using namespace scenario;

const reference::Profile profile;

Scenario parsed(const std::string& text) {
  return std::get<Scenario>(parse(text));
}

Verdict judge_run(const Scenario& scenario, const Run& run) {
  return judge(scenario, profile, reference::predict(scenario, profile), run);
}

/// A runtime that behaves as the model does on a doctored copy of each scenario.
Check behaving_as(void (*doctor)(Scenario&)) {
  return [=](const Scenario& scenario) {
    Scenario doctored = scenario;
    doctor(doctored);
    return judge_run(scenario, {reference::predict(doctored, profile).trace});
  };
}

/// A runtime that stops in the first top-level step during which `is_fatal` holds.
Verdict stopping(const Scenario& scenario, Symptom ending, const std::string& cause,
                 const std::function<bool(const shrink::Performed&)>& is_fatal) {
  const auto history = shrink::history_of(scenario, profile);
  const auto fatal = std::ranges::find_if(history, is_fatal);
  if (fatal == history.end()) {
    return {};
  }
  Scenario prefix = scenario;
  while (prefix.steps.size() > fatal->top_level) {
    prefix.steps.pop_back();
  }
  return judge_run(scenario, {reference::predict(prefix, profile).trace, ending, cause});
}

const Check last_duplicate_wins = behaving_as([](Scenario& scenario) {
  for_each_step(scenario, [](Step& step) {
    if (auto* list = list_of(step.action)) {
      std::ranges::reverse(*list);
    }
  });
});

const Check category_ignored_once_messaged = behaving_as([](Scenario& scenario) {
  std::set<ClassId> messaged;
  for (const auto& performed : shrink::history_of(scenario, profile)) {
    const ClassId target = target_of(performed.action);
    if (is<Send>(performed.action)) {
      messaged.insert(target);
    } else if (is<LoadCategory>(performed.action) && messaged.contains(target)) {
      list_of(const_cast<Step*>(performed.step)->action)->clear();
    }
  }
});

/// A class keeps running what it ran before, if `replace` has since changed that in a superclass.
class StaleSubclassCaches : public reference::Observer {
public:
  Trace trace;

  void step_started(const Step&, const Action& action) override {
    is_replacing_ = is<Replace>(action);
  }
  void searched(reference::Node& start, SelectorId selector, reference::Found found,
                reference::Purpose purpose) override {
    if (purpose == reference::Purpose::send && found) {
      runs_ = cached_.try_emplace({&start, selector}, found.imp()).first->second;
    }
  }
  void changed(reference::Node& node, SelectorId selector) override {
    const bool is_missed = is_replacing_ && selector != no_selector;
    std::erase_if(cached_, [&](const auto& entry) {
      const reference::Node& start = *entry.first.first;
      return start.owner == node.owner || (!is_missed && distance_up(start, &node));
    });
  }
  void recorded(const Event& event) override {
    trace.push_back(event);
    if (event.kind == Event::Kind::entered && !is_hook(event.selector)) {
      trace.back().imp = runs_;
    }
  }

private:
  std::map<std::pair<reference::Node*, SelectorId>, ImpId> cached_;
  ImpId runs_ = no_imp;
  bool is_replacing_ = false;
};

Verdict replace_misses_messaged_subclass(const Scenario& scenario) {
  StaleSubclassCaches runtime;
  reference::predict(scenario, profile, &runtime);
  return judge_run(scenario, {runtime.trace});
}

Verdict crashes_at_depth_five(const Scenario& scenario) {
  std::map<ClassId, int> depths;
  return stopping(scenario, Symptom::crash, "SIGSEGV", [&](const shrink::Performed& performed) {
    const ClassId target = target_of(performed.action);
    if (defined_by(performed.action) != no_class) {
      depths[target] = depths[*superclass_of(performed.action)] + 1;
    }
    return is<Send>(performed.action) && depths[target] >= 5;
  });
}

Verdict hangs_on_nested_send(const Scenario& scenario) {
  return stopping(scenario, Symptom::hang, "", [](const shrink::Performed& performed) {
    return performed.nesting > 0 && is<Send>(performed.action);
  });
}

/// Crashes when a class is sent two selectors whose addresses are equal modulo 8.
Verdict crashes_on_collision(const Scenario& scenario) {
  std::map<SelectorId, std::size_t> addresses;
  std::map<std::pair<ClassId, std::size_t>, SelectorId> slots;
  std::size_t padding = 0;
  return stopping(scenario, Symptom::crash, "SIGBUS", [&](const shrink::Performed& performed) {
    if (const auto* pad = std::get_if<PadSelectors>(&performed.action)) {
      padding += pad->count;
    }
    for_each_part(performed.action, [&](SelectorId selector) {
      addresses.try_emplace(selector, addresses.size() + padding);
    });
    const auto* send = std::get_if<Send>(&performed.action);
    if (send == nullptr) {
      return false;
    }
    const SelectorId sent = send->method.selector;
    return slots.try_emplace({send->target, addresses[sent] % 8}, sent).first->second != sent;
  });
}

/// Minimizes, and checks what holds of every result.
Minimized minimized(const Scenario& failing, const Check& check) {
  const Verdict verdict = check(failing);
  EXPECT_TRUE(verdict.failed());
  std::set<std::string> executed;
  const Minimized result = minimize(failing, verdict, profile, [&](const Scenario& candidate) {
    EXPECT_TRUE(executed.insert(print(candidate)).second);
    EXPECT_TRUE(reference::predict(candidate, profile).undefined.empty());
    return check(candidate);
  });
  EXPECT_EQ(result.executions, executed.size());
  const Verdict again = check(result.scenario);
  EXPECT_TRUE(again.same_failure(verdict));
  EXPECT_EQ(again.step, result.verdict.step);
  EXPECT_TRUE(again.expected == result.verdict.expected);
  const Scenario reread = parsed(print(result.scenario));
  EXPECT_EQ(print(minimize(reread, check(reread), profile, check).scenario), print(reread));
  return result;
}

/// One line, with single spaces and `;` after each step.
std::string line_of(const Scenario& scenario) {
  std::string line;
  for (const char letter : print(scenario)) {
    if (letter == '\n') {
      line += "; ";
    } else if (letter != ' ' || !line.ends_with(' ')) {
      line += letter;
    }
  }
  return line.substr(0, line.size() - 2);
}

std::string minimal(std::string text, const Check& check) {
  std::ranges::replace(text, '|', '\n');
  return line_of(minimized(parsed(text), check).scenario);
}

Scenario random_scenario(std::mt19937& random) {
  const auto pick = [&](std::size_t count) { return random() % count; };
  std::size_t classes = 1;
  const auto name = [&] { return id_at<ClassId>(pick(classes)); };
  const auto method = [&] {
    return Method{pick(3) == 0 ? Side::meta : Side::instance,
                  id_at<SelectorId>(fixed_selector_count + pick(3))};
  };
  const auto entry = [&] { return Entry{method(), id_at<ImpId>(pick(12))}; };
  Scenario scenario;
  scenario.steps.push_back({LoadClass{name()}});
  while (scenario.steps.size() < 50) {
    const std::vector<Action> choices{
        LoadClass{id_at<ClassId>(classes), name(), {entry(), entry(), entry()}},
        LoadCategory{name(), {entry(), entry()}},
        Add{name(), entry()},
        Replace{name(), entry()},
        Set{name(), entry()},
        Exchange{name(), method(), name(), method()},
        Responds{name(), method()},
        Send{name(), method()},
        Send{name(), method(), static_cast<Route>(pick(5))},
    };
    scenario.steps.push_back({choices[pick(choices.size())]});
    classes += defined_by(scenario.steps.back().action) != no_class;
  }
  reference::make_defined(scenario, profile);
  return scenario;
}

const std::string duplicate_text = "class A -m=f -m=g; send A -m => f";
const std::string category_text = "class A; send A -m; category A -m=f; send A -m => f";
const std::string replace_text =
    "class A -m=f; class B : A; send B -m; replace A -m=g; send B -m => g";

TEST(Minimize, NormalizesRouteSideAndNames) {
  EXPECT_EQ(minimal("allocate Root|register Root|category Root +x=a +y=b +x=c +x=d|"
                    "class Leaf : Root|selectors 40|rawsuper Leaf +x|send Leaf -y",
                    last_duplicate_wins),
            duplicate_text);
}

TEST(Minimize, TakesAwayImagesObjectsAndSignaturesThatDoNotMatter) {
  EXPECT_EQ(
      minimal(
          "signature -x big (int8 ... pair)|block a|image|class Q : P|class P -x=a -x=b|endimage|"
          "tagged t : Q|object o : Q|associate o -k t|send t -x",
          last_duplicate_wins),
      duplicate_text);
}

TEST(Minimize, KeepsTheArgumentsThatAFaultNeeds) {
  const Check loses_second_vector = [](const Scenario& scenario) {
    bool has_two = false;
    return stopping(scenario, Symptom::crash, "SIGFPE", [&](const shrink::Performed& performed) {
      if (const auto* declare = std::get_if<Declare>(&performed.action)) {
        has_two = std::ranges::count_if(declare->shape.arguments, [](Type type) {
                    return type == Type::real || type == Type::vector128;
                  }) >= 2;
      }
      return has_two && is<Send>(performed.action);
    });
  };
  EXPECT_EQ(minimal("class P|signature -x big (word vector128 pair ... int32 double big)|send P -x",
                    loses_second_vector),
            "class A; signature -m word (double double); send A -m => forward");
}

TEST(Minimize, SplicesClassesOutOfAChain) {
  EXPECT_EQ(minimal("class P +x=a|class Q : P|class R : Q -y=b|class S : R|call S +x|"
                    "replace P +x=c|responds Q -y|lookup S +x",
                    replace_misses_messaged_subclass),
            replace_text);
}

TEST(Minimize, KeepsAChainAsDeepAsTheFaultNeeds) {
  std::string text = "class C0|";
  for (int depth = 1; depth != 40; ++depth) {
    text += "class C" + std::to_string(depth) + " : C" + std::to_string(depth - 1) + " -x=a|";
  }
  EXPECT_EQ(minimal(text + "send C39 +x", crashes_at_depth_five),
            "class A; class B : A; class C : B; class D : C; class E : D; send E -m => forward");
}

TEST(Minimize, InlinesBodies) {
  EXPECT_EQ(minimal("imp give { category self -$sel=given }|"
                    "class P +resolveInstanceMethod:=give|send P -x",
                    category_ignored_once_messaged),
            category_text);
  EXPECT_EQ(minimal("imp inner { send self -x }|imp start { send self +y }|"
                    "class P +initialize=start +y=inner -x=a -x=b|send P -z",
                    last_duplicate_wins),
            duplicate_text);
}

TEST(Minimize, KeepsABodyThatAHangNeeds) {
  const Minimized result =
      minimized(parsed("imp a { flush self; send self -y }\nclass P\nclass Q : P +x=a\nsend Q +x"),
                hangs_on_nested_send);
  EXPECT_EQ(result.verdict.symptom, Symptom::hang);
  EXPECT_EQ(count_steps(result.scenario), 4U);
  EXPECT_EQ(result.scenario.bodies.size(), 1U);
}

TEST(Minimize, DoesNotSlipToAnotherFault) {
  // Dropping or merging the root on the way would give a shorter scenario that crashes.
  const Check both = [](const Scenario& scenario) {
    const bool has_one_class = scenario.names.classes.size() == 1;
    return has_one_class ? Verdict{Symptom::crash, "SIGSEGV"} : last_duplicate_wins(scenario);
  };
  const Minimized result = minimized(parsed("class P\nclass Q : P -x=a -x=b\nsend Q -x"), both);
  EXPECT_EQ(result.verdict.symptom, Symptom::wrong_method);
  EXPECT_EQ(result.scenario.steps.size(), 3U);
}

TEST(Minimize, ShowsTheReceiverWhenInitializeIsWrong) {
  const Minimized result = minimized(
      parsed("class P +initialize=a\nclass Q : P\nsend Q -x"), [](const Scenario& scenario) {
        fuzz::Run run{reference::predict(scenario, profile).trace};
        std::erase_if(run.trace,
                      [](const Event& event) { return event.selector == initialize_selector; });
        return judge_run(scenario, run);
      });
  EXPECT_EQ(line_of(result.scenario), "class A +initialize=f; send A -m => f(A) forward(A)");
}

TEST(Minimize, KeepsAFailureThatDependsOnNames) {
  const Check only_for_pet = [](const Scenario& scenario) {
    return scenario.names.classes.front() == "Pet" ? last_duplicate_wins(scenario) : Verdict{};
  };
  EXPECT_EQ(minimal("class Pet -x=a -x=b|flush Pet|send Pet -x", only_for_pet),
            "class Pet -x=a -x=b; flush Pet; send Pet -x => a");
}

TEST(Minimize, KeepsACollisionWithoutTheStepsThatMadeIt) {
  const std::string expected = "class A; send A -m; selectors 7; send A -n => forward";
  std::string text = "class P|send P -first|";
  for (int filler = 0; filler != 7; ++filler) {
    text += "responds P -s" + std::to_string(filler) + '|';
  }
  EXPECT_EQ(minimal(text + "send P -last", crashes_on_collision), expected);
  EXPECT_EQ(minimal("class P|send P -x|selectors 100|selectors 27|send P -y", crashes_on_collision),
            expected);
}

TEST(Minimize, RandomCasesOfOneFaultMeetInOneText) {
  const std::pair<Check, std::string> faults[] = {{last_duplicate_wins, duplicate_text},
                                                  {category_ignored_once_messaged, category_text},
                                                  {replace_misses_messaged_subclass, replace_text}};
  std::mt19937 random(1);
  for (const auto& [check, text] : faults) {
    constexpr std::size_t cases = 30;
    std::size_t executions = 0;
    for (std::size_t found = 0; found != cases;) {
      const Scenario scenario = random_scenario(random);
      if (check(scenario).symptom == Symptom::wrong_method) {
        const Minimized result = minimized(scenario, check);
        EXPECT_EQ(line_of(result.scenario), text);
        executions += result.executions;
        ++found;
      }
    }
    EXPECT_LE(executions / cases, 200U);
  }
}

TEST(Minimize, ShrinksThreeThousandStepsInFewExecutions) {
  for (const bool is_chain : {false, true}) {
    std::string text = "class C0 -x=old\n";
    for (int index = 1; index != 1500; ++index) {
      const std::string name = 'C' + std::to_string(index);
      const std::string method = index == 900 ? " -x" : " -s" + std::to_string(index % 50);
      text += "class " + name + " : C" + std::to_string(is_chain ? index - 1 : 0) + " -s1=a\n";
      text += "send " + name + method + (index == 1200 ? "\nreplace C0 -x=new\n" : "\n");
    }
    const Minimized result =
        minimized(parsed(text + "send C900 -x"), replace_misses_messaged_subclass);
    EXPECT_EQ(line_of(result.scenario), replace_text);
    EXPECT_LE(result.executions, 200U);
  }
}

} // namespace
} // namespace sendcheck::fuzz
