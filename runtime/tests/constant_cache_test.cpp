// What scenarios cannot see of constant caches: that they exist, and when they go.

#include "fixture.h"

#include "runtime/asm/offsets.h"

#include <csignal>
#include <string>

namespace {

class ConstantCache : public Runtime {
protected:
  void SetUp() override {
    class_addMethod(root, inherited, imp(returns<1>), "");
    class_addMethod(middle, covered, imp(returns<2>), "");
    ASSERT_EQ(send(&object, inherited), 1);
    ASSERT_EQ(sendcheck_make_cache_constant(leaf, root), YES);
  }

  [[nodiscard]] bool is_constant() const { return sendcheck_cache_is_constant(leaf) == YES; }

  // The selector word of the first bucket that a probe for `selector` reads.
  static SEL& at_home(Class cls, SEL selector) {
    const auto* words = reinterpret_cast<const std::uintptr_t*>(cls);
    return *reinterpret_cast<SEL*>(
        words[CLASS_CACHE_TABLE / 8] +
        (reinterpret_cast<std::uintptr_t>(selector) & words[CLASS_CACHE_MASK / 8]));
  }

  // Two selectors with `distance - 1` others between them.
  static std::pair<SEL, SEL> selectors_apart(int distance) {
    SEL first = sel("0");
    SEL last = nullptr;
    for (int index = 1; index <= distance; ++index) {
      last = sel(std::to_string(index).c_str());
    }
    return {first, last};
  }

  Class root = allocate("Root");
  Class middle = allocate("Middle", root);
  Class leaf = allocate("Leaf", middle);
  objc_object object{leaf};
  SEL inherited = sel("inherited");
  SEL covered = sel("covered");
};

TEST_F(ConstantCache, HoldsCoveredMethodsBeforeAnySendAndIsReadOnly) {
  EXPECT_EQ(at_home(leaf, covered), covered);
  EXPECT_EQ(send(&object, covered), 2);
  EXPECT_EQ(send(&object, inherited), 1);
  EXPECT_NE(at_home(leaf, inherited), inherited);
  EXPECT_EXIT(at_home(leaf, covered) = nullptr, testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(ConstantCache, GrowsUntilNothingCollides) {
  const auto [first, last] = selectors_apart(1024);
  class_addMethod(leaf, first, imp(returns<3>), "");
  class_addMethod(leaf, last, imp(returns<4>), "");
  ASSERT_EQ(sendcheck_make_cache_constant(leaf, root), YES);
  EXPECT_EQ(at_home(leaf, first), first);
  EXPECT_EQ(at_home(leaf, last), last);
}

TEST_F(ConstantCache, IsRefusedIfSelectorsAlwaysCollideOrTheFallbackIsNoAncestor) {
  EXPECT_EQ(sendcheck_make_cache_constant(middle, leaf), NO);
  EXPECT_EQ(sendcheck_make_cache_constant(middle, middle), NO);
  const auto [first, last] = selectors_apart(65'536);
  class_addMethod(leaf, first, imp(returns<3>), "");
  class_addMethod(leaf, last, imp(returns<4>), "");
  EXPECT_EQ(sendcheck_make_cache_constant(leaf, root), NO);
  EXPECT_EQ(send(&object, last), 4);
}

TEST_F(ConstantCache, OutlastsSwizzlingAndNewMethodsOfTheFallback) {
  class_replaceMethod(middle, covered, imp(returns<3>), "");
  class_addMethod(root, sel("later"), imp(returns<4>), "");
  EXPECT_TRUE(is_constant());
  EXPECT_EQ(send(&object, covered), 3);
  EXPECT_EQ(send(&object, sel("later")), 4);
}

TEST_F(ConstantCache, IsDroppedByANewCoveredMethodANewSuperclassOrAFlush) {
  class_addMethod(middle, inherited, imp(returns<3>), "");
  EXPECT_FALSE(is_constant());
  EXPECT_EQ(send(&object, inherited), 3);

  ASSERT_EQ(sendcheck_make_cache_constant(leaf, root), YES);
  _objc_flush_caches(root);
  EXPECT_FALSE(is_constant());

  ASSERT_EQ(sendcheck_make_cache_constant(leaf, nullptr), YES);
  class_setSuperclass(leaf, root);
  EXPECT_FALSE(is_constant());
  EXPECT_EQ(send(&object, inherited), 1);
}

TEST_F(ConstantCache, StaysHiddenUntilTheClassIsInitialized) {
  objc_object other{allocate("Other", middle)};
  ASSERT_EQ(sendcheck_make_cache_constant(other.isa, root), YES);
  EXPECT_EQ(at_home(other.isa, covered), nullptr);
  EXPECT_EQ(send(&other, inherited), 1);
  EXPECT_EQ(at_home(other.isa, covered), covered);
}

} // namespace
