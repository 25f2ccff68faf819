// Runs steps and bodies, and records what the runtime calls.
#include "fuzz/execute/executor.h"

#include "scenario/limits.h"
#include "scenario/parts.h"
#include "scenario/threads.h"

#include <bit>
#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

bool has_signature(const Scenario& scenario) {
  return std::ranges::any_of(scenario.steps,
                             [](const Step& step) { return is<Declare>(step.action); });
}

// A lock that is no meeting place, and that ThreadSanitizer does not take for an order of events.
class Spin {
public:
  explicit Spin(std::atomic_flag& flag) : flag_(flag) {
    while (flag_.test_and_set(std::memory_order_acquire)) {
    }
  }
  Spin(const Spin&) = delete;
  Spin& operator=(const Spin&) = delete;
  ~Spin() { flag_.clear(std::memory_order_release); }

private:
  std::atomic_flag& flag_;
  Stepping stepping_{false};
};

} // namespace

ImpPool& Executor::imps_for(const Scenario& scenario) {
  static ImpPool plain([](ObjectRef self, SelectorRef selector, SelectorRef argument, ImpId id) {
    return running->enter_plainly(id, self, selector, argument);
  });
  if (!has_signature(scenario)) {
    plain.reserve(scenario.names.imps.size());
    return plain;
  }
  static ImpPool typed(
      [](Registers& registers, std::uint32_t number) { running->enter_with(registers, number); });
  typed.reserve(scenario.names.imps.size() + 2); // The forward handlers come last.
  return typed;
}

Executor::Executor(const Scenario& scenario, Events certain, Adapter& adapter, Recorder& recorder)
    : scenario_(scenario), certain_(certain), adapter_(adapter), recorder_(recorder),
      imps_(imps_for(scenario)), bodies_(bodies_by_imp(scenario)),
      classes_(scenario.names.classes.size()), selectors_(scenario.names.selectors.size()) {
  running = this;
  Hooks hooks{[](ObjectRef self, SelectorRef selector, SelectorRef argument) {
                return running->enter_plainly(no_imp, self, selector, argument);
              },
              nullptr, [](ObjectRef receiver) { return running->take_target(receiver); }};
  if (has_signature(scenario)) {
    hooks.forward = imps_[id_at<ImpId>(bodies_.size())];
    hooks.forward_in_memory = imps_[id_at<ImpId>(bodies_.size() + 1)];
  }
  adapter_.start(hooks);
  recorder_.started();
  for (std::size_t hook = 0; hook < hook_selector_count; ++hook) {
    intern(id_at<SelectorId>(hook));
  }
}

Executor::~Executor() {
  is_over_ = true;
  if (adapter_.can_reset()) {
    free_objects();
  }
  for (const auto& [id, special] : special_imps_) {
    if (special.is_block && special.imp != nullptr && !departed_) {
      adapter_.remove_block(special.imp);
    }
  }
  adapter_.finish();
  imps_.free_near_memory();
  running = nullptr;
}

void Executor::run() {
  const std::size_t first = first_block(scenario_);
  for (const Step& step : std::span(scenario_.steps).first(first)) {
    entries_in_step = 0;
    if (!launch_.empty() && is<LoadClass, LoadCategory>(step.action)) {
      launch_.back().push_back(&step);
    } else {
      run_catching(step.action);
    }
    record({Event::Kind::end_of_step});
    if (departed_) {
      return;
    }
  }
  if (first != scenario_.steps.size()) {
    freeze_tables();
    adapter_.expect_threads();
    journal_.emplace(recorder_).run(scenario_, adapter_.code(), [this](const Action& action) {
      entries_in_step = 0;
      run_step(action);
    });
  }
}

// But for a new class, threads only read the tables. A lock around them would hide races.
void Executor::freeze_tables() {
  receivers_.reserve(3 * classes_.size());
  const auto is_named_by_a_step = [&](SelectorId id) {
    return any_step(scenario_, [&](const Action& action) { return mentions(action, id); });
  };
  for (std::size_t index = 0; index < selectors_.size(); ++index) {
    if (const auto id = id_at<SelectorId>(index); !is_fixed(id) || is_named_by_a_step(id)) {
      intern(id);
    }
  }
  for (std::size_t index = 0; index < classes_.size(); ++index) {
    if (classes_[index].ref != nullptr) {
      instance_of(id_at<ClassId>(index));
    }
  }
}

// For the events that only a concurrent run has.
void Executor::mark(Event::Kind kind) {
  if (journal_) {
    journal_->record({kind});
  }
}

void Executor::record(const Event& event) {
  if (journal_) {
    journal_->record(event);
    return;
  }
  departed_ = departed_ || (recorded_ < certain_.size() && certain_[recorded_] != event);
  ++recorded_;
  recorder_.record(event);
}

