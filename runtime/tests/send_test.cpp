// The assembly: which instructions a send runs, and what survives the miss path.

#include "fixture.h"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdarg>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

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

// The one miss path follows _objc_msgForward, and is far shorter than this.
bool beyond_assembly(std::uintptr_t pc) {
  return !in_fast_path(pc) && pc - reinterpret_cast<std::uintptr_t>(_objc_msgForward) > 2048;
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
  } sends[] = {{objc_msgSend, &object, 10},
               {objc_msgSendSuper, &from_base, 9},
               {objc_msgSendSuper2, &above_derived, 10}};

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
  EXPECT_GT(warm.size(), 10U);
}

TEST_F(Runtime, SendToNilReturnsZeroInEveryResultRegister) {
  struct Integers {
    long rax, rdx;
  };
  struct Doubles {
    double xmm0, xmm1;
  };
  const auto integers = send<Integers>(nullptr, sel("m"), 7L);
  const auto doubles = send<Doubles>(nullptr, sel("m"), 1.5, 2.5);
  EXPECT_EQ(integers.rax | integers.rdx, 0);
  EXPECT_EQ(doubles.xmm0, 0);
  EXPECT_EQ(doubles.xmm1, 0);
  EXPECT_EQ(
      reinterpret_cast<long (*)(id, SEL)>(objc_msgLookup(nullptr, sel("m")))(nullptr, nullptr), 0);
}

void trash_registers(id /*self*/, SEL /*selector*/) {
  __asm__ volatile(".irp r, rax, rcx, rdx, rsi, rdi, r8, r9\n mov $-1, %%\\r\n .endr\n"
                   ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n pcmpeqd %%xmm\\n, %%xmm\\n\n .endr" ::
                       : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "xmm0", "xmm1", "xmm2",
                         "xmm3", "xmm4", "xmm5", "xmm6", "xmm7");
}

// Reads its arguments as decimal digits: five integers, then nine doubles.
long digits(id /*self*/, SEL selector, ...) {
  std::va_list arguments;
  va_start(arguments, selector);
  long number = 0;
  for (int index = 0; index < 14; ++index) {
    number = number * 10 +
             (index < 5 ? va_arg(arguments, long) : static_cast<long>(va_arg(arguments, double)));
  }
  va_end(arguments);
  return number;
}

TEST_F(Runtime, MissPathKeepsRegisterAndStackArguments) {
  objc_object object{allocate("Root")};
  set_class_method(object.isa, "initialize", trash_registers);
  class_addMethod(object.isa, sel("m"), imp(digits), "");
  const auto variadic_send = reinterpret_cast<long (*)(id, SEL, ...)>(objc_msgSend);
  EXPECT_EQ(
      variadic_send(&object, sel("m"), 1L, 2L, 3L, 4L, 5L, 1., 2., 3., 4., 5., 6., 7., 8., 9.),
      12345123456789);
}

using Ymm = long __attribute__((vector_size(32)));
using Zmm = long __attribute__((vector_size(64)));

__attribute__((target("avx"))) void fill_ymm0(id /*self*/, SEL /*selector*/) {
  __asm__ volatile("vcmptrueps %%ymm0, %%ymm0, %%ymm0" ::: "xmm0");
}

__attribute__((target("avx"))) long top_of_ymm(id /*self*/, SEL /*selector*/, Ymm vector) {
  return vector[3];
}

__attribute__((target("avx512f"))) long top_of_zmm(id /*self*/, SEL /*selector*/, Zmm vector) {
  return vector[7];
}

__attribute__((target("avx"))) long send_ymm(id object, SEL selector, long top) {
  return reinterpret_cast<decltype(&top_of_ymm)>(objc_msgSend)(object, selector, Ymm{1, 2, 0, top});
}

__attribute__((target("avx512f"))) long send_zmm(id object, SEL selector, long top) {
  return reinterpret_cast<decltype(&top_of_zmm)>(objc_msgSend)(object, selector,
                                                               Zmm{1, 2, 0, 0, 0, 0, 0, top});
}

