// The default forward handler.

#include "fixture.h"

#include <cstdio>

namespace {

// An object whose forwardingTargetForSelector: gives `target`.
struct Proxy : objc_object {
  id target;
};

SEL asked_about;

id give_target(id self, SEL /*hook*/, SEL selector) {
  asked_about = selector;
  return static_cast<Proxy*>(self)->target;
}

id return_self(id self, SEL /*selector*/) {
  return self;
}

void complain(id /*self*/, SEL /*hook*/, SEL selector) {
  std::fprintf(stderr, "no %s here\n", sel_getName(selector));
}

class Forwarding : public Runtime {
protected:
  static Class proxy_class() {
    Class cls = allocate("English");
    class_addMethod(cls, sel("forwardingTargetForSelector:"), imp(give_target), "");
    return cls;
  }

  static constexpr const char* unrecognized =
      R"(-\[English burnBook\]: unrecognized selector sent to instance 0x)";
  SEL burn = sel("burnBook");
};

TEST_F(Forwarding, MessageFollowsAChainOfTargets) {
  objc_object last{allocate("Book")};
  class_addMethod(last.isa, burn, imp(return_self), "");
  Proxy middle{{proxy_class()}, &last};
  Proxy first{{middle.isa}, &middle};
  EXPECT_EQ(send<id>(&first, burn), &last);
  EXPECT_EQ(asked_about, burn);
}

TEST_F(Forwarding, ClassMessageAsksTheClassMethod) {
  static objc_object target;
  target.isa = allocate("Book");
  class_addMethod(target.isa, burn, imp(return_self), "");
  Class english = allocate("English");
  EXPECT_DEATH(send(english, burn), R"(\+\[English burnBook\]: .* sent to class 0x)");
  set_class_method(english, "forwardingTargetForSelector:", +[] { return &target; });
  EXPECT_EQ(send<id>(english, burn), &target);
}

TEST_F(Forwarding, NilOrTheReceiverIsNoTarget) {
  Proxy proxy{{proxy_class()}, nullptr};
  EXPECT_DEATH(send(&proxy, burn), unrecognized);
  proxy.target = &proxy;
  EXPECT_DEATH(send(&proxy, burn), unrecognized);
}

TEST_F(Forwarding, AbortsIfDoesNotRecognizeSelectorReturns) {
  Proxy proxy{{proxy_class()}, nullptr};
  class_addMethod(proxy.isa, sel("doesNotRecognizeSelector:"), imp(complain), "");
  EXPECT_DEATH(send(&proxy, burn), std::string("no burnBook here\n.*") + unrecognized);
}

TEST_F(Forwarding, HooksThatWouldBeForwardedAreNotSent) {
  objc_object object{allocate("English")};
  class_addMethod(object.isa, sel("forwardingTargetForSelector:"), _objc_msgForward, "");
  class_addMethod(object.isa, sel("doesNotRecognizeSelector:"), _objc_msgForward, "");
  EXPECT_DEATH(send(&object, burn), unrecognized);
}

TEST_F(Forwarding, CustomHandlerReplacesTheHooks) {
  Proxy proxy{{proxy_class()}, nullptr};
  asked_about = nullptr;
  objc_setForwardHandler(reinterpret_cast<void*>(returns<7>), nullptr);
  EXPECT_EQ(send(&proxy, burn), 7);
  EXPECT_EQ(asked_about, nullptr);
}

} // namespace
