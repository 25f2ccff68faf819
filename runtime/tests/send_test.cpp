// Sends as compiled C makes them: results, exceptions and threads.

#include "fixture.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdarg>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

TEST_F(Runtime, WarmSendsReadOnlyTheCache) {
  objc_object object{allocate("Root")};
  // Every eighth of these, so that probes collide.
  std::vector<SEL> selectors;
  for (int index = 0; index < 200; ++index) {
    SEL selector = sel(std::to_string(index).c_str());
    if (index % 8 == 0) {
      selectors.push_back(selector);
      class_addMethod(object.isa, selector, imp(returns<1>), "");
    }
  }
  const auto send_all = [&] {
    return std::ranges::count_if(selectors, [&](SEL each) { return send(&object, each) == 1; });
  };
  send_all();
  // The slow path cannot run without this word.
  auto& description = reinterpret_cast<sendcheck_class*>(object.isa)->description;
  const auto kept = std::exchange(description, nullptr);
  EXPECT_EQ(send_all(), std::ssize(selectors));
  description = kept;
}

TEST_F(Runtime, SendToNilReturnsZeroInEveryResultRegister) {
  struct Integers {
    long first, second;
  };
  struct Doubles {
    double first, second;
  };
  const auto integers = send<Integers>(nullptr, sel("m"), 7L);
  const auto doubles = send<Doubles>(nullptr, sel("m"), 1.5, 2.5);
  EXPECT_EQ(integers.first | integers.second, 0);
  EXPECT_EQ(doubles.first, 0);
  EXPECT_EQ(doubles.second, 0);
  EXPECT_EQ(
      reinterpret_cast<long (*)(id, SEL)>(objc_msgLookup(nullptr, sel("m")))(nullptr, nullptr), 0);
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

TEST_F(Runtime, VariadicMethodReadsRegisterAndStackArguments) {
  objc_object object{allocate("Root")};
  class_addMethod(object.isa, sel("m"), imp(digits), "");
  const auto variadic_send = reinterpret_cast<long (*)(id, SEL, ...)>(objc_msgSend);
  EXPECT_EQ(
      variadic_send(&object, sel("m"), 1L, 2L, 3L, 4L, 5L, 1., 2., 3., 4., 5., 6., 7., 8., 9.),
      12345123456789);
}

struct Large {
  long words[5];
};

Large large(id /*self*/, SEL /*selector*/, long first, double last) {
  return {{first, 0, 0, 0, static_cast<long>(last)}};
}

TEST_F(Runtime, StructResultArrivesFromAMissAndAHit) {
#ifdef __x86_64__
  const auto send_large = reinterpret_cast<decltype(&large)>(objc_msgSend_stret);
#else
  const auto send_large = reinterpret_cast<decltype(&large)>(objc_msgSend);
#endif
  objc_object object{allocate("Root")};
  class_addMethod(object.isa, sel("m"), imp(large), "");
  for (const long first : {1, 2}) {
    const Large result = send_large(&object, sel("m"), first, 7);
    EXPECT_EQ(result.words[0], first);
    EXPECT_EQ(result.words[4], 7);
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
