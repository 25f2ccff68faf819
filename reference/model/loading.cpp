// Classes, categories and images, and their +load. Numbers are the rules of docs/dispatch-rules.md.
#include "reference/model/model.h"

#include "scenario/images.h"
#include "scenario/parts.h"

#include <utility>

namespace sendcheck::reference {

using namespace scenario;

namespace {

// Each +load is called whichever wins, so that shows only to a step that looks it up or lists it.
bool may_show_load(const Action& action) {
  return is<ListMethods>(action) ||
         (!is<LoadClass, LoadCategory>(action) && mentions(action, load_selector));
}

bool has_competing_categories(const Scenario& scenario, std::span<const Step* const> members) {
  std::map<std::tuple<ClassId, Side, SelectorId>, const Step*> first;
  for (const Step* member : members) {
    for (const auto& [method, imp] : entries_of(member->action)) {
      const std::tuple key(target_of(member->action), method.side, method.selector);
      if (is<LoadCategory>(member->action) &&
          first.try_emplace(key, member).first->second != member &&
          (method != load_method || any_step(scenario, may_show_load))) {
        return true;
      }
    }
  }
  return false;
}

} // namespace

// 13: the list's own +load, never an inherited or overriding one.
void Model::schedule_load(std::vector<PendingLoad>& queue, Class& target,
                          std::span<const Entry> entries) {
  if (const ImpId load = imp_for(entries, load_method); load != no_imp) {
    if (std::exchange(prediction_.imps[index_of(load)].is_load, true)) {
      refuse_for("no-shared-load");
    }
    const bool is_of_class = &queue == &class_loads_;
    const bool waits =
        !is_of_class && target.is_loading && quirks_.has("category-load-waits-for-class");
    if (entries_in_step_ != 0 && quirks_.has("nested-load-runs-at-once") && !waits) {
      const bool was_calling = std::exchange(calling_loads_, true);
      const auto earlier = std::ssize(category_loads_);
      call_load({&target, load}, is_of_class);
      for (auto index = earlier; is_of_class && index < std::ssize(category_loads_); ++index) {
        if (const PendingLoad held = category_loads_.begin()[index]; held.target == &target) {
          category_loads_.erase(category_loads_.begin() + index--);
          call_load(held, false);
        }
      }
      calling_loads_ = was_calling;
      return;
    }
    queue.push_back({&target, load});
  }
  if (!calling_loads_) { // 14
    calling_loads_ = true;
    call_loads();
    calling_loads_ = false;
  }
}

void Model::call_load(PendingLoad load, bool is_of_class) {
  const bool was_loading = load.target->is_loading;
  load.target->is_loading = was_loading || is_of_class;
  enter(load.imp, {load.target, Receiver::Kind::class_object}, load_selector, no_selector);
  load.target->is_loading = was_loading;
}

// 12: all waiting classes, then the categories that were waiting at that point.
void Model::call_loads() {
  while (!class_loads_.empty() || !category_loads_.empty()) {
    auto& queue = class_loads_.empty() ? category_loads_ : class_loads_;
    const std::vector<PendingLoad> round = queue;
    for (const PendingLoad& load : round) {
      call_load(load, &queue == &class_loads_);
      queue.erase(queue.begin());
    }
  }
}

void Model::perform(const LoadClass& step) {
  Class& added = create(step.target, step.superclass, Class::Origin::compiled);
  attach(added, step.entries);
  if (step.superclass == no_class && !find_own(added.meta, initialize_selector) &&
      !quirks_.has("initialize-only-if-present")) {
    added.meta.lists.add({nullptr, {{initialize_selector, runtime_imp}}}); // 17
  }
  schedule_load(class_loads_, added, step.entries);
}

void Model::perform(const LoadCategory& step) {
  attach(named(step.target), step.entries);
  schedule_load(category_loads_, named(step.target), step.entries);
}

// 54: any order in which no +load comes before that of a class which it needs.
void Model::call_loads_in_any_order() {
  while (!class_loads_.empty() || !category_loads_.empty()) {
    const std::size_t now = prediction_.trace.size();
    const Event seen = now < observed_.size() ? observed_[now] : Event{Event::Kind::end_of_step};
    if (class_loads_.size() + category_loads_.size() > 1) {
      first_choice_ = first_choice_.value_or(now);
    }
    // The classes wait in an order that has superclasses first, so the very first is always ready.
    auto* queue = class_loads_.empty() ? &category_loads_ : &class_loads_;
    auto next = queue->begin();
    for (auto* other : {&category_loads_, &class_loads_}) {
      const auto is_ready_and_seen = [&](const PendingLoad& load) {
        return load.imp == seen.imp && load.target->name == seen.self.of &&
               std::ranges::none_of(class_loads_, [&](const PendingLoad& earlier) {
                 return &earlier != &load &&
                        distance_up(load.target->instance, &earlier.target->instance);
               });
      };
      if (const auto found = std::ranges::find_if(*other, is_ready_and_seen);
          found != other->end()) {
        queue = other;
        next = found;
      }
    }
    const PendingLoad load = *next;
    queue->erase(next);
    if (bodies_[index_of(load.imp)] != nullptr) {
      const Difference* is_free = quirks_.has("load-order-is-free");
      prediction_.undefined.push_back(
          is_free != nullptr ? lacking(*step_, *is_free)
                             : Undefined{step_, "a +load can have no body where several images "
                                                "load together, since their order is open"});
    }
    call_load(load, queue == &class_loads_);
  }
}

void Model::perform(const BeginImage& /*step*/) {
  if (!launch_) {
    launch_ = Launch();
  }
  ++launch_->images;
}

// 12, 14, 54: everything is attached before the first +load.
void Model::perform(const EndImage& /*step*/) {
  const Launch launch = *std::exchange(launch_, {});
  if (has_competing_categories(scenario_, launch.members)) {
    refuse_for("no-competing-categories");
  }
  calling_loads_ = true;
  for (const Step* member : in_dependency_order(launch.members)) {
    run_step(*member, member->action);
  }
  if (launch.images > 1 || (launch.members.size() > 1 && quirks_.has("load-order-is-free"))) {
    call_loads_in_any_order();
  }
  call_loads();
  calling_loads_ = false;
}

} // namespace sendcheck::reference