TEST_F(Runtime, MissPathKeepsWholeVectorArguments) {
  if (!__builtin_cpu_supports("avx")) {
    GTEST_SKIP() << "this CPU has no AVX";
  }
  Class root = allocate("Root");
  set_class_method(root, "initialize", fill_ymm0);
  class_addMethod(root, sel("ymm"), imp(top_of_ymm), "");
  class_addMethod(root, sel("zmm"), imp(top_of_zmm), "");
  for (const long top : {0L, 42L}) {
    objc_object first{allocate(("Y" + std::to_string(top)).c_str(), root)};
    EXPECT_EQ(send_ymm(&first, sel("ymm"), top), top);
    if (__builtin_cpu_supports("avx512f")) {
      objc_object second{allocate(("Z" + std::to_string(top)).c_str(), root)};
      EXPECT_EQ(send_zmm(&second, sel("zmm"), top), top);
    }
  }
}

std::atomic<int> calls;

void throws(id /*self*/, SEL /*selector*/) {
  ++calls;
  throw std::runtime_error("from a method");
}

TEST_F(Runtime, InitializeThatThrowsUnwindsAndCountsAsFinished) {
  Class base = allocate("Base");
  objc_object object{allocate("Derived", base)};
  set_class_method(base, "initialize", throws);
  class_addMethod(base, sel("m"), imp(returns<1>), "");
  calls = 0;
  EXPECT_THROW(send(&object, sel("m")), std::runtime_error);
  EXPECT_EQ(calls, 1);
  // The subclass had not started, so the method that it inherits runs for it now.
  EXPECT_THROW(send(&object, sel("m")), std::runtime_error);
  std::thread([&] { EXPECT_EQ(send(&object, sel("m")), 1); }).join();
  EXPECT_EQ(calls, 2);
}

TEST_F(Runtime, ResolverThatThrowsUnwindsAndStoresNothing) {
  objc_object object{allocate("Root")};
  set_class_method(object.isa, "resolveInstanceMethod:", throws);
  EXPECT_THROW(send(&object, sel("m")), std::runtime_error);
  EXPECT_THROW(objc_msgLookup(&object, sel("m")), std::runtime_error);
}

template <class Body>
void race(Body body) {
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread(body);
  }
}

std::atomic<int> arrived;

// Messages a subclass, which must stay closed to other threads too (rule 19).
void slow_initialize(Class /*self*/, SEL /*selector*/) {
  send(objc_getClass("Derived"), sel("finished"));
  for (int spare_turns = 100; arrived < 4 || --spare_turns > 0;) {
    std::this_thread::yield();
  }
  ++calls;
}

long finished_initializers(id /*self*/, SEL /*selector*/) {
  return calls;
}

TEST_F(Runtime, OtherThreadsWaitForInitialize) {
  Class base = allocate("Base");
  Class derived = allocate("Derived", base);
  set_class_method(base, "initialize", slow_initialize);
  set_class_method(derived, "initialize", returns<0>);
  set_class_method(base, "finished", finished_initializers);
  calls = arrived = 0;
  race([&] {
    ++arrived;
    EXPECT_EQ(send(derived, sel("finished")), 1);
  });
}

TEST_F(Runtime, SendsStayRightWhileCachesGrowAndFlush) {
  Class root = allocate("Root");
  std::vector<SEL> selectors;
  for (std::size_t index = 0; index < 300; ++index) {
    selectors.push_back(sel(std::to_string(index).c_str()));
    class_addMethod(root, selectors.back(), index % 3 == 0 ? imp(returns<1>) : imp(returns<2>), "");
  }
  std::vector<objc_object> objects;
  objects.reserve(100);
  for (int index = 0; index < 100; ++index) {
    objects.push_back({allocate(std::to_string(index).c_str(), root)});
  }
  std::atomic<int> wrong = 0;
  race([&] {
    for (objc_object& object : objects) {
      for (std::size_t index = 0; index < selectors.size(); ++index) {
        wrong += send(&object, selectors[index]) != (index % 3 == 0 ? 1 : 2);
        wrong += send(&object, selectors[0]) != 1;
      }
      _objc_flush_caches(root);
    }
  });
  EXPECT_EQ(wrong, 0);
}

} // namespace
