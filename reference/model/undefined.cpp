// Steps whose behaviour the rules leave undefined, and the words that say why.
#include "reference/model/model.h"

#include "scenario/limits.h"
#include "scenario/parts.h"

#include <algorithm>
#include <utility>

namespace sendcheck::reference {

using namespace scenario;

namespace {

std::size_t height_below(const Node& node) {
  std::size_t height = 0;
  for (const Node* subclass : node.subclasses) {
    height = std::max(height, 1 + height_below(*subclass));
  }
  return height;
}

bool is_super_of_instance(const Action& action) {
  const auto* send = std::get_if<Send>(&action);
  return send != nullptr && send->is_super() && send->method.side == Side::instance;
}

} // namespace

std::optional<std::string> Model::why_undefined(const Action& action) const {
  const ClassId target = target_of(action);
  const auto name = [&] { return '\'' + scenario_.names[target] + '\''; };
  const bool defines = defined_by(action) != no_class;
  if (introduced_by(action) != no_class && by_name_[index_of(target)] != nullptr &&
      (!defines || named(target).lost != &named(target) || named(target).name != target)) {
    return (defines ? "class " : "") + name() + " is already defined";
  }

  std::optional<std::string> cause;
  for_each_name(action, [&](ClassId used, Role role) {
    if (!cause && must_exist(role)) {
      cause = why_unusable(used);
    }
    if (!cause) {
      cause = why_not_as(used, role, action);
    }
  });
  if (!cause) {
    cause = why_object_unfit(action);
  }
  if (!cause) {
    cause = why_call_unfit(action);
  }
  if (cause) {
    return cause;
  }
  if (has_threads_ && facts_of(action).has(alone)) {
    return "a scenario with threads cannot have '" + std::string(keyword(action)) + '\'';
  }
  if (is<EndImage>(action) && !launch_) {
    return "no 'image' is open";
  }
  if (is<ListClasses>(action) && std::ranges::any_of(classes_, [](const Class& any) {
        return any.lost != nullptr && any.lost != &any;
      })) {
    return "the classes cannot be listed while one depends on a class that has been disposed of";
  }

  if (facts_of(action).has(relinks) && named(target).instance.superclass == nullptr) {
    return name() + " is a root class, which cannot be given a superclass";
  }
  if (const ClassId* superclass = superclass_of(action); superclass && *superclass != no_class) {
    return why_not_superclass(*superclass, defines ? no_class : target);
  }
  if (is<LoadCategory>(action) && named(target).origin == Class::Origin::allocated) {
    return name() + " must be registered before it takes a category";
  }
  if (is<Register>(action) && named(target).origin != Class::Origin::allocated) {
    return name() + " is already registered";
  }
  if (is<Dispose>(action) && named(target).origin != Class::Origin::compiled &&
      is_in_use(named(target))) {
    return name() + " cannot be disposed of while an unfinished step is using it";
  }
  if (const auto* send = std::get_if<Send>(&action);
      send && send->is_super() && start_of(instance(target), *send) == nullptr) {
    return name() + " is a root class, so it has no super";
  }
  if (const Instance* guest = is<Dispose>(action) ? guest_of(named(target)) : nullptr) {
    return name() + " cannot be disposed of, since the object '" + scenario_.names[guest->name] +
           "' needs it";
  }
  if (is_super_of_instance(action) && instance(target).isa != &named(target).instance) {
    return "the instance of " + name() + " has another class, so no method of " + name() +
           " could send to its super";
  }
  // Runtimes differ in whether a send reads its receiver's class again after a hook has run.
  if (is<SetClass>(action) && std::ranges::count(in_use_, &named(target)) != 0) {
    return "the instance of " + name() + " cannot change class while an unfinished step is using " +
           name();
  }
  if (is<SetClass>(action) && has_threads_ && any_step(scenario_, is_super_of_instance)) {
    return "with threads, a scenario cannot have both 'setclass' and a super send to an instance";
  }
  if (const auto* pad = std::get_if<PadSelectors>(&action);
      pad && selector_count_ + pad->count > limits::selectors) {
    return "more than " + std::to_string(limits::selectors) + " selectors";
  }
  return {};
}

std::optional<std::string> Model::why_unusable(ClassId name) const {
  const Instance* object = by_name_[index_of(name)];
  const Class* found = object != nullptr ? object->made_as : nullptr;
  if (object != nullptr && object->state == Instance::State::destroyed) {
    return '\'' + scenario_.names[name] + "' has been destroyed";
  }
  if (found != nullptr && found->lost == nullptr) {
    return {};
  }
  const std::string subject = "class '" + scenario_.names[name] + '\'';
  if (found == nullptr) {
    return subject + " is not defined yet when this step runs";
  }
  if (found->lost == found) {
    return subject + " has been disposed of";
  }
  return subject + " depends on '" + scenario_.names[found->lost->name] +
         "', which has been disposed of";
}

// `below` is the existing class that would move under it, if any.
std::optional<std::string> Model::why_not_superclass(ClassId name, ClassId below) const {
  const Class& superclass = named(name);
  if (superclass.origin == Class::Origin::allocated) {
    return '\'' + scenario_.names[name] + "' must be registered before it is a superclass";
  }
  std::size_t depth = *distance_up(superclass.instance, nullptr) + 1;
  if (below != no_class) {
    if (distance_up(superclass.instance, &named(below).instance)) {
      return "superclass cycle: '" + scenario_.names[below] + "' would inherit from itself";
    }
    depth += height_below(named(below).instance);
  }
  if (depth > limits::depth) {
    return "a chain of more than " + std::to_string(limits::depth) + " classes";
  }
  return {};
}

std::optional<std::string> Model::why_misplaced(const Step& step) {
  if (!is<BeginImage>(step.action) || launch_) {
    return {};
  }
  const Step* const end = scenario_.steps.data() + scenario_.steps.size();
  const Step* next = unclosed_until_ != nullptr ? std::max(unclosed_until_, &step) : &step;
  next = std::find_if_not(next, end, [](const Step& later) {
    return later.thread == 0 && is<BeginImage, LoadClass, LoadCategory>(later.action);
  });
  if (next != end && next->thread == 0 && is<EndImage>(next->action)) {
    return {};
  }
  unclosed_until_ = next;
  return "only 'class', 'category' and 'image' may stand between 'image' and its 'endimage'";
}

bool Model::is_in_use(const Class& target) const {
  const auto needs_target = [&](const Class* user) { return depends_on(*user, target); };
  const auto load_needs_target = [&](const PendingLoad& load) { return needs_target(load.target); };
  return target.initialization == Class::Initialization::waiting ||
         std::any_of(in_use_.begin(), in_use_.end(), needs_target) ||
         std::any_of(class_loads_.begin(), class_loads_.end(), load_needs_target) ||
         std::any_of(category_loads_.begin(), category_loads_.end(), load_needs_target);
}

} // namespace sendcheck::reference
