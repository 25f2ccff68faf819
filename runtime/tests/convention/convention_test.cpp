// On every route from every entry point, a method sees exactly what its sender passed.

#include "entries.h"
#include "registers.h"
#include "runtime/tests/fixture.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <stdexcept>
#include <thread>

namespace sendcheck::convention {
namespace {

constexpr int rounds = 12;

Word word(const void* pointer) {
  return reinterpret_cast<Word>(pointer);
}

// Hooks are the methods that the runtime calls in the middle of a send.
int hook_calls;
id forwarding_target;

void trashing_hook(id /*self*/, SEL /*hook*/) {
  ++hook_calls;
  convention_trash();
}

BOOL trashing_resolver(Class self, SEL /*hook*/, SEL selector) {
  class_addMethod(self, selector, convention_method, "");
  trashing_hook(nullptr, nullptr);
  return YES;
}

id trashing_forwarder(id /*self*/, SEL /*hook*/, SEL /*selector*/) {
  trashing_hook(nullptr, nullptr);
  return forwarding_target;
}

void throwing_hook(id /*self*/, SEL /*hook*/) {
  trashing_hook(nullptr, nullptr);
  throw std::runtime_error("from a hook");
}

void unwinding_hook(id /*self*/, SEL /*hook*/) {
  EXPECT_EQ(wrong_unwound_state(), "");
  throwing_hook(nullptr, nullptr);
}

void wrong_method() {
  ADD_FAILURE() << "the send reached the wrong method or forward handler";
}

class Convention : public Runtime {
protected:
  // Runs `story` on new classes, for each entry point and vector width, until one fails.
  template <class Story>
  void for_each(std::span<const Entry> entries, Story story) {
    for (const Entry& current : entries) {
      for (const std::size_t width : vector_widths()) {
        for (int round = 0; round < rounds && !HasFailure(); ++round) {
          SCOPED_TRACE(testing::Message()
                       << current.name << ", " << width << "-byte vectors, round " << round);
          entry = current;
          width_ = width;
          start_afresh();
          story();
        }
      }
    }
  }

  // Sends `selector` to `receiver`, and returns what the method is to see.
  Snapshot call(id receiver) {
    randomize(random_, width_);
    Word* arguments = &convention_passed.integers[entry.receiver_index()];
    arguments[0] = word(receiver);
    arguments[1] = word(selector);
    const Snapshot expected = convention_passed;

    objc_super super{receiver, entry.takes == Takes::start_class ? start : below_start_};
    void* first = starts_above_receiver() ? static_cast<void*>(&super) : receiver;
    IMP function = entry.function;
    if (entry.is_lookup) {
      function = reinterpret_cast<IMP (*)(void*, SEL)>(function)(first, selector);
    } else if (entry.takes == Takes::method) {
      arguments[1] = word(class_getInstanceMethod(start, selector));
    } else {
      arguments[0] = word(first);
    }
    convention_call(function);
    return expected;
  }

  // Sends to `object`. The method must run with `self`, after this many hooks.
  void expect_intact(id self, int hooks) {
    hook_calls = 0;
    Snapshot expected = call(&object);
    expected.integers[entry.receiver_index()] = word(self);
    const std::string wrong =
        wrong_arguments(expected) + wrong_results(convention_results) + wrong_caller_state();
    EXPECT_TRUE(wrong.empty()) << wrong;
    EXPECT_EQ(hook_calls, hooks);
  }

  // A miss, a hit, a flushed bucket, and a hit in that bucket again.
  void expect_intact_cold_and_warm(id self, int hooks) {
    for (const bool flush : {false, false, true, false}) {
      if (flush) {
        _objc_flush_caches(nullptr);
      }
      expect_intact(self, hooks);
    }
  }

  void expect_unwinds() {
    EXPECT_THROW(call(&object), std::runtime_error);
    // Hangs if the runtime lock is held, or the class still counts as being initialized.
    std::thread([this] {
      class_addMethod(start, selector, convention_method, "");
      expect_intact(&object, 0);
    }).join();
  }

  // A lookup has returned before convention_call starts, so that frame is not there to find.
  IMP hook_that_throws() const {
    return entry.is_lookup ? imp(throwing_hook) : imp(unwinding_hook);
  }

  void handle_forwarding() const {
    void* right = reinterpret_cast<void*>(convention_method);
    void* wrong = reinterpret_cast<void*>(wrong_method);
    objc_setForwardHandler(entry.stret ? wrong : right, entry.stret ? right : wrong);
  }

  Entry entry{};
  Class start = nullptr; // Where the lookup begins.
  objc_object object{};
  SEL selector = nullptr;

private:
  bool starts_above_receiver() const {
    return entry.takes == Takes::start_class || entry.takes == Takes::class_below_start;
  }

