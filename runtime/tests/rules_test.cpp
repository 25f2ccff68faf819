// The rules and limits that scenarios cannot express.

#include "fixture.h"

#include <string>

namespace {

int resolver_calls;

BOOL count_resolver_calls(id /*self*/, SEL /*selector*/, SEL /*missing*/) {
  ++resolver_calls;
  return NO;
}

class Resolving : public Runtime {
protected:
  void SetUp() override {
    set_class_method(root, "resolveInstanceMethod:", count_resolver_calls);
    objc_setForwardHandler(reinterpret_cast<void*>(returns<-1>), nullptr);
    resolver_calls = 0;
  }

  Class root = allocate("Root");
  objc_object object{allocate("Derived", root)};
  SEL m = sel("m");
};

TEST_F(Resolving, MethodWhoseImpForwardsIsAHit) {
  class_addMethod(root, m, _objc_msgForward, "");
  EXPECT_EQ(send(&object, m), -1);
  EXPECT_EQ(class_respondsToSelector(object.isa, m), YES);
  EXPECT_EQ(resolver_calls, 0);
}

TEST_F(Resolving, MethodWithNilImpHidesInheritedOneAndResolver) {
  class_addMethod(root, m, imp(returns<1>), "");
  EXPECT_EQ(class_addMethod(object.isa, m, nullptr, ""), YES);
  EXPECT_EQ(class_addMethod(object.isa, m, imp(returns<2>), ""), YES);
  EXPECT_EQ(class_getMethodImplementation(object.isa, m), _objc_msgForward);
  EXPECT_EQ(class_respondsToSelector(object.isa, m), NO);
  EXPECT_EQ(objc_msgLookup(&object, m), nullptr);
  EXPECT_EQ(resolver_calls, 0);
}

TEST_F(Resolving, NilImpLeavesAnExistingMethodAlone) {
  class_addMethod(root, m, imp(returns<1>), "types");
  Method method = class_getInstanceMethod(object.isa, m);
  EXPECT_EQ(class_replaceMethod(root, m, nullptr, "other"), nullptr);
  EXPECT_EQ(method_setImplementation(method, nullptr), nullptr);
  EXPECT_EQ(send(&object, m), 1);
  EXPECT_EQ(method_getName(method), m);
  EXPECT_STREQ(method_getTypeEncoding(method), "types");
}

TEST_F(Resolving, NilFlagChoosesHowAMissIsReported) {
  EXPECT_EQ(sendcheck_lookup(root, m, SENDCHECK_LOOKUP_NIL), nullptr);
  EXPECT_EQ(sendcheck_lookup(root, m, 0), _objc_msgForward);
  EXPECT_EQ(resolver_calls, 0);
}

TEST_F(Resolving, MissIsRememberedUnlessNocacheIsGiven) {
  const unsigned as_a_send = SENDCHECK_LOOKUP_INITIALIZE | SENDCHECK_LOOKUP_RESOLVER;
  sendcheck_lookup(root, m, as_a_send | SENDCHECK_LOOKUP_NOCACHE);
  sendcheck_lookup(root, m, as_a_send);
  EXPECT_EQ(resolver_calls, 2);
  sendcheck_lookup(root, m, as_a_send);
  EXPECT_EQ(resolver_calls, 2);
}

TEST_F(Resolving, DisposingASuperclassLeavesItsSubclassesSafe) {
  class_addMethod(root, m, imp(returns<1>), "");
  EXPECT_EQ(send(&object, m), 1);
  testing::internal::CaptureStderr();
  objc_disposeClassPair(root);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("still has subclasses"), std::string::npos);
  EXPECT_EQ(send(&object, m), -1);
  _objc_flush_caches(object.isa);
  EXPECT_EQ(class_getSuperclass(object.isa), nullptr);
}

TEST_F(Runtime, UnansweredSendAbortsByName) {
  objc_object object{allocate("Book")};
  EXPECT_DEATH(send(&object, sel("burn")), "-.Book burn.: unrecognized selector sent to instance");
  EXPECT_DEATH(send(object.isa, sel("burn")),
               "\\+.Book burn.: unrecognized selector sent to class");
}

TEST_F(Runtime, UnknownClassAborts) {
  objc_object object{compile_root()};
  EXPECT_DEATH(send(&object, sel("m")), "unknown class");
}

