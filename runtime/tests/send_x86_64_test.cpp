// What only x86-64 has: single-stepping, to see which instructions a send runs, and x87 results.

#include "fixture.h"

#define NEAR_SEND "near_send"
#include "runtime/image/near_send.h"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <string>
#include <vector>

extern "C" void near_send();

namespace {

std::array<std::uintptr_t, 1024> stepped;
std::atomic<std::size_t> steps;

void record_step(int /*signal*/, siginfo_t* /*info*/, void* context) {
  constexpr greg_t trap_flag = 0x100;
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto pc = static_cast<std::uintptr_t>(registers[REG_RIP]);
  stepped[steps++] = pc;
  const bool done = pc == reinterpret_cast<std::uintptr_t>(returns<1>) || steps == stepped.size();
  registers[REG_EFL] = done ? registers[REG_EFL] & ~trap_flag : registers[REG_EFL] | trap_flag;
}

// Single-steps a send of a method that is returns<1>, and gives the address of each instruction
// from the entry point up to the method, or as many as fit.
std::vector<std::uintptr_t> trace(IMP entry, void* first_argument, SEL selector) {
  struct sigaction action{};
  struct sigaction previous{};
  action.sa_sigaction = record_step;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, &previous);
  steps = 0;
  __asm__ volatile("int3" ::: "memory");
  const long result = reinterpret_cast<long (*)(void*, SEL)>(entry)(first_argument, selector);
  sigaction(SIGTRAP, &previous, nullptr);
  EXPECT_EQ(result, 1);
  const auto last = stepped.begin() + static_cast<std::ptrdiff_t>(steps - 1);
  return {std::find(stepped.begin(), last, reinterpret_cast<std::uintptr_t>(entry)), last};
}

// The assembly file starts with objc_msgSend, and its probes end before _objc_msgForward.
bool in_fast_path(std::uintptr_t pc) {
  return pc >= reinterpret_cast<std::uintptr_t>(objc_msgSend) &&
         pc < reinterpret_cast<std::uintptr_t>(_objc_msgForward);
}

// The miss and forwarding paths follow _objc_msgForward, and are shorter than this.
bool beyond_assembly(std::uintptr_t pc) {
  return !in_fast_path(pc) && pc - reinterpret_cast<std::uintptr_t>(_objc_msgForward) > 4096;
}

TEST_F(Runtime, WarmSendNeverEntersCxxAndColdSendDoes) {
  Class base = allocate("Base");
  Class derived = allocate("Derived", base);
  class_addMethod(base, sel("m"), imp(returns<1>), "");
  objc_object object{derived};
  objc_super from_base{&object, base};
  objc_super above_derived{&object, derived};
  const struct {
    IMP entry;
    void* first_argument;
    std::size_t instructions;
  } sends[] = {{objc_msgSend, &object, 12},
               {objc_msgSendSuper, &from_base, 10},
               {objc_msgSendSuper2, &above_derived, 11}};

  for (const auto& [entry, first_argument, instructions] : sends) {
    _objc_flush_caches(nullptr);
    EXPECT_TRUE(std::ranges::any_of(trace(entry, first_argument, sel("m")), beyond_assembly));
    const auto warm = trace(entry, first_argument, sel("m"));
    EXPECT_TRUE(std::ranges::all_of(warm, in_fast_path));
    EXPECT_EQ(warm.size(), instructions);
  }
}

TEST_F(Runtime, WarmSendThatCollidesAndWrapsStaysInAssembly) {
  // Selectors are consecutive, and these two both start at the last of four buckets.
  std::vector<SEL> colliding;
  for (int index = 0; colliding.size() < 2; ++index) {
    SEL selector = sel(std::to_string(index).c_str());
    if (reinterpret_cast<std::uintptr_t>(selector) / 16 % 4 == 3) {
      colliding.push_back(selector);
    }
  }
  objc_object object{allocate("Root")};
  for (SEL selector : colliding) {
    class_addMethod(object.isa, selector, imp(returns<1>), "");
  }
  for (SEL selector : colliding) {
    send(&object, selector);
  }
  const auto warm = trace(objc_msgSend, &object, colliding[1]);
  EXPECT_TRUE(std::ranges::all_of(warm, in_fast_path));
  EXPECT_GT(warm.size(), 12U);
}

// So what is proved of the library's first probe holds for an image's.
TEST_F(Runtime, ImagesSendIsTheLibrarysUpToItsBranches) {
  constexpr std::size_t length = 38;
  const auto* library = reinterpret_cast<const std::uint8_t*>(objc_msgSend);
  const auto* image = reinterpret_cast<const std::uint8_t*>(near_send);
  std::vector<std::uint8_t> expected(library, library + length);
  for (const std::size_t displacement : {11U, 30U}) {
    expected[displacement] = static_cast<std::uint8_t>(length - displacement - 1);
  }
  expected.insert(expected.end(), {0xff, 0x25}); // Both go to a jump through a pointer.
  ASSERT_EQ(std::vector(image, image + length + 2), expected);
  std::int32_t distance = 0;
  std::memcpy(&distance, image + length + 2, sizeof distance);
  EXPECT_EQ(*reinterpret_cast<const IMP*>(image + length + 6 + distance), objc_msgSend);
}

__extension__ using Complex = _Complex long double;

long double one_and_a_half(id /*self*/, SEL /*selector*/) {
  return 1.5L;
}

Complex three_and_four(id /*self*/, SEL /*selector*/) {
  return __builtin_complex(3.0L, 4.0L);
}

TEST_F(Runtime, X87ResultsArriveAndAreZeroForNil) {
  objc_object object{allocate("Root")};
  SEL real = sel("real");
  SEL complex = sel("complex");
  class_addMethod(object.isa, real, imp(one_and_a_half), "");
  class_addMethod(object.isa, complex, imp(three_and_four), "");
  // The x87 stack has eight registers, so a value left behind each time turns results into NaN.
  for (int round = 0; round < 10; ++round) {
    for (id receiver : {&object, id{}}) {
      for (IMP entry : {objc_msgSend_fpret, objc_msgLookup_fpret(receiver, real)}) {
        EXPECT_EQ(reinterpret_cast<decltype(&one_and_a_half)>(entry)(receiver, real),
                  receiver ? 1.5L : 0);
      }
      for (IMP entry : {objc_msgSend_fp2ret, objc_msgLookup_fp2ret(receiver, complex)}) {
        const Complex result =
            reinterpret_cast<decltype(&three_and_four)>(entry)(receiver, complex);
        EXPECT_EQ(__real__ result, receiver ? 3 : 0);
        EXPECT_EQ(__imag__ result, receiver ? 4 : 0);
      }
    }
  }
}

TEST_F(Runtime, StretLookupOfAMissGivesTheStretForwarder) {
  objc_object object{allocate("Root")};
  EXPECT_EQ(objc_msgLookup_stret(&object, sel("m")), _objc_msgForward_stret);
  EXPECT_EQ(objc_msgLookup(&object, sel("m")), _objc_msgForward);
}

} // namespace
