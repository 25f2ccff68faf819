// Steps that the rules define, but that the profile's runtime lacks.
#include "reference/model/model.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::reference {

using namespace scenario;
using Origin = Class::Origin;

bool Model::needs(const Action& action, Quirk quirk) const {
  const ClassId name = target_of(action);
  const auto origin = [&](ClassId of) { return named(of).origin; };
  const auto names_unregistered = [&] {
    bool any = false;
    for_each_name(action, [&](ClassId used, Role role) {
      any |= must_exist(role) && origin(used) == Origin::allocated;
    });
    return any;
  };
  bool found = quirk.name() == facts_of(action).lack;
  if (quirk == "no-load") {
    found = mentions(action, load_selector);
  } else if (quirk == "no-duplicate-methods") {
    for (auto rest = entries_of(action); !found && !rest.empty(); rest = rest.subspan(1)) {
      found = imp_for(rest.subspan(1), rest[0].method) != no_imp;
    }
  } else if (quirk == "no-use-before-register" && !is<Add, Register, Dispose>(action)) {
    found = names_unregistered();
  } else if (quirk == "no-message-before-register") {
    found = is<Send, Invoke, SetClass, Redirect, Alloc, Reparent>(action) && names_unregistered();
  } else if (quirk == "no-dispose-of-compiled" && is<Dispose>(action)) {
    found = origin(name) == Origin::compiled;
  } else if (quirk == "no-nil-struct" || quirk == "no-nil-float") {
    const auto* send = std::get_if<Send>(&action);
    const Type result = send != nullptr && name == no_class
                            ? declared(send->method.selector).shape->result
                            : Type::word;
    found = result >= (quirk == "no-nil-float" ? Type::real : Type::pair);
  } else if (quirk == "no-vector256" || quirk == "no-vector512") {
    const auto* declare = std::get_if<Declare>(&action);
    found = declare != nullptr &&
            declare->shape.has(quirk == "no-vector256" ? Type::vector256 : Type::vector512);
  } else if (quirk == "no-compiled-on-allocated" && is<LoadClass, LoadCategory>(action)) {
    const ClassId base = is<LoadClass>(action) ? *superclass_of(action) : name;
    found = base != no_class && origin(base) != Origin::compiled;
  } else if (quirk == "no-dispose-of-registered" && is<Dispose>(action)) {
    found = origin(name) == Origin::registered;
  } else if (quirk == "no-careless-dispose" && is<Dispose>(action)) {
    found = origin(name) == Origin::compiled || !named(name).meta.subclasses.empty();
  } else if (is<Send>(action) && std::get<Send>(action).is_super()) {
    const bool is_root = named(name).instance.superclass == nullptr;
    const bool is_unused = named(name).initialization == Class::Initialization::not_started;
    found |= (quirk == "no-super-outside-methods" && (is_root || is_unused)) ||
             (quirk == "no-super-in-root" && is_root) ||
             (quirk == "no-super-before-first-message" && is_unused && !named(name).is_loading);
  } else if ((quirk == "no-swizzle-of-missing" || quirk == "no-missing-method-with-hooks") &&
             is<Set, Exchange, GetMethod>(action)) {
    for_each_method(action, [&](ClassId holder, Method method) {
      Class& target = named(holder);
      found |= !find_inherited(target.side(method.side), method.selector) &&
               (quirk == "no-swizzle-of-missing" || !target.is_initialized() ||
                find_inherited(target.meta, resolver_for(method.side).selector));
    });
  } else if (quirk == "types-select-methods" && is<Replace>(action)) {
    const Method method = entries_of(action)[0].method;
    found = named(name)
                .side(method.side)
                .lists
                .search(method.selector,
                        [&](auto place) {
                          return Found{&named(name).side(method.side), place}.method().types !=
                                 declared(method.selector).types;
                        })
                .has_value();
  }
  return found;
}

std::optional<Undefined> Model::why_lacking(const Step& step, const Action& action) const {
  // Most steps are plain sends, and these are all that a quirk can hold against one.
  const auto* send = std::get_if<Send>(&action);
  const bool is_plain = send != nullptr && send->target != no_class && !send->is_super() &&
                        send->method.selector != load_selector && facts_of(action).lack.empty() &&
                        named(send->target).origin != Origin::allocated;
  for (const Difference& difference :
       std::span(profile_.differences).first(is_plain ? 0 : profile_.differences.size())) {
    if (needs(action, difference.quirk)) {
      return lacking(step, difference);
    }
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