std::uintptr_t Executor::enter(ImpId imp, ObjectRef self, SelectorRef selector,
                               SelectorRef argument, std::optional<Damage> damage) {
  if (is_over_) {
    return std::bit_cast<std::uintptr_t>(self);
  }
  const Stepping stepping(false);
  Event event{imp == no_imp ? Event::Kind::forwarded : Event::Kind::entered, receiver_of(self),
              id_of(selector), no_selector, imp};
  // The argument register holds garbage unless this is a resolver's selector.
  if (is_resolver(event.selector) && argument != nullptr) {
    event.resolving = id_of(argument);
  }
  meet_here(Meeting::entry);
  record(event);
  if (damage) {
    record({.kind = Event::Kind::wrong_argument, .detail = damage->packed()});
  }
  const bool resolves = event.resolving != no_selector;
  const Body* body = imp == no_imp ? nullptr : bodies_[index_of(imp)];
  bool result = true;
  if (++entries_in_step <= limits::bodies_per_step && body != nullptr && is_named(event.self.of) &&
      is_named(event.selector)) {
    result = run_body(*body, event.self.of, resolves ? event.resolving : event.selector);
  }
  last_returned = {self, selector};
  meet_here(Meeting::exit);
  mark(Event::Kind::returned);
  return resolves ? static_cast<std::uintptr_t>(result) : result_for(self, event.selector);
}

std::uintptr_t Executor::result_for(ObjectRef self, SelectorId selector) {
  // A runtime keeps what -retain returns in place of the object.
  return selector == retain_selector ? std::bit_cast<std::uintptr_t>(self) : imp_result;
}

bool Executor::run_body(const Body& body, ClassId self, SelectorId selector) {
  const InFlight none(nullptr);
  bool result = true;
  bool catches = false;
  for (const Step& step : body.steps) {
    if (const auto* returned = std::get_if<Return>(&step.action)) {
      result = returned->result;
    }
    catches = catches || is<Catch>(step.action);
    const Action action = bound(step.action, self, selector);
    catches ? run_in_runtimes_try(action) : run_step(action);
  }
  return result;
}

void Executor::run_catching(const Action& action) {
  try {
    run_step(action);
  } catch (...) {
    if (!std::exchange(is_throwing_, false)) {
      throw;
    }
    record({has_skipped_cleanup() ? Event::Kind::wrong_result : Event::Kind::caught});
  }
}

void Executor::run_in_runtimes_try(const Action& action) {
  const Unwinding unwinding = adapter_.unwinding();
  if (unwinding.personality == nullptr) {
    return run_catching(action);
  }
  const Landing landing = call_in_try(unwinding, [&] { run_step(action); });
  if (landing != Landing::none) {
    const bool is_due = !has_skipped_cleanup() && std::exchange(is_throwing_, false) &&
                        landing == Landing::in_catch;
    record({is_due ? Event::Kind::caught : Event::Kind::wrong_result});
  }
}

void Executor::name_receiver(const void* object, Receiver receiver) {
  const Spin spin(are_receivers_in_use_);
  receivers_[object] = receiver;
}

Receiver Executor::receiver_of(ObjectRef object) const {
  const Spin spin(are_receivers_in_use_);
  const auto known = receivers_.find(object);
  return known == receivers_.end() ? Receiver{} : known->second;
}

SelectorId Executor::id_of(SelectorRef selector) {
  if (const auto known = selector_ids_.find(selector); known != selector_ids_.end()) {
    return known->second;
  }
  // A runtime with typed selectors has several pointers for one name.
  const char* name = selector == nullptr ? nullptr : adapter_.name_of(selector);
  for (std::size_t index = 0; name != nullptr && index < selectors_.size(); ++index) {
    if (scenario_.names.selectors[index] == name) {
      return journal_ ? id_at<SelectorId>(index)
                      : selector_ids_[selector] = id_at<SelectorId>(index);
    }
  }
  return no_selector;
}

SelectorRef Executor::intern(SelectorId id) {
  SelectorRef& selector = selectors_[index_of(id)];
  if (selector == nullptr) {
    selector = adapter_.selector(scenario_.names.selectors[index_of(id)].c_str());
    selector_ids_.emplace(selector, id);
    recorder_.tick();
  }
  return selector;
}

bool Executor::is_ready(const Action& action) {
  // The model has shown that every class exists, unless the runtime has already gone astray.
  ClassId missing = no_class;
  for_each_name(action, [&](ClassId id, Role role) {
    missing = must_exist(role) && ref(id) == nullptr ? id : missing;
  });
  if (missing != no_class) {
    refuse(missing);
  }
  return missing == no_class;
}

void Executor::run_step(const Action& action) {
  for_each_part(action, [&](SelectorId id) { intern(id); });
  mark(Event::Kind::began);
  meet_here(Meeting::call);
  if (is_ready(action)) {
    const Stepping stepping(true);
    std::visit([this](const auto& step) { perform(step); }, action);
  }
  mark(Event::Kind::ended);
}

} // namespace sendcheck::fuzz
