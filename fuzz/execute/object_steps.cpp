// How the steps that make, mark, count and free objects are done on a runtime.
#include "fuzz/execute/executor.h"

#include <bit>

namespace sendcheck::fuzz {

using namespace scenario;

// A class's name stands for the class object here.
ObjectRef Executor::object(ClassId id) const {
  if (id == no_class) {
    return nullptr;
  }
  const LiveClass& live = classes_[index_of(id)];
  return live.kind == LiveClass::Kind::cls ? live.ref : live.instance;
}

void Executor::adopt_object(ClassId id, ClassId made_as, ObjectRef added, LiveClass::Kind kind) {
  if (added == nullptr) {
    return refuse(made_as);
  }
  classes_[index_of(id)] = {ref(made_as), added, classes_[index_of(made_as)].name, false, kind};
  receivers_[added] = {Receiver::Kind::instance, id};
}

void Executor::perform(const NewObject& step) {
  adopt_object(step.target, step.made_as, adapter_.create(ref(step.made_as)),
               LiveClass::Kind::object);
}

void Executor::perform(const NewTagged& step) {
  adopt_object(step.target, step.made_as,
               adapter_.create_tagged(ref(step.made_as), tagged_count_++), LiveClass::Kind::tagged);
}

void Executor::perform(const Destroy& step) {
  adapter_.destroy(std::exchange(classes_[index_of(step.target)], {}).instance);
}

void Executor::perform(const Associate& step) {
  holders_.push_back(step.target);
  adapter_.associate(object(step.target), intern(step.key.selector), object(step.value), false);
}

void Executor::perform(const GetAssociation& step) {
  report(Relation::association,
         adapter_.associated(object(step.target), intern(step.key.selector)));
}

void Executor::perform(const Own& step) {
  holders_.push_back(step.target);
  const void* key = &scenario_.names.selectors[index_of(step.key.selector)]; // No selector is.
  adapter_.associate(object(step.target), key, object(step.value), true);
}

void Executor::perform(const Retain& step) {
  if (ObjectRef target = object(step.target); adapter_.retain(target) != target) {
    record({Event::Kind::wrong_result});
  }
}

void Executor::perform(const Alloc& step) {
  ObjectRef added = adapter_.alloc(ref(step.target));
  if (std::bit_cast<std::uintptr_t>(added) == imp_result) {
    return; // One of the scenario's IMPs has answered.
  }
  report(Relation::class_of_new_object,
         added != nullptr ? adapter_.class_of_object(added) : nullptr);
  if (added != nullptr) {
    adapter_.destroy(added);
  }
}

// A reset knows nothing of objects. Owners let go first, while what they own is still there.
void Executor::free_objects() {
  for (const ClassId id : holders_) {
    if (ObjectRef holder = object(id)) {
      adapter_.dissociate(holder);
    }
  }
  for (const LiveClass& live : classes_) {
    if (live.kind == LiveClass::Kind::object) {
      adapter_.destroy(live.instance);
    }
  }
}

} // namespace sendcheck::fuzz
