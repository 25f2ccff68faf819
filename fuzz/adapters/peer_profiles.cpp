// How each of the other runtimes differs from the rules on purpose.
#include "fuzz/adapters/adapters.h"

#include "fuzz/calls/registers.h"

namespace sendcheck::fuzz {

using namespace reference;

namespace {

// What objc4 happens to define, but no program for a GNU-family runtime can rely on.
Profile gnu_family(std::initializer_list<Difference> own) {
  Profile profile{MissMemory::unsure};
  profile.differences = {
      {"no-flush", "it has dispatch tables, and no _objc_flush_caches"},
      {"no-constant", "it has no constant caches"},
      {"no-super-in-root", "no compiler accepts super in a root class"},
      {"no-small-lists", "its ABI has no lists of relative offsets"},
      {"no-forwarder", "it has no _objc_msgForward"},
      {"load-order-is-free",
       "it promises only that superclasses come first, and classes before their categories"},
      {"nested-load-runs-at-once", "it has no queue of +load methods"},
      {"no-competing-categories", "the language leaves open which of two such categories wins"},
      {"no-nil-struct",
       "the compiler tests for nil before a send that returns a struct or a vector"},
      {"no-duplicate-methods", "no compiler and no call puts a selector twice in one list"},
      {"no-message-before-register", "its header has a class registered before it is used"},
      {"no-compiled-on-allocated",
       "a compiled subclass or category cannot link against a class made at run time"},
      {"setclass-skips-initialize", "object_setClass only stores the class"},
      {"initialize-only-if-present",
       "a class with no +initialize gets no empty one, and is sent none"},
  };
  profile.differences.insert(profile.differences.end(), own);
  return profile;
}

} // namespace

Profile usual_profile(std::string_view kind) {
  return kind == "gcc"        ? gcc_profile()
         : kind == "libobjc2" ? libobjc2_profile()
         : kind == "objfw"    ? objfw_profile()
                              : Profile{};
}

void rule_out_wide_vectors(Profile& profile) {
  if (widest_vector() < 32) {
    profile.differences.push_back({"no-vector256", "this machine has no such registers"});
  }
  if (widest_vector() < 64) {
    profile.differences.push_back({"no-vector512", "this machine has no such registers"});
  }
}

Profile gcc_profile() {
  return gnu_family({
      {"no-reparent", "it has no class_setSuperclass"},
      {"no-shared-load", "no compiler gives two +load methods one function"},
      {"metaclasses-hang-on-object", "its class table says that it links them to Object"},
      {"no-tagged", "it has no tagged pointers"},
      {"no-redirect", "it has no forwarding targets"},
      {"no-nil-float", "a send to nil runs a function that returns one word"},
      {"no-dispose-of-registered", "runtime.h allows it only for a class under construction"},
      {"no-missing-method-with-hooks",
       "runtime.h says only that such a search may send a resolver"},
      {"no-resolver-no-with-method", "it believes a resolver that returns no"},
      {"no-metaclass-resolver", "a missing class method goes to resolveClassMethod: only"},
      {"responds-skips-resolver", "class_respondsToSelector only reads the dispatch table"},
      {"responds-initializes", "installing a dispatch table sends +initialize"},
  });
}

Profile libobjc2_profile() {
  return gnu_family({
      {"no-dispose-of-compiled",
       "runtime.h allows it only for a class from objc_allocateClassPair"},
      {"types-select-methods",
       "its README promises a typed send a method of those types, and an untyped one any"},
      {"no-super-before-first-message",
       "its lookup says that Objective-C has initialized the receiver"},
      {"reparent-moves-metaclass-isa", "class_setSuperclass says that it does"},
      {"never-resolves", "it leaves resolvers to the framework's forwarding hook"},
      {"no-retain-without-method", "it counts the objects of a class without -retain by itself"},
      {"no-override-in-counted-class",
       "a class that opts in to fast counting vouches for its methods"},
      {"reparent-initializes",
       "an initialized class needs its new superclass's dispatch table at once"},
  });
}

Profile objfw_profile() {
  Profile profile = gnu_family({
      {"register-calls-load", "objc_registerClassPair loads the class as an image would"},
      {"category-load-waits-for-class", "it holds that back until the class's own +load ends"},
      {"no-super-before-first-message", "its lookup says that a super send is never the first"},
      {"method-skips-resolver", "class_getInstanceMethod only searches the lists"},
      {"no-set", "it has no method_setImplementation"},
      {"no-exchange", "it has no method_exchangeImplementations"},
      {"no-reparent", "it has no class_setSuperclass"},
      {"no-redirect", "it leaves forwarding targets to the framework"},
      {"no-nil-float", "a send to nil runs a function that returns one word"},
      {"no-override-in-counted-class",
       "a class that opts in to fast counting vouches for its methods"},
      {"no-dispose", "it has no objc_disposeClassPair"},
      {"no-resolver-yes-without-method", "it aborts when a resolver says yes and adds nothing"},
      {"no-resolver-no-with-method", "it believes a resolver that returns no"},
      {"no-metaclass-resolver", "a missing class method goes to resolveClassMethod: only"},
      {"responds-skips-resolver", "class_respondsToSelector only reads the dispatch table"},
  });
  // It aborts past 65,536, and registers some of its own.
  profile.selector_limit = 65'400;
  return profile;
}

} // namespace sendcheck::fuzz