  void start_afresh() {
    sendcheck_reset();
    selector = sel("m");
    start = allocate("Start");
    below_start_ = allocate("BelowStart", start);
    class_addMethod(below_start_, selector, wrong_method, "");
    // Initialized apart from `start`, so that hooks are counted alike for every entry point.
    Class unrelated = allocate("Unrelated");
    class_addMethod(unrelated, selector, wrong_method, "");
    object.isa = starts_above_receiver() ? unrelated : start;
  }

  Class below_start_ = nullptr;
  std::size_t width_ = 0;
  // Fixed, unless --gtest_shuffle picks a seed or is given one by --gtest_random_seed.
  std::mt19937_64 random_{static_cast<Word>(
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0)};
};

TEST_F(Convention, MissHitAndFlushedBucket) {
  for_each(sends, [&] {
    class_addMethod(start, selector, convention_method, "");
    expect_intact_cold_and_warm(&object, 0);
  });
}

TEST_F(Convention, HitAfterCollisions) {
  for_each(sends, [&] {
    // These share a home bucket with `selector` in a table of four.
    std::vector<SEL> later;
    for (int index = 1; index <= 8; ++index) {
      later.push_back(sel(std::to_string(index).c_str()));
    }
    for (SEL colliding : {later[3], later[7]}) {
      class_addMethod(start, colliding, wrong_method, "");
    }
    class_addMethod(start, selector, convention_method, "");
    for (SEL colliding : {later[3], later[7]}) {
      class_getMethodImplementation(start, colliding);
    }
    expect_intact_cold_and_warm(&object, 0);
  });
}

TEST_F(Convention, InitializeThatTrashesRegisters) {
  for_each(sends, [&] {
    set_class_method(start, "initialize", trashing_hook);
    class_addMethod(start, selector, convention_method, "");
    expect_intact(&object, 1);
  });
}

TEST_F(Convention, ResolverThatTrashesRegisters) {
  for_each(sends, [&] {
    set_class_method(start, "resolveInstanceMethod:", trashing_resolver);
    expect_intact(&object, 1);
  });
}

TEST_F(Convention, ForwardHandler) {
  for_each(sends, [&] {
    handle_forwarding();
    expect_intact_cold_and_warm(&object, 0);
  });
}

TEST_F(Convention, MethodWhoseImpForwards) {
  const auto story = [&] {
    handle_forwarding();
    class_addMethod(start, selector, _objc_msgForward, "");
    expect_intact_cold_and_warm(&object, 0);
  };
  for_each(sends, story);
  for_each(invocations, story);
}

TEST_F(Convention, ForwardingTarget) {
  for_each(sends, [&] {
    objc_object target{allocate("Target")};
    forwarding_target = &target;
    class_addMethod(target.isa, selector, convention_method, "");
    class_addMethod(object.isa, sel("forwardingTargetForSelector:"), imp(trashing_forwarder), "");
    expect_intact_cold_and_warm(&target, 1);
  });
}

TEST_F(Convention, MethodInvoke) {
  for_each(invocations, [&] {
    set_class_method(start, "initialize", trashing_hook);
    class_addMethod(start, selector, convention_method, "");
    expect_intact(&object, 0);
  });
}

TEST_F(Convention, SendToNil) {
  // Results on the x87 stack are checked by send_test.cpp.
  std::vector<Entry> entries;
  std::ranges::copy_if(sends, std::back_inserter(entries), [](const Entry& candidate) {
    return candidate.takes == Takes::receiver && std::strstr(candidate.name, "_fp") == nullptr;
  });
  for_each(entries, [&] {
    const Snapshot passed = call(nullptr);
    EXPECT_EQ(wrong_caller_state(), "");
    if (entry.stret) {
      constexpr std::size_t rax = 6;
      EXPECT_EQ(convention_returned.integers[rax], passed.integers[0]);
    } else {
      EXPECT_EQ(wrong_results(Snapshot{}), "");
    }
  });
}

TEST_F(Convention, InitializeThatThrows) {
  for_each(sends, [&] {
    set_class_method(start, "initialize", hook_that_throws());
    expect_unwinds();
  });
}

TEST_F(Convention, ResolverThatThrows) {
  for_each(sends, [&] {
    set_class_method(start, "resolveInstanceMethod:", hook_that_throws());
    expect_unwinds();
  });
}

TEST_F(Convention, ForwardingHookThatThrows) {
  for (const char* hook : {"forwardingTargetForSelector:", "doesNotRecognizeSelector:"}) {
    for_each(sends, [&] {
      class_addMethod(object.isa, sel(hook), imp(unwinding_hook), "");
      expect_unwinds();
    });
  }
}

} // namespace
} // namespace sendcheck::convention
