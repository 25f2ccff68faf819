// Retain counts, weak references and associations against a small model, and among threads. It is
// linked twice: with the runtime, and with a copy under ThreadSanitizer.

#include <objc/message.h>
#include <objc/objc-internal.h>
#include <objc/objc-sync.h>

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <thread>

namespace {

std::atomic<int> deallocations;

// A subclass of NSObject that counts its deallocations.
id make_object() {
  static Class counted = [] {
    Class made = objc_allocateClassPair(objc_getClass("NSObject"), "Counted", 0);
    const auto dealloc = +[](id self, SEL /*selector*/) {
      deallocations.fetch_add(1, std::memory_order_relaxed);
      object_dispose(self);
    };
    class_addMethod(made, sel_registerName("dealloc"), reinterpret_cast<IMP>(dealloc), "v@:");
    objc_registerClassPair(made);
    return made;
  }();
  return objc_opt_new(counted);
}

// Objects are numbers here, and 0 is nil.
struct Model {
  std::map<int, int> counts;
  std::map<std::pair<int, int>, std::pair<int, bool>>
      associations; // The value, and if it is owned.
  std::array<int, 4> weak = {};
  int freed = 0;

  void release(int object) {
    if (--counts.at(object) > 0) {
      return;
    }
    counts.erase(object);
    ++freed;
    std::ranges::replace(weak, object, 0);
    for (const int key : {0, 1}) {
      associate(object, key, 0, false);
    }
  }

  void associate(int object, int key, int value, bool is_owned) {
    if (is_owned) {
      ++counts.at(value);
    }
    const auto [old, was_owned] = std::exchange(associations[{object, key}], {value, is_owned});
    if (was_owned) {
      release(old);
    }
  }
};

class Pairing {
public:
  explicit Pairing(bool model_forgets_retains) : model_forgets_retains_(model_forgets_retains) {}
  ~Pairing() {
    std::ranges::for_each(weak_, [](id& location) { objc_destroyWeak(&location); });
  }

  void act(unsigned kind, unsigned first, unsigned second) {
    const int one = held_.empty() ? 0 : held_[first % held_.size()];
    const int other = held_.empty() ? 0 : held_[second % held_.size()];
    const std::size_t slot = second % weak_.size(), from = first % weak_.size();
    const int key = static_cast<int>(kind / 8 % 2);
    switch (one == 0 ? 0 : kind % 8) {
    case 0:
      model_.counts[held_.emplace_back(static_cast<int>(objects_.size()))] = 1;
      objects_.push_back(make_object());
      break;
    case 1:
      objc_retain(object(held_.emplace_back(one)));
      model_.counts[one] += model_forgets_retains_ ? 0 : 1;
      break;
    case 2:
    case 3:
      held_.erase(std::ranges::find(held_, one));
      objc_release(object(one));
      model_.release(one);
      break;
    case 4:
      objc_storeWeak(&weak_[slot], object(model_.weak[slot] = one));
      break;
    case 5:
      if (slot != from) {
        objc_destroyWeak(&weak_[slot]);
        objc_moveWeak(&weak_[slot], &weak_[from]);
        model_.weak[slot] = std::exchange(model_.weak[from], 0);
      }
      break;
    default:
      const bool is_owned = kind % 8 == 6;
      const int value = is_owned || first % 2 == 0 ? other : 0;
      objc_setAssociatedObject(object(one), keys + key, object(value),
                               is_owned ? OBJC_ASSOCIATION_RETAIN_NONATOMIC
                                        : OBJC_ASSOCIATION_ASSIGN);
      model_.associate(one, key, value, is_owned);
    }
  }

