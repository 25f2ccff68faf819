// What identifies a defect, on runs that are written and not executed.
#include "fuzz/findings/record.h"
#include "fuzz/findings/signature.h"
#include "scenario/parser.h"
#include "support/errors.h"

#include <gtest/gtest.h>

namespace sendcheck::fuzz {
namespace {

using namespace scenario;

/// The model's run of `text` ('|' ends a line), in which the last message goes as `spoil` says.
Failure failure_of(std::string text, const std::function<void(Event&, const Names&, Run&)>& spoil) {
  std::ranges::replace(text, '|', '\n');
  const Scenario scenario = std::get<Scenario>(parse(text));
  const reference::Prediction prediction = reference::predict(scenario, {});
  Run run{prediction.trace};
  spoil(run.trace.end()[-2], scenario.names, run);
  return Failure::of(scenario, judge(scenario, {}, prediction, run), {});
}

Failure runs(const std::string& text, const std::string& imp) {
  return failure_of(text, [&](Event& event, const Names& names, Run&) {
    const auto found = std::ranges::find(names.imps, imp);
    event.kind = found == names.imps.end() ? Event::Kind::forwarded : Event::Kind::entered;
    event.imp = found == names.imps.end()
                    ? no_imp
                    : id_at<ImpId>(static_cast<std::size_t>(found - names.imps.begin()));
  });
}

Failure crashes(const std::string& text, const std::string& signal, const Place& place = {}) {
  return failure_of(text, [&](Event&, const Names&, Run& run) {
    run.trace.resize(run.trace.size() - 2);
    run = {.trace = run.trace, .ending = Symptom::crash, .cause = signal, .place = place};
  });
}

bool is_same_defect(const Failure& kept, const Failure& other, const CodeMap* code = nullptr) {
  const Form form = Form::of(kept, {});
  return form.is_resembled_by(other.departure, code) &&
         form.has_needs(needs_of(other.scenario, other.verdict, {}));
}

const std::string stale = "class A -m=f|class B : A|send B -m|replace A -m=g|send B -m";

TEST(Identity, SaysWhatWentWrongAndWhichChangeWasIgnored) {
  const Failure failure = runs(stale, "f");
  EXPECT_EQ(print(Record{failure.verdict.step, 0, {Form::of(failure, {})}}),
            "# record: fails-at-step=5\n# record: excuses=other-method in=send "
            "marks=ignores-rule-34,instance-side history=swizzle,afteruse,subclass "
            "needs=swizzle,afteruse,subclass\n");
  EXPECT_EQ(Signature::of(Form::of(failure, {})).text(), "wrong-swizzle-afteruse-subclass");
}

TEST(Identity, DependsOnNoName) {
  EXPECT_TRUE(is_same_defect(
      runs(stale, "f"),
      runs("class X -go=old|class Y : X|send Y -go|replace X -go=new|send Y -go", "old")));
}

TEST(Identity, ASkippedInitializeIsTheSameWhateverMessageCausedIt) {
  const auto skips_superclass = [](const std::string& message) {
    return failure_of("class A +initialize=f|class B : A +initialize=g|send B " + message,
                      [](Event&, const Names&, fuzz::Run& run) {
                        run.trace.erase(std::ranges::find_if(run.trace, &Event::is_entry));
                      });
  };
  for (const char* message : {"+m", "+initialize"}) {
    const Departure departure = skips_superclass(message).departure;
    EXPECT_EQ(departure.how, "skips-initialize") << message;
    EXPECT_EQ(departure.marks, Words{"of-superclass"}) << message;
  }
}

TEST(Identity, AnotherOutcomeOfTheSameScenarioIsAnotherDefect) {
  const Failure kept = runs(stale, "f");
  EXPECT_FALSE(is_same_defect(kept, runs(stale, "forward")));
  EXPECT_FALSE(is_same_defect(kept, crashes(stale, "SIGSEGV")));
  EXPECT_FALSE(is_same_defect(
      kept, failure_of(stale, [](Event& event, const Names&, fuzz::Run&) { event.self = {}; })));
}

TEST(Identity, NeedingLessOrMoreIsAnotherDefect) {
  const Failure kept = runs(stale, "f");
  EXPECT_FALSE(is_same_defect(kept, runs("class A -m=f|send A -m|replace A -m=g|send A -m", "f")));
  EXPECT_FALSE(is_same_defect(
      kept, runs("class A -m=f|class B : A|send B -m|constant B|replace A -m=g|send B -m", "f")));
}

TEST(Identity, ACrashHasItsSignalAndPlace) {
  struct Names final : CodeMap {
    Place place_of(std::span<const std::uintptr_t> /*frames*/) override { return {}; }
    [[nodiscard]] bool has_function(const std::string& name) const override {
      return name != "inlined";
    }
    std::string backtrace(std::span<const std::uintptr_t> /*frames*/,
                          bool /*from_runtime*/) override {
      return {};
    }
    std::string annotate(std::string_view output) override { return std::string(output); }
  } code;
  const std::string send = "class A -m=f|send A -m";
  const Failure kept = crashes(send, "SIGSEGV", {"inlined", "lookup"});
  EXPECT_TRUE(is_same_defect(kept, crashes(send, "SIGSEGV", {"lookup"}), &code));
  EXPECT_FALSE(is_same_defect(kept, crashes(send, "SIGABRT", {"lookup"}), &code));
  EXPECT_FALSE(is_same_defect(kept, crashes(send, "SIGSEGV", {"grow", "lookup"}), &code));
  EXPECT_FALSE(is_same_defect(kept, crashes("class A|send A -m", "SIGSEGV", {"lookup"}), &code));
}

TEST(Identity, ARecordIsReadAsItWasWrittenOrRefused) {
  const Record record{
      4,
      3,
      {Form::of(runs(stale, "f"), {}),
       Form::of(crashes("class A|class B|setclass A B|send A -m", "SIGBUS", {"f", "g"}), {})}};
  EXPECT_NE(print(record).find("setclass"), std::string::npos);
  EXPECT_EQ(read_record("entry", print(record)).value().forms, record.forms);
  EXPECT_THROW(read_record("entry", "# record: excuses=missed needs=novelty"), InputError);
}

} // namespace
} // namespace sendcheck::fuzz
