// What a runtime reports of its classes. Numbers are the rules of docs/dispatch-rules.md.
#include "reference/model/model.h"

namespace sendcheck::reference {

using namespace scenario;

namespace {

bool is_visible(const Instance* named) {
  return named != nullptr && named->kind == Instance::Kind::of_class &&
         named->made_as->lost == nullptr && named->made_as->origin != Class::Origin::allocated;
}

} // namespace

void Model::report(Relation relation, const Node* value) {
  Receiver object{Receiver::Kind::none};
  if (value != nullptr) {
    object = {value->side == Side::meta ? Receiver::Kind::metaclass_object
                                        : Receiver::Kind::class_object,
              value->owner->name};
  }
  record(
      {.kind = Event::Kind::value, .self = object, .detail = static_cast<std::uint32_t>(relation)});
}

void Model::report_method(const Node& asked, const Definition& method) {
  record(
      {.kind = Event::Kind::method,
       .self = {asked.side == Side::meta ? Receiver::Kind::class_object : Receiver::Kind::instance,
                asked.owner->name},
       .selector = method.selector,
       .imp = quirks_.has("methods-hide-imps") ? no_imp : method.imp,
       // A runtime chooses the types of its own methods.
       .detail = is_fixed(method.selector) ? 0 : method.types});
}

// 29, 64
void Model::perform(const GetMethod& step) {
  Node& start = named(step.target).side(step.method.side);
  const SelectorId selector = step.method.selector;
  const Found found = look_up(start, selector, Purpose::get_method);
  kept_[{&start, selector}] = {found, no_imp, declared(selector).shape, true};
  if (found) {
    report_method(start, found.method());
  } else {
    record({Event::Kind::no});
  }
}

// 65: the order of different selectors is open, so both sides sort them.
void Model::perform(const ListMethods& step) {
  for (const Side side : {Side::instance, Side::meta}) {
    const Node& node = named(step.target).side(side);
    std::multimap<SelectorId, Definition> methods;
    for (std::size_t left = node.lists.all().size(); left != 0; --left) {
      for (const Definition& method : node.lists.all()[left - 1].methods) {
        methods.emplace(method.selector, method);
      }
    }
    for (const auto& [selector, method] : methods) {
      report_method(node, method);
    }
  }
}

// 66
void Model::perform(const FindClass& step) {
  const bool is_found = is_visible(by_name_[index_of(step.target)]);
  report(Relation::named_class, is_found ? &named(step.target).instance : nullptr);
  if (is_found) {
    report(Relation::named_metaclass, &named(step.target).meta);
  }
}

void Model::perform(const ListClasses& /*step*/) {
  for (const Instance* named : by_name_) {
    if (is_visible(named)) {
      report(Relation::listed_class, &named->made_as->instance);
    }
  }
}

// 67
void Model::perform(const GetLinks& step) {
  const Class& target = named(step.target);
  report(Relation::class_identity, &target.instance);
  report(Relation::metaclass_identity, &target.meta);
  report(Relation::superclass, target.instance.superclass);
  const bool hangs_on_object = quirks_.has("metaclasses-hang-on-object") != nullptr;
  if (!hangs_on_object || target.instance.superclass != nullptr) {
    report(Relation::superclass_of_metaclass, target.meta.superclass);
  }
  if (!hangs_on_object) {
    report(Relation::class_of_metaclass, target.meta.isa);
  }
}

// 55
void Model::perform(const GetClass& step) {
  report(Relation::class_of_object, instance(step.target).isa);
}

// 70: turning the message log on empties every cache.
void Model::perform(const AuditCalls& /*step*/) {
  if (!quirks_.has("no-flush")) {
    perform(Flush{no_class});
  }
  record({Event::Kind::yes});
}

} // namespace sendcheck::reference