  bool agree() {
    bool same = deallocations - freed_before_ == model_.freed;
    for (const auto& [number, count] : model_.counts) {
      same = same && _objc_rootRetainCount(object(number)) == static_cast<std::uintptr_t>(count);
      for (const int key : {0, 1}) {
        same = same && objc_getAssociatedObject(object(number), keys + key) ==
                           object(model_.associations[{number, key}].first);
      }
    }
    for (std::size_t slot = 0; slot < weak_.size(); ++slot) {
      id loaded = objc_loadWeakRetained(&weak_[slot]);
      same = same && loaded == object(model_.weak[slot]);
      objc_release(loaded);
    }
    return same;
  }

private:
  static constexpr char keys[2] = {};

  id object(int number) { return objects_[static_cast<std::size_t>(number)]; }

  bool model_forgets_retains_;
  int freed_before_ = deallocations;
  Model model_;
  std::vector<id> objects_ = {nullptr};
  std::vector<int> held_; // Once for each reference that the test holds.
  std::array<id, 4> weak_ = {};
};

bool agrees_with_model(bool model_forgets_retains) {
  const auto property = [=](const std::vector<std::uint32_t>& actions) {
    Pairing pairing(model_forgets_retains);
    for (const std::uint32_t action : actions) {
      pairing.act(action, action >> 8, action >> 20);
      RC_ASSERT(pairing.agree());
    }
  };
  rc::detail::TestListenerAdapter silent;
  return rc::detail::checkProperty(rc::detail::toProperty(property), {},
                                   {.seed = 1, .maxSuccess = 300, .maxSize = 200}, silent, {})
      .is<rc::detail::SuccessResult>();
}

TEST(Lifetimes, AgreeWithTheModel) {
  EXPECT_TRUE(agrees_with_model(false));
  EXPECT_FALSE(agrees_with_model(true));
}

// As a cache does that holds its objects without a reference.
TEST(Lifetimes, TheLastReleaseAndATryRetainDoNotBothWin) {
  std::vector<objc_object> objects(20'000, {objc_getClass("NSObject")});
  std::atomic<std::size_t> current = 0, last_releases = 0;
  std::jthread trier([&] {
    for (std::size_t index = 0; (index = current) < objects.size();) {
      if (_objc_rootTryRetain(&objects[index])) {
        last_releases += _objc_rootReleaseWasZero(&objects[index]) ? 1 : 0;
      }
    }
  });
  for (; current < objects.size(); ++current) {
    last_releases += _objc_rootReleaseWasZero(&objects[current]) ? 1 : 0;
  }
  trier.join();
  EXPECT_EQ(last_releases, objects.size());
  for (objc_object& object : objects) {
    EXPECT_TRUE(_objc_rootIsDeallocating(&object));
    objc_destructInstance(&object);
  }
}

TEST(Lifetimes, EachObjectGoesOnceAmongThreads) {
  constexpr int threads = 4, rounds = 3000;
  const int before = deallocations;
  id weak = nullptr, owner = make_object();
  struct {
    Class isa;
    id property;
  } holder = {};
  const auto work = [&] {
    for (int round = 0; round < rounds; ++round) {
      void* pool = objc_autoreleasePoolPush();
      id made = objc_autorelease(make_object());
      objc_storeWeak(&weak, made);
      if (id seen = objc_loadWeak(&weak)) {
        objc_sync_enter(seen);
        objc_setAssociatedObject(round % 2 == 0 ? owner : seen, &weak,
                                 round % 2 == 0 ? seen : owner, OBJC_ASSOCIATION_RETAIN);
        objc_sync_exit(seen);
      }
      objc_getAssociatedObject(owner, &weak);
      objc_setProperty_atomic(reinterpret_cast<id>(&holder), nullptr, round % 3 ? nullptr : made,
                              8);
      objc_getProperty(reinterpret_cast<id>(&holder), nullptr, 8, YES);
      objc_autoreleasePoolPop(pool);
    }
  };
  {
    std::array<std::jthread, threads> workers;
    std::ranges::generate(workers, [&] { return std::jthread(work); });
  }
  objc_release(holder.property);
  objc_removeAssociatedObjects(owner);
  objc_release(owner);
  EXPECT_EQ(deallocations - before, threads * rounds + 1);
  EXPECT_EQ(weak, nullptr);
}

} // namespace
