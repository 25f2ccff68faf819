#include "reference/model/profile.h"

#include "scenario/ids.h"

#include <array>

namespace sendcheck::reference {
namespace {

constexpr auto quirk_names = std::to_array<std::string_view>({
    "no-category",
    "no-set",
    "no-exchange",
    "no-reparent",
    "no-flush",
    "no-constant",
    "no-dispose",
    "no-call",
    "no-super",
    "no-load",
    "no-duplicate-methods",
    "no-use-before-register",
    "no-compiled-on-allocated",
    "no-dispose-of-registered",
    "no-careless-dispose",
    "no-super-outside-methods",
    "no-swizzle-of-missing",
    "no-resolver-yes-without-method",
    "no-resolver-no-with-method",
    "no-threads",
    "never-resolves",
    "no-metaclass-resolver",
    "responds-skips-resolver",
    "responds-initializes",
    "initialize-only-if-present",
    "reparent-initializes",
});
static_assert(quirk_names.size() == scenario::index_of(Quirk::reparent_initializes) + 1);

// What objc4 happens to define, but no program for a GNU-family runtime can rely on.
Profile gnu_family(std::initializer_list<Difference> own) {
  Profile profile{MissMemory::unsure};
  profile.differences = {
      {Quirk::no_flush, "it has dispatch tables, and no _objc_flush_caches"},
      {Quirk::no_constant, "it has no constant caches"},
      {Quirk::no_load, "its loader has its own rules for when and how often +load runs"},
      {Quirk::no_duplicate_methods, "compilers refuse a selector twice in one @implementation"},
      {Quirk::no_use_before_register, "a class under construction only takes new methods"},
      {Quirk::no_compiled_on_allocated,
       "a compiled subclass or category cannot link against a class made at run time"},
      {Quirk::no_careless_dispose, "only an allocated class without subclasses may be disposed of"},
      {Quirk::no_super_outside_methods,
       "[super m] is written inside a method of a subclass, so the receiver is initialized"},
      {Quirk::initialize_only_if_present,
       "a class with no +initialize gets no empty one, and is sent none"},
  };
  profile.differences.insert(profile.differences.end(), own);
  return profile;
}

} // namespace

std::string_view name_of(Quirk quirk) {
  return quirk_names.at(scenario::index_of(quirk));
}

std::optional<Quirk> quirk_named(std::string_view name) {
  for (std::size_t index = 0; index < quirk_names.size(); ++index) {
    if (quirk_names[index] == name) {
      return static_cast<Quirk>(index);
    }
  }
  return {};
}

Profile gcc_profile() {
  return gnu_family({
      {Quirk::no_reparent, "it has no class_setSuperclass"},
      {Quirk::no_dispose_of_registered, "it ignores the disposal of a registered class"},
      {Quirk::no_swizzle_of_missing,
       "on a miss, class_getInstanceMethod initializes and resolves at moments of its own"},
      {Quirk::no_resolver_no_with_method, "it believes a resolver that returns no"},
      {Quirk::no_metaclass_resolver, "a missing class method goes to resolveClassMethod: only"},
      {Quirk::responds_skips_resolver, "class_respondsToSelector only reads the dispatch table"},
      {Quirk::responds_initializes, "installing a dispatch table sends +initialize"},
  });
}

Profile libobjc2_profile() {
  return gnu_family({
      {Quirk::never_resolves, "it leaves resolvers to the framework's forwarding hook"},
      {Quirk::reparent_initializes,
       "an initialized class needs its new superclass's dispatch table at once"},
  });
}

Profile objfw_profile() {
  Profile profile = gnu_family({
      {Quirk::no_set, "it has no method_setImplementation"},
      {Quirk::no_exchange, "it has no method_exchangeImplementations"},
      {Quirk::no_reparent, "it has no class_setSuperclass"},
      {Quirk::no_dispose, "it has no objc_disposeClassPair"},
      {Quirk::no_resolver_yes_without_method,
       "it aborts when a resolver says yes and adds nothing"},
      {Quirk::no_resolver_no_with_method, "it believes a resolver that returns no"},
      {Quirk::no_metaclass_resolver, "a missing class method goes to resolveClassMethod: only"},
      {Quirk::responds_skips_resolver, "class_respondsToSelector only reads the dispatch table"},
  });
  // It aborts past 65,536, and registers some of its own.
  profile.selector_limit = 65'400;
  return profile;
}

} // namespace sendcheck::reference
