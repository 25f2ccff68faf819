#include "fuzz/adapters/runtime_choice.h"
#include "fuzz/engine/isolation.h"
#include "fuzz/generate/mutator.h"
#include "runtime/asm/offsets.h"
#include "scenario/parser.h"
#include "support/child.h"
#include "support/library.h"

#include <gtest/gtest.h>

#include <cstring>
#include <malloc.h>
#include <sstream>

namespace sendcheck::fuzz {
namespace {

using namespace scenario;

Scenario read(std::string_view text) {
  return std::get<Scenario>(parse(text));
}

template <class T>
T field(const void* record, std::size_t offset) {
  T value;
  std::memcpy(&value, static_cast<const char*>(record) + offset, sizeof value);
  return value;
}

void run_generated(Adapter& adapter, std::uint64_t seed, int count) {
  Random random(seed);
  for (int index = 0; index < count; ++index) {
    const Scenario scenario = generate(random, adapter.profile());
    const Verdict verdict =
        check_in_process(scenario, reference::predict(scenario, adapter.profile()), adapter);
    ASSERT_FALSE(verdict.failed()) << describe(scenario, verdict);
  }
}

// Which selector lies in which bucket of A's cache, as the scenario ends.
std::string cache_layout(Adapter& adapter) {
  struct Inspector final : Recorder {
    explicit Inspector(Adapter& runtime) : adapter(runtime) {}
    void record(const Event& /*event*/) override {
      const void* cls = get_class("SC_A");
      const auto* table = field<const char*>(cls, CLASS_CACHE_TABLE);
      layout.clear();
      for (std::size_t at = 0; at <= field<std::size_t>(cls, CLASS_CACHE_MASK); at += BUCKET_SIZE) {
        auto* const selector = field<SelectorRef>(table, at + BUCKET_SELECTOR);
        layout += std::string(selector == nullptr ? "-" : adapter.name_of(selector)) + ' ';
      }
    }
    Adapter& adapter;
    void* (*get_class)(const char*) =
        Library::open(RuntimeChoice{}.builtin_library())["objc_getClass"];
    std::string layout;
  } inspector(adapter);
  execute(read("class A\nflush A\nselectors 11\nsend A -a\nselectors 63\nsend A -b\n"
               "selectors 63\nsend A -c\nsend A -d"),
          {}, adapter, inspector);
  return inspector.layout;
}

TEST(Determinism, CollisionsAreTheSameInANewProcessAndAfter10000Scenarios) {
  // a, b and c all belong in the last bucket, so two of them wrap around.
  const std::string expected = "c a d - - - - - - - - - - - - b ";
  const auto adapter = RuntimeChoice{}.open();
  EXPECT_EQ(cache_layout(*adapter), expected);
  run_generated(*adapter, 1, 10'000);
  EXPECT_EQ(cache_layout(*adapter), expected);
}

TEST(Determinism, ScenariosLeaveNoMemoryBehind) {
  const auto adapter = RuntimeChoice{}.open();
  run_generated(*adapter, 2, 1'000);
  const std::size_t before = mallinfo2().uordblks;
  run_generated(*adapter, 3, 5'000);
  // The allocator's per-thread cache counts as in use. A leak of 64 bytes a scenario exceeds this.
  EXPECT_LT(mallinfo2().uordblks, before + 5'000 * 64);
}

TEST(Judge, NamesEachKindOfDifference) {
  const Scenario scenario = read("class A +initialize=i +resolveInstanceMethod:=r\nclass B -x=g\n"
                                 "responds A -m\nreplace B -x=h");
  const reference::Prediction prediction = reference::predict(scenario, {});
  // The trace is: end, end, i, r, no, end, old g, end.
  const auto symptom = [&](auto spoil, Symptom ending = Symptom::none) {
    fuzz::Run run{prediction.trace, ending};
    spoil(run.trace);
    return name_of(judge(scenario, {}, prediction, run).symptom);
  };
  EXPECT_EQ(symptom([](Trace&) {}), "none");
  EXPECT_EQ(symptom([](Trace& trace) { trace[2].imp = ImpId{1}; }), "wrong-method");
  EXPECT_EQ(symptom([](Trace& trace) { trace[2].self.of = ClassId{1}; }), "wrong-initialize");
  EXPECT_EQ(symptom([](Trace& trace) { trace.erase(trace.begin() + 3); }), "wrong-resolver");
  EXPECT_EQ(symptom([](Trace& trace) { trace[4].kind = Event::Kind::yes; }), "wrong-answer");
  EXPECT_EQ(symptom([](Trace& trace) { trace[6].imp = no_imp; }), "wrong-return");
  EXPECT_EQ(symptom([](Trace& trace) { trace.resize(3); }, Symptom::hang), "hang");
  EXPECT_EQ(symptom([](Trace& trace) { trace.resize(2); }), "crash");
  EXPECT_EQ(symptom([](Trace&) {}, Symptom::crash), "crash");
}

} // namespace
} // namespace sendcheck::fuzz
