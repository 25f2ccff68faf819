// Steps that the rules define, but that the profile's runtime lacks.
#include "reference/model/model.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::reference {

using namespace scenario;
using Origin = Class::Origin;

static bool has_duplicate(std::span<const Entry> entries) {
  std::vector<std::pair<SelectorId, Side>> methods;
  for (const Entry& entry : entries) {
    methods.emplace_back(entry.method.selector, entry.method.side);
  }
  std::ranges::sort(methods);
  return std::ranges::adjacent_find(methods) != methods.end();
}

const Difference* Model::first_lack(const Action& action) const {
  const Difference* first = quirks_.lack_of(kind_of(action));
  // Each test is made only for a runtime that has the quirk.
  const auto need = [&](Quirk quirk, auto test) {
    const Difference* difference = quirks_.has(quirk);
    first = difference != nullptr && (first == nullptr || difference < first) && test() ? difference
                                                                                        : first;
  };
  const ClassId name = target_of(action);
  const auto origin = [&](ClassId of) { return named(of).origin; };
  const auto names_unregistered = [&] {
    bool any = false;
    for_each_name(action, [&](ClassId used, Role role) {
      any |= must_exist(role) && origin(used) == Origin::allocated;
    });
    return any;
  };

  need("no-load", [&] { return mentions(action, load_selector); });
  need("no-use-before-register",
       [&] { return !is<Add, Register, Dispose>(action) && names_unregistered(); });
  need("no-message-before-register", [&] {
    return is<Send, Invoke, SetClass, Redirect, Alloc, Reparent>(action) && names_unregistered();
  });
  if (const auto* send = std::get_if<Send>(&action); send != nullptr && name == no_class) {
    const Type result = declared(send->method.selector).shape->result;
    need("no-nil-struct", [&] { return result >= Type::pair; });
    need("no-nil-float", [&] { return result >= Type::real; });
  } else if (send != nullptr && send->is_super()) {
    const bool is_root = named(name).instance.superclass == nullptr;
    const bool is_unused = named(name).initialization == Class::Initialization::not_started;
    need("no-super-outside-methods", [&] { return is_root || is_unused; });
    need("no-super-in-root", [&] { return is_root; });
    need("no-super-before-first-message", [&] { return is_unused && !named(name).is_loading; });
  } else if (is<LoadClass, LoadCategory>(action)) {
    const ClassId base = is<LoadClass>(action) ? *superclass_of(action) : name;
    need("no-duplicate-methods", [&] { return has_duplicate(entries_of(action)); });
    need("no-compiled-on-allocated",
         [&] { return base != no_class && origin(base) != Origin::compiled; });
  } else if (is<Dispose>(action)) {
    need("no-dispose-of-compiled", [&] { return origin(name) == Origin::compiled; });
    need("no-dispose-of-registered", [&] { return origin(name) == Origin::registered; });
    need("no-careless-dispose",
         [&] { return origin(name) == Origin::compiled || !named(name).meta.subclasses.empty(); });
  } else if (const auto* declare = std::get_if<Declare>(&action)) {
    need("no-vector256", [&] { return declare->shape.has(Type::vector256); });
    need("no-vector512", [&] { return declare->shape.has(Type::vector512); });
  } else if (is<Set, Exchange, GetMethod>(action)) {
    for_each_method(action, [&](ClassId holder, Method method) {
      Class& target = named(holder);
      const auto is_missing = [&] {
        return !find_inherited(target.side(method.side), method.selector);
      };
      need("no-swizzle-of-missing", is_missing);
      need("no-missing-method-with-hooks", [&] {
        return is_missing() && (!target.is_initialized() ||
                                find_inherited(target.meta, resolver_for(method.side).selector));
      });
    });
  } else if (const auto* replace = std::get_if<Replace>(&action)) {
    const Method method = replace->entry.method;
    Node& holder = named(name).side(method.side);
    const auto has_other_types = [&](auto place) {
      return Found{&holder, place}.method().types != declared(method.selector).types;
    };
    need("types-select-methods",
         [&] { return holder.lists.search(method.selector, has_other_types).has_value(); });
  }
  return first;
}

std::optional<Undefined> Model::why_lacking(const Step& step, const Action& action) const {
  if (const Difference* difference = first_lack(action)) {
    return lacking(step, *difference);
  }
  const auto* pad = std::get_if<PadSelectors>(&action);
  if (selector_count_ + (pad != nullptr ? pad->count : 0) > profile_.selector_limit) {
    return Undefined{&step,
                     "this runtime takes at most " + std::to_string(profile_.selector_limit) +
                         " selectors",
                     true};
  }
  return {};
}

Undefined Model::lacking(const Step& step, const Difference& difference) {
  return {&step,
          "this runtime cannot be asked to do this (" + std::string(difference.quirk.name()) +
              "): " + difference.reason,
          true};
}

} // namespace sendcheck::reference
