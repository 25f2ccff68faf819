// How the steps that ask a runtime what it holds are done.
#include "fuzz/execute/executor.h"

#include "scenario/shape_text.h"

namespace sendcheck::fuzz {

using namespace scenario;

void Executor::report(Relation relation, ObjectRef value) {
  record({.kind = Event::Kind::value,
          .self = value == nullptr ? Receiver{Receiver::Kind::none} : receiver_of(value),
          .detail = static_cast<std::uint32_t>(relation)});
}

Event Executor::describe(ClassId id, Side side, MethodRef method) {
  const MethodInfo info = adapter_.describe(method);
  Event event{.kind = Event::Kind::method,
              .self = {side == Side::meta ? Receiver::Kind::class_object : Receiver::Kind::instance,
                       receiver_of(ref(id)).of},
              .selector = id_of(info.selector),
              .imp = adapter_.profile().has("methods-hide-imps") ? no_imp : id_of(info.imp)};
  const std::string_view types = info.types != nullptr ? info.types : "";
  if (is_fixed(event.selector) || types == default_encoding) {
    return event;
  }
  const auto known = types_.find(types);
  event.detail = known != types_.end() ? known->second : unknown_types;
  return event;
}

void Executor::perform(const GetMethod& step) {
  MethodRef method = find_method(step.target, step.method);
  kept_[{holder(step.target, step.method.side), step.method.selector}] = {nullptr, method};
  record(method != nullptr ? describe(step.target, step.method.side, method)
                           : Event{Event::Kind::no});
}

void Executor::perform(const ListMethods& step) {
  for (const Side side : {Side::instance, Side::meta}) {
    std::multimap<SelectorId, Event> methods;
    for (MethodRef method : adapter_.methods_of(holder(step.target, side))) {
      const Event event = describe(step.target, side, method);
      methods.emplace(event.selector, event);
    }
    for (const auto& [selector, event] : methods) {
      record(event);
    }
  }
}

void Executor::perform(const FindClass& step) {
  const char* name = runtime_name(step.target);
  ClassRef found = adapter_.class_named(name, Side::instance);
  report(Relation::named_class, found);
  if (found != nullptr) {
    report(Relation::named_metaclass, adapter_.class_named(name, Side::meta));
  }
}

void Executor::perform(const ListClasses& /*step*/) {
  std::multimap<ClassId, ClassRef> own;
  for (ClassRef any : adapter_.all_classes()) {
    if (std::string_view(adapter_.describe(any).name).starts_with(name_prefix)) {
      own.emplace(receiver_of(any).of, any);
    }
  }
  for (const auto& [id, listed] : own) {
    report(Relation::listed_class, listed);
  }
}

void Executor::perform(const GetLinks& step) {
  ClassRef meta = holder(step.target, Side::meta);
  const std::array infos{adapter_.describe(ref(step.target)), adapter_.describe(meta)};
  const auto described = [&](const ClassInfo& info) -> ObjectRef {
    const bool has_name =
        info.name != nullptr && std::string_view(info.name) == classes_[index_of(step.target)].name;
    return !has_name ? nullptr : info.is_metaclass ? meta : ref(step.target);
  };
  report(Relation::class_identity, described(infos[0]));
  report(Relation::metaclass_identity, described(infos[1]));
  report(Relation::superclass, infos[0].superclass);
  const bool hangs_on_object = adapter_.profile().has("metaclasses-hang-on-object") != nullptr;
  if (!hangs_on_object || infos[0].superclass != nullptr) {
    report(Relation::superclass_of_metaclass, infos[1].superclass);
  }
  if (!hangs_on_object) {
    report(Relation::class_of_metaclass, adapter_.metaclass(meta));
  }
}

void Executor::perform(const GetClass& step) {
  report(Relation::class_of_object, adapter_.class_of_object(instance_of(step.target)));
}

void Executor::audit(Topic topic, ClassId id) {
  answer(adapter_.audit(topic, ref(id), classes_[index_of(id)].is_under_construction));
}

} // namespace sendcheck::fuzz
