// Steps that the rules define, but that the profile's runtime lacks.
#include "reference/model/model.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::reference {

using namespace scenario;

namespace {

bool has_duplicates(std::span<const Entry> entries) {
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    if (std::any_of(entries.begin(), entry,
                    [&](const Entry& earlier) { return earlier.method == entry->method; })) {
      return true;
    }
  }
  return false;
}

template <class... Steps>
bool is(const Action& action) {
  return (std::holds_alternative<Steps>(action) || ...);
}

} // namespace

bool Model::needs(const Action& action, Quirk quirk) const {
  const ClassId name = target_of(action);
  Class* const target = name == no_class || name == defined_by(action) ? nullptr : &named(name);
  const auto* send = std::get_if<Send>(&action);
  const auto is_missing = [&](ClassId holder, Method method) {
    return !find_inherited(named(holder).side(method.side), method.selector);
  };
  bool found = false;

  switch (quirk) {
  case Quirk::no_category:
    return is<LoadCategory>(action);
  case Quirk::no_set:
    return is<Set>(action);
  case Quirk::no_exchange:
    return is<Exchange>(action);
  case Quirk::no_reparent:
    return is<Reparent>(action);
  case Quirk::no_flush:
    return is<Flush>(action);
  case Quirk::no_constant:
    return is<Constant>(action);
  case Quirk::no_dispose:
    return is<Dispose>(action);
  case Quirk::no_call:
    return send != nullptr && send->route == Route::call;
  case Quirk::no_super:
    return send != nullptr && send->is_super();
  case Quirk::no_load:
    return mentions(action, load_selector);
  case Quirk::no_duplicate_methods:
    return has_duplicates(entries_of(action));
  case Quirk::no_use_before_register:
    for_each_part(action, [&](ClassId used) {
      found = found || (used != no_class && used != defined_by(action) &&
                        named(used).origin == Class::Origin::allocated);
    });
    return found && !is<Add, Register, Dispose>(action);
  case Quirk::no_compiled_on_allocated: {
    const ClassId base = is<LoadClass>(action)      ? *superclass_of(action)
                         : is<LoadCategory>(action) ? name
                                                    : no_class;
    return base != no_class && named(base).origin != Class::Origin::compiled;
  }
  case Quirk::no_dispose_of_registered:
    return is<Dispose>(action) && target->origin == Class::Origin::registered;
  case Quirk::no_careless_dispose:
    return is<Dispose>(action) &&
           (target->origin == Class::Origin::compiled || !target->meta.subclasses.empty());
  case Quirk::no_super_outside_methods:
    return send != nullptr && send->is_super() &&
           (target->instance.superclass == nullptr ||
            target->initialization == Class::Initialization::not_started);
  case Quirk::no_swizzle_of_missing:
    if (const auto* exchange = std::get_if<Exchange>(&action)) {
      return is_missing(name, exchange->method) ||
             is_missing(exchange->other, exchange->other_method);
    }
    return is<Set>(action) && is_missing(name, entries_of(action).front().method);
  default:
    return false; // Not a matter of which step is run.
  }
}

std::optional<Undefined> Model::why_lacking(const Step& step, const Action& action) const {
  for (const Difference& difference : profile_.differences) {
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
          "this runtime cannot be asked to do this (" + std::string(name_of(difference.quirk)) +
              "): " + difference.reason,
          true};
}

} // namespace sendcheck::reference
