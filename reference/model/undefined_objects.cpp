// When an object or an IMP is unfit for a step, and the words that say why.
#include "reference/model/model.h"

#include "scenario/limits.h"
#include "scenario/parts.h"

#include <utility>

namespace sendcheck::reference {

using namespace scenario;

std::optional<std::string> Model::why_not_as(ClassId name, Role role, const Action& action) const {
  const Instance* found = by_name_[index_of(name)];
  if (found == nullptr || role == Role::fresh || role == Role::fresh_object) {
    return {};
  }
  const auto subject = [&] { return '\'' + scenario_.names[name] + '\''; };
  const bool is_class = found->kind == Instance::Kind::of_class;
  const bool is_tagged = found->kind == Instance::Kind::tagged;
  if (is_class && (role == Role::object || role == Role::object_or_nil)) {
    return subject() + " is a class; this step needs an object that 'object' or 'tagged' has made";
  }
  if (!is_class &&
      (follows_colon(role) || is<Dispose, Register, LoadCategory, FindClass>(action))) {
    return subject() + " is an object; this step needs a class";
  }
  if (is_tagged &&
      (role == Role::holder || (role != Role::other && is<SetClass, Destroy>(action)))) {
    return subject() + " is a tagged pointer, which has no memory for this step to change";
  }
  if (is_class && role == Role::holder && found->made_as->origin != Class::Origin::compiled) {
    return subject() + " could be disposed of, and only a compiled class keeps what is tied to it";
  }
  if (role == Role::class_of_object && found->made_as->origin == Class::Origin::allocated) {
    return subject() + " must be registered before it has objects";
  }
  if (role == Role::mere_name && found->made_as->lost != found->made_as) {
    return why_unusable(name);
  }
  return {};
}

std::optional<std::string> Model::why_object_unfit(const Action& action) const {
  const ClassId target = target_of(action);
  const auto subject = [&] { return '\'' + scenario_.names[target] + '\''; };
  if ((facts_of(action).classes[0] == Role::holder || is<Destroy>(action)) &&
      std::ranges::count(pinned_, &instance(target)) != 0) {
    return subject() + " is in the runtime's hands for an unfinished step";
  }
  if (is<Destroy>(action) && instance(target).owners != 0) {
    return subject() + " cannot be destroyed while another object owns it";
  }
  if ((is<Own, Associate, Synchronize, SetClass>(action)) &&
      instance(target).state != Instance::State::live) {
    return subject() + " has lost its last reference";
  }
  if (const auto* redirect = std::get_if<Redirect>(&action);
      redirect && redirect->other == target) {
    return subject() + " cannot be its own forwarding target";
  }
  if (is<Redirect>(action) &&
      std::ranges::count(scenario_.names.selectors, "forwardingTargetForSelector:") != 0) {
    return "a scenario with 'redirect' must leave forwardingTargetForSelector: to it";
  }
  if (is<NewTagged>(action) &&
      std::cmp_equal(std::ranges::count(objects_, Instance::Kind::tagged, &Instance::kind),
                     limits::tagged_classes)) {
    return "more than " + std::to_string(limits::tagged_classes) + " tagged pointers";
  }
  if (is<AddCounting>(action) && (find_own(named(target).instance, retain_selector) ||
                                  find_own(named(target).instance, release_selector) ||
                                  find_own(named(target).meta, alloc_selector))) {
    return subject() + " already has -retain, -release or +alloc";
  }
  return {};
}

std::optional<std::string> Model::why_call_unfit(const Action& action) const {
  if (step_ != nullptr && is<Declare, MakeBlock, NameForwarder, BeginImage, EndImage>(action)) {
    return '\'' + std::string(keyword(action)) + "' cannot stand inside a body";
  }
  if (is<Throw>(action) && !may_throw_) {
    return "an exception cannot leave a step that loads, reparents, counts or allocates";
  }
  if (const auto* declare = std::get_if<Declare>(&action);
      declare && is_fixed(declare->method.selector)) {
    return "the runtime sends '" + scenario_.names[declare->method.selector] +
           "' itself, so its signature is fixed";
  }
  std::optional<std::string> cause;
  if (is<MakeBlock, NameForwarder>(action)) {
    for_each_part(action, [&](ImpId imp) {
      const ImpUse& use = prediction_.imps[index_of(imp)];
      const std::string subject = '\'' + scenario_.names[imp] + '\'';
      if (use.is_installed || use.nature != ImpUse::Nature::function) {
        cause = subject + " is in use already";
      } else if (is<NameForwarder>(action) && bodies_[index_of(imp)] != nullptr) {
        cause = subject + " has a body, so it cannot be the forwarder";
      } else if (is<NameForwarder>(action) &&
                 std::ranges::count(prediction_.imps, ImpUse::Nature::forwarder, &ImpUse::nature) !=
                     0) {
        cause = "the forwarder has a name already";
      }
    });
  }
  if (const auto* invoke = std::get_if<Invoke>(&action)) {
    const SelectorId selector = invoke->method.selector;
    const auto kept = kept_.find({&named(invoke->target).side(invoke->method.side), selector});
    if (kept == kept_.end()) {
      cause = "no 'save' or 'method' has kept anything for this class and method";
    } else if (kept->second.method && kept->second.method.holder->owner->lost != nullptr) {
      cause = "the class that held this method has been disposed of";
    } else if (!kept->second.shape->is_called_like(*declared(selector).shape)) {
      cause = "the selector has had another signature since this was kept";
    }
  }
  return cause;
}

// An object that would outlive a class that it needs.
const Instance* Model::guest_of(const Class& host) const {
  if (host.origin == Class::Origin::compiled) {
    return nullptr; // 39
  }
  for (const Instance& object : objects_) {
    if (object.state != Instance::State::destroyed &&
        (depends_on(*object.isa->owner, host) || depends_on(*object.made_as, host))) {
      return &object;
    }
  }
  for (const Class* moved : moved_) {
    if (moved->lost == nullptr && depends_on(*moved->only.isa->owner, host) &&
        !depends_on(*moved, host)) {
      return &moved->only;
    }
  }
  return nullptr;
}

} // namespace sendcheck::reference