TEST_F(Runtime, SuperclassCycleAbortsLookupAndInitialization) {
  Class upper = allocate("Upper", allocate("Root"));
  objc_object object{allocate("Lower", upper)};
  class_setSuperclass(upper, object.isa);
  EXPECT_DEATH(class_respondsToSelector(object.isa, sel("m")), "corrupt class list");
  EXPECT_DEATH(send(&object, sel("m")), "corrupt class list");
}

TEST_F(Runtime, PairIsNamedFromRegistrationToDisposal) {
  Class cls = objc_allocateClassPair(nullptr, "Pair", 0);
  EXPECT_EQ(objc_getClass("Pair"), nullptr);
  EXPECT_EQ(objc_allocateClassPair(cls, "Child", 0), nullptr);
  objc_registerClassPair(cls);
  EXPECT_EQ(objc_getClass("Pair"), cls);
  EXPECT_EQ(objc_allocateClassPair(nullptr, "Pair", 0), nullptr);
  objc_disposeClassPair(cls);
  EXPECT_EQ(objc_getClass("Pair"), nullptr);
  EXPECT_NE(objc_allocateClassPair(nullptr, "Pair", 0), nullptr);
}

TEST_F(Runtime, DisposalRefusesCompiledClassesAndMetaclasses) {
  Class compiled = load(compile_root());
  Class allocated = allocate("Pair");
  testing::internal::CaptureStderr();
  objc_disposeClassPair(compiled);
  objc_disposeClassPair(meta(allocated));
  const std::string log = testing::internal::GetCapturedStderr();
  EXPECT_NE(log.find("class Compiled was not"), std::string::npos);
  EXPECT_NE(log.find("metaclass Pair was not"), std::string::npos);
  EXPECT_EQ(objc_getClass("Compiled"), compiled);
  EXPECT_EQ(objc_getClass("Pair"), allocated);
}

TEST_F(Runtime, ListWithLongerEntriesIsScannedInOrder) {
  struct LongEntry {
    sendcheck_method method;
    long extra;
  };
  static struct {
    sendcheck_method_list header;
    LongEntry entries[3];
  } list;
  list = {{sizeof(LongEntry), 3},
          {{{"late", "", imp(returns<1>)}, 0},
           {{"early", "", imp(returns<2>)}, 0},
           {{"early", "", imp(returns<3>)}, 0}}};
  SEL early = sel("early");
  objc_object object{load(compile_root(&list.header))};
  EXPECT_EQ(send(&object, early), 2);
  EXPECT_EQ(send(&object, sel("late")), 1);
  EXPECT_EQ(class_respondsToSelector(object.isa, sel("absent")), NO);
}

TEST_F(Runtime, ChainOfTenThousandClassesWorks) {
  Class root = allocate("Root");
  objc_object object{root};
  for (int level = 0; level < 10000; ++level) {
    object.isa = allocate(std::to_string(level).c_str(), object.isa);
    set_class_method(object.isa, "initialize", returns<0>);
  }
  class_addMethod(root, sel("m"), imp(returns<1>), "");
  EXPECT_EQ(send(&object, sel("m")), 1);
  class_addMethod(objc_getClass("0"), sel("m"), imp(returns<2>), "");
  EXPECT_EQ(send(&object, sel("m")), 2);
}

TEST_F(Runtime, ResetForgetsClassesAndRestartsSelectorAddresses) {
  SEL first = sel("first");
  EXPECT_LT(reinterpret_cast<std::uintptr_t>(first) % (1U << 30), 256U);
  for (int index = 1; index < 1000; ++index) {
    const auto* selector = reinterpret_cast<char*>(sel(std::to_string(index).c_str()));
    ASSERT_EQ(selector - reinterpret_cast<char*>(first), 16 * index);
  }
  objc_object object{load(compile_root())};
  class_addMethod(object.isa, first, imp(returns<1>), "");
  EXPECT_EQ(send(&object, first), 1);

  sendcheck_reset();
  EXPECT_EQ(sel("another"), first);
  EXPECT_STREQ(sel_getName(first), "another");
  EXPECT_EQ(objc_getClass("Compiled"), nullptr);
  EXPECT_DEATH(send(&object, first), "unknown class");
}

} // namespace
