// Placement against this compiler, and TypedCall against functions that spoil one thing each.
#include "fuzz/calls/typed_call.h"
#include "scenario/shape_text.h"

#include <gtest/gtest.h>

#include <cstring>

namespace sendcheck::fuzz {
namespace {

using namespace scenario;

struct Pair {
  std::int64_t a, b;
};
struct Point {
  double a, b;
};
struct Mixed {
  std::int64_t a;
  double b;
};
struct Floats {
  float a, b, c;
};
struct Big {
  std::array<std::int64_t, 5> a;
};
using Vector = int __attribute__((vector_size(16)));

CallShape shape_of(std::string_view text) {
  Scanner in(text, 1);
  CallShape shape = read_shape(in);
  EXPECT_FALSE(in.error()) << text;
  return shape;
}

template <class Result, class... Arguments>
Result pass_on(void* self, void* selector, Arguments... arguments) {
  // The garbage that a compiled function leaves in other registers is what shows a wrong slot.
  static constexpr auto take = &sendcheck_take_registers;
  return reinterpret_cast<Result (*)(void*, void*, Arguments...)>(take)(self, selector,
                                                                        arguments...);
}

TypedCall* call = nullptr;
TypedCall::Damage seen;
void (*spoil)(Registers&) = nullptr;

// Between the two ends stands compiled code, which copies only what the convention passes.
TypedCall::Damage damage_through(const Placement& placement, const void* function) {
  TypedCall own(placement, 1);
  call = &own;
  sendcheck_on_entry = [](Registers& registers, std::uint32_t) {
    if (spoil != nullptr) {
      spoil(registers);
    }
    seen = call->damage_to_arguments(registers);
    call->give_result(registers);
  };
  own.make(function, nullptr, nullptr);
  call = nullptr;
  return seen ? seen : own.damage_to_result();
}

template <class Result, class... Arguments>
void expect_placed(std::string_view text) {
  const Placement placement(shape_of(text));
  std::size_t bytes = 0;
  for (const Slot& slot : placement.arguments) {
    bytes += slot.bytes;
  }
  EXPECT_EQ(bytes, ((std::is_same_v<Arguments, long double> ? 10 : sizeof(Arguments)) + ...))
      << text;
  const auto damage =
      damage_through(placement, reinterpret_cast<void*>(pass_on<Result, Arguments...>));
  EXPECT_FALSE(damage) << text << ": " << name_of(damage->area) << ' ' << damage->argument;
}

TEST(Placement, IsTheCompilers) {
  using Word = std::uint64_t;
  expect_placed<Pair, char, short, int, Pair, Word, Word, char>(
      "pair (int8 int16 int32 pair word word int8)");
  expect_placed<Mixed, Mixed, Floats, Point, Point, Point, float, double>(
      "mixed (mixed floats point point point float double)");
  expect_placed<long double, Big, long double, Word, Vector>(
      "longdouble (big longdouble word vector128)");
  expect_placed<Floats, Point, Point, Point, Point, float, Vector, Mixed>(
      "floats (point point point point float vector128 mixed)");
  expect_placed<Point, Word, Word, Word, Word, Mixed, double>(
      "point (word word word word mixed double)");
}

TEST(TypedCall, NamesTheArgumentThatIsSpoilt) {
  const Placement placement(shape_of("big (word word word word ... double)"));
  const auto damage_by = [&](void (*how)(Registers&)) {
    spoil = how;
    const auto damage =
        damage_through(placement, reinterpret_cast<void*>(sendcheck_take_registers));
    spoil = nullptr;
    return damage ? std::string(name_of(damage->area)) + ' ' + std::to_string(damage->argument)
                  : "";
  };
  EXPECT_EQ(damage_by(nullptr), "");
  EXPECT_EQ(damage_by([](Registers& all) { all.integers[0] ^= 8; }), "integer-register 0");
  EXPECT_EQ(damage_by([](Registers& all) { all.integers[5] ^= 1ULL << 63; }), "integer-register 3");
  EXPECT_EQ(damage_by([](Registers& all) { all.stack[7] = {}; }), "stack 4");
  EXPECT_EQ(damage_by([](Registers& all) { all.vectors[0][7] = {}; }), "vector-register 5");
  EXPECT_EQ(damage_by([](Registers& all) { all.integers[8] = 0; }), "vector-count 0");
  EXPECT_EQ(damage_by([](Registers& all) { all.vectors[0][8] = {}; }), "") << "no part of a double";
}

[[gnu::naked]] void spoil_callee_saved() {
  asm("xor %r14d, %r14d; ret");
}

TEST(TypedCall, SeesAResultThatNeverCameAndALostRegister) {
  seen = {};
  void (*const nothing)() = [] {};
  EXPECT_EQ(
      damage_through(Placement(shape_of("double ()")), reinterpret_cast<void*>(nothing))->area,
      Area::vector);
  EXPECT_EQ(
      damage_through(Placement(shape_of("void ()")), reinterpret_cast<void*>(spoil_callee_saved))
          ->area,
      Area::preserved);
}

} // namespace
} // namespace sendcheck::fuzz
