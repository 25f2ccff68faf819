// Changes of many methods at once, and of methods that a send may still hold.

#include "fixture.h"

#include <objc/objc-internal.h>

#include <malloc.h>

#include <functional>

namespace {

class Family : public Runtime {
protected:
  Family() { class_addMethod(root.isa, m, imp(returns<1>), ""); }

  objc_object root{allocate("Root")}, child{allocate("Child", root.isa)};
  SEL m = sel("m"), n = sel("n");
};

TEST_F(Family, BulkCallsReportOrReplaceWhatIsThere) {
  const SEL names[] = {m, n, n};
  const IMP imps[] = {imp(returns<2>), imp(returns<3>), imp(returns<4>)};
  const char* types[] = {"", "", ""};
  ASSERT_FALSE(class_respondsToSelector(child.isa, n));
  std::uint32_t failures = 0;
  SEL* failed = class_addMethodsBulk(root.isa, names, imps, types, 3, &failures);
  ASSERT_EQ(failures, 1U);
  EXPECT_EQ(std::vector(failed, failed + 2), (std::vector<SEL>{m, nullptr}));
  std::free(static_cast<void*>(failed));
  EXPECT_EQ(send(&child, m), 1);
  EXPECT_EQ(send(&child, n), 3);
  class_replaceMethodsBulk(root.isa, names, imps, types, 1);
  EXPECT_EQ(send(&child, m), 2);
}

TEST_F(Family, ACopyOfTheCacheHasItsAnswers) {
  int count = -1;
  EXPECT_EQ(class_copyImpCache(child.isa, &count), nullptr);
  send(&child, m);
  objc_imp_cache_entry* entries = class_copyImpCache(child.isa, &count);
  ASSERT_EQ(count, 1);
  EXPECT_EQ(std::pair(entries->sel, entries->imp), std::pair(m, imp(returns<1>)));
  std::free(entries);
  EXPECT_EQ(sel_lookUpByName("m"), m);
  EXPECT_EQ(sel_lookUpByName("unheard of"), nullptr);
}

TEST_F(Family, EveryReaderFollowsAMethodThatHasMoved) {
  objc_object constant{allocate("Constant", root.isa)}, below{allocate("Below", constant.isa)};
  Method method = class_getInstanceMethod(root.isa, m);
  const auto invoke = reinterpret_cast<long (*)(id, Method)>(method_invoke);
  const std::function<long()> readers[] = {
      [&] { return send(&root, m); },
      [&] { return send(&constant, m); },
      [&] { return send(&below, m); },
      [&] { return invoke(&root, method); },
      [&] { return objc_msgLookup(&root, m) == imp(returns<1>) ? 1 : 2; },
      [&] { return class_getMethodImplementation(root.isa, m) == imp(returns<1>) ? 1 : 2; },
      [&] { return method_getImplementation(method) == imp(returns<1>) ? 1 : 2; }};
  ASSERT_TRUE(sendcheck_make_cache_constant(constant.isa, nullptr));
  send(&child, m);
  for (const auto& read : readers) {
    method_setImplementation(method, imp(returns<1>));
    ASSERT_EQ(send(&root, m) + send(&constant, m), 2);
    class_setSuperclass(child.isa, root.isa);
    method_setImplementation(method, imp(returns<2>));
    EXPECT_EQ(read(), 2);
  }
  EXPECT_TRUE(sendcheck_cache_is_constant(constant.isa));
}

TEST_F(Family, DistinctImpsOfAnOverriddenMethodTakeNoMemory) {
  send(&child, m);
  class_addMethod(child.isa, m, imp(returns<2>), "");
  Method method = class_getInstanceMethod(root.isa, m);
  method_setImplementation(method, imp(returns<3>));
  const std::size_t before = mallinfo2().uordblks;
  for (std::uintptr_t address = 16; address < 16'000; address += 16) {
    method_setImplementation(method, reinterpret_cast<IMP>(address));
  }
  EXPECT_EQ(mallinfo2().uordblks, before);
}

} // namespace
