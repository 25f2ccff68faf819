// How the steps that make and change classes are done on a runtime.
#include "fuzz/execute/executor.h"

#include "scenario/images.h"
#include "scenario/parts.h"

#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

const char* Executor::runtime_name(ClassId id) {
  return strings_.emplace_back(name_prefix + scenario_.names[id]).c_str();
}

void Executor::adopt(ClassId id, const LiveClass& added) {
  classes_[index_of(id)] = added;
  if (added.ref == nullptr) {
    refuse(id);
    return;
  }
  name_receiver(added.ref, {Receiver::Kind::class_object, id});
  name_receiver(adapter_.metaclass(added.ref), {Receiver::Kind::metaclass_object, id});
}

ObjectRef Executor::instance_of(ClassId id) {
  LiveClass& live = classes_[index_of(id)];
  if (live.instance == nullptr) {
    live.instance = adapter_.instantiate(live.ref);
    name_receiver(live.instance, {Receiver::Kind::instance, id});
  }
  return live.instance;
}

ListsSpec Executor::lists(std::span<const Entry> entries) {
  ListsSpec spec{{}, {}, imp_for(entries, load_method) != no_imp};
  for (const auto& [method, imp] : entries) {
    (method.side == Side::meta ? spec.meta : spec.instance)
        .push_back({scenario_.names.selectors[index_of(method.selector)].c_str(),
                    intern(method.selector), imp_for_method(imp, method.selector)});
  }
  return spec;
}

MethodRef Executor::find_method(ClassId id, Method method) {
  return adapter_.find_method(ref(id), method.side, intern(method.selector));
}

void Executor::answer(bool yes) {
  record({yes ? Event::Kind::yes : Event::Kind::no});
}
void Executor::give_back(Imp old) {
  record({.kind = Event::Kind::old_imp, .imp = id_of(old)});
}

Member Executor::emit(const Action& action) {
  const ClassId id = target_of(action);
  ListsSpec spec = lists(entries_of(action));
  if (const auto* step = std::get_if<LoadClass>(&action)) {
    const char* name = runtime_name(id);
    adopt(id, {adapter_.emit_class(name, ref(step->superclass), spec), nullptr, name, true});
  }
  return {ref(id), classes_[index_of(id)].name, is<LoadCategory>(action), std::move(spec)};
}

// A dynamic linker loads one image at a time, and adapters rely on it. Without threads,
// ThreadSanitizer would only find fault with the order of this lock and the runtime's.
std::unique_lock<WatchedLock> Executor::lock_for_loading() {
  return journal_ ? std::unique_lock(load_lock_) : std::unique_lock<WatchedLock>();
}

// Several threads of a later block could otherwise each make the instance.
void Executor::finish_for_threads(ClassId id) {
  if (journal_ && ref(id) != nullptr) {
    instance_of(id);
  }
}

void Executor::load_alone(const Action& action) {
  const auto loading = lock_for_loading();
  if (const Image image{emit(action)}; image[0].target != nullptr) {
    adapter_.load({&image, 1});
    finish_for_threads(target_of(action));
  }
}

void Executor::perform(const EndImage& /*step*/) {
  const auto launch = std::exchange(launch_, {});
  std::vector<const Step*> members;
  for (const auto& steps : launch) {
    members.insert(members.end(), steps.begin(), steps.end());
  }
  std::unordered_map<const Step*, Member> emitted;
  for (const Step* member : in_dependency_order(members)) {
    if (!is_ready(member->action) || (emitted[member] = emit(member->action)).target == nullptr) {
      return;
    }
  }
  std::vector<Image> images;
  for (const auto& steps : launch) {
    images.emplace_back();
    for (const Step* member : steps) {
      images.back().push_back(std::move(emitted[member]));
    }
  }
  adapter_.load(images);
}

void Executor::perform(const SmallLists& step) {
  const NearMemory near = [](std::size_t bytes) { return running->imps_.near_memory(bytes); };
  adapter_.use_small_lists(step.are_on ? near : nullptr);
}

void Executor::perform(const Allocate& step) {
  const auto loading = lock_for_loading();
  const char* name = runtime_name(step.target);
  adopt(step.target, {adapter_.allocate(name, ref(step.superclass)), nullptr, name});
  classes_[index_of(step.target)].is_under_construction = true;
}

void Executor::perform(const Register& step) {
  const auto loading = lock_for_loading();
  classes_[index_of(step.target)].is_under_construction = false;
  adapter_.register_pair(ref(step.target));
  finish_for_threads(step.target);
}

void Executor::perform(const Dispose& step) {
  LiveClass& target = classes_[index_of(step.target)];
  adapter_.dispose(target.ref);
  if (!target.is_compiled) {
    target = {};
  }
}

void Executor::perform(const Add& step) {
  const auto& [method, imp] = step.entry;
  answer(adapter_.add(holder(step.target, method.side), intern(method.selector),
                      imp_for_method(imp, method.selector)));
}

void Executor::perform(const Replace& step) {
  const auto& [method, imp] = step.entry;
  give_back(adapter_.replace(holder(step.target, method.side), intern(method.selector),
                             imp_for_method(imp, method.selector)));
}

void Executor::perform(const Set& step) {
  MethodRef method = find_method(step.target, step.entry.method);
  give_back(method == nullptr
                ? nullptr
                : adapter_.set(method, imp_for_method(step.entry.imp, step.entry.method.selector)));
}

void Executor::perform(const Exchange& step) {
  MethodRef left = find_method(step.target, step.method);
  adapter_.exchange(left, find_method(step.other, step.other_method));
}

void Executor::perform(const Reparent& step) {
  ClassRef old = adapter_.reparent(ref(step.target), ref(step.superclass));
  record({.kind = Event::Kind::old_class, .self = receiver_of(old), .step = kind_of(step)});
}

void Executor::perform(const SetClass& step) {
  ClassRef old = adapter_.set_class(instance_of(step.target), ref(step.other));
  record({.kind = Event::Kind::old_class, .self = receiver_of(old), .step = kind_of(step)});
}

void Executor::perform(const Flush& step) {
  adapter_.flush(ref(step.target));
}

void Executor::perform(const Constant& step) {
  ClassRef fallback = ref(step.fallback);
  adapter_.make_cache_constant(ref(step.target), fallback);
  adapter_.make_cache_constant(adapter_.metaclass(ref(step.target)),
                               fallback == nullptr ? nullptr : adapter_.metaclass(fallback));
}

void Executor::perform(const PadSelectors& step) {
  const auto loading = lock_for_loading();
  for (std::uint32_t index = 0; index < step.count; ++index) {
    // No scenario can spell a name that holds '#'.
    adapter_.selector(strings_.emplace_back("pad#" + std::to_string(++padding_)).c_str());
    recorder_.tick();
  }
}

void Executor::perform(const Responds& step) {
  answer(adapter_.responds(holder(step.target, step.method.side), intern(step.method.selector)));
}

} // namespace sendcheck::fuzz
