#include "fuzz/engine/executor.h"

#include "fuzz/engine/imp_pool.h"
#include "fuzz/engine/journal.h"
#include "scenario/limits.h"
#include "scenario/parts.h"
#include "scenario/threads.h"
#include "support/errors.h"

#include <deque>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// What every IMP but a resolver returns, so that a send can be seen to hand it back.
constexpr std::uintptr_t imp_result = 0x5e9dc4ec5e9dc401;

class Executor {
public:
  Executor(const Scenario& scenario, Events certain, Adapter& adapter, Recorder& recorder)
      : scenario_(scenario), certain_(certain), adapter_(adapter), recorder_(recorder),
        bodies_(bodies_by_imp(scenario)), classes_(scenario.names.classes.size()),
        selectors_(scenario.names.selectors.size()) {
    running = this;
    prepare_to_execute(scenario);
    adapter_.start([](ObjectRef self, SelectorRef selector, SelectorRef argument) {
      return running->enter(no_imp, self, selector, argument);
    });
    recorder_.started();
    for (std::size_t hook = 0; hook < hook_selector_count; ++hook) {
      intern(id_at<SelectorId>(hook));
    }
  }
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor() {
    adapter_.finish();
    running = nullptr;
  }

  void run() {
    const std::size_t first = first_block(scenario_);
    for (const Step& step : std::span(scenario_.steps).first(first)) {
      entries_in_step = 0;
      run_step(step.action);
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

  static ImpPool& imps() {
    static ImpPool pool([](ObjectRef self, SelectorRef selector, SelectorRef argument, ImpId id) {
      return running->enter(id, self, selector, argument);
    });
    return pool;
  }

private:
  struct LiveClass {
    ClassRef ref = nullptr;
    ObjectRef instance = nullptr;
    const char* name = nullptr;
    bool is_compiled = false;
  };

  // An IMP is a bare function pointer, so it finds its executor here.
  static inline Executor* running = nullptr;

  static inline thread_local std::size_t entries_in_step = 0;
  static inline thread_local std::pair<ObjectRef, SelectorRef> last_returned;

  // Threads only read the tables. A lock around them would hide races, or make some.
  void freeze_tables() {
    for (std::size_t index = 0; index < selectors_.size(); ++index) {
      intern(id_at<SelectorId>(index));
    }
    for (std::size_t index = 0; index < classes_.size(); ++index) {
      if (classes_[index].ref != nullptr) {
        instance_of(id_at<ClassId>(index));
      }
    }
  }

  // For the events that only a concurrent run has.
  void mark(Event::Kind kind) {
    if (journal_) {
      journal_->record({kind});
    }
  }

  void record(const Event& event) {
    if (journal_) {
      journal_->record(event);
      return;
    }
    departed_ = departed_ || (recorded_ < certain_.size() && certain_[recorded_] != event);
    ++recorded_;
    recorder_.record(event);
  }

  std::uintptr_t enter(ImpId imp, ObjectRef self, SelectorRef selector, SelectorRef argument) {
    const Stepping stepping(false);
    Event event{imp == no_imp ? Event::Kind::forwarded : Event::Kind::entered, receiver_of(self),
                id_of(selector), no_selector, imp};
    // The argument register holds garbage unless this is a resolver's selector.
    if (is_resolver(event.selector) && argument != nullptr) {
      event.resolving = id_of(argument);
    }
    record(event);
    const bool resolves = event.resolving != no_selector;
    const Body* body = imp == no_imp ? nullptr : bodies_[index_of(imp)];
    bool result = true;
    if (++entries_in_step <= limits::bodies_per_step && body != nullptr &&
        is_named(event.self.of) && is_named(event.selector)) {
      for (const Step& step : body->steps) {
        if (const auto* returned = std::get_if<Return>(&step.action)) {
          result = returned->result;
        }
        run_step(bound(step.action, event.self.of, resolves ? event.resolving : event.selector));
      }
    }
    last_returned = {self, selector};
    mark(Event::Kind::returned);
    return resolves ? static_cast<std::uintptr_t>(result) : imp_result;
  }

  [[nodiscard]] Receiver receiver_of(ObjectRef object) const {
    const auto known = receivers_.find(object);
    return known == receivers_.end() ? Receiver{} : known->second;
  }

  SelectorId id_of(SelectorRef selector) {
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

  SelectorRef intern(SelectorId id) {
    SelectorRef& selector = selectors_[index_of(id)];
    if (selector == nullptr) {
      selector = adapter_.selector(scenario_.names.selectors[index_of(id)].c_str());
      selector_ids_.emplace(selector, id);
      recorder_.tick();
    }
    return selector;
  }

  void run_step(const Action& action) {
    // The model has shown that every class exists, unless the runtime has already gone astray.
    ClassId missing = no_class;
    for_each_part(action, Overloaded{[&](ClassId id) {
                                       if (id != no_class && id != defined_by(action) &&
                                           ref(id) == nullptr) {
                                         missing = id;
                                       }
                                     },
                                     [&](SelectorId id) { intern(id); }});
    mark(Event::Kind::began);
    if (missing != no_class) {
      refuse(missing);
    } else {
      const Stepping stepping(true);
      std::visit([this](const auto& step) { perform(step); }, action);
    }
    mark(Event::Kind::ended);
  }

  void refuse(ClassId id) { record({Event::Kind::refused, {Receiver::Kind::class_object, id}}); }

  [[nodiscard]] ClassRef ref(ClassId id) const {
    return id == no_class ? nullptr : classes_[index_of(id)].ref;
  }

  ClassRef holder(ClassId id, Side side) {
    return side == Side::meta ? adapter_.metaclass(ref(id)) : ref(id);
  }

  // Prefixed, because a runtime has classes of its own, such as Object.
  const char* runtime_name(ClassId id) {
    return strings_.emplace_back("SC_" + scenario_.names[id]).c_str();
  }

  void adopt(ClassId id, const LiveClass& added) {
    classes_[index_of(id)] = added;
    if (added.ref == nullptr) {
      refuse(id);
      return;
    }
    receivers_[added.ref] = {Receiver::Kind::class_object, id};
    receivers_[adapter_.metaclass(added.ref)] = {Receiver::Kind::metaclass_object, id};
  }

  ObjectRef instance_of(ClassId id) {
    LiveClass& live = classes_[index_of(id)];
    if (live.instance == nullptr) {
      live.instance = adapter_.instantiate(live.ref);
      receivers_[live.instance] = {Receiver::Kind::instance, id};
    }
    return live.instance;
  }

  ListsSpec lists(const std::vector<Entry>& entries) {
    ListsSpec spec{{}, {}, imp_for(entries, load_method) != no_imp};
    for (const auto& [method, imp] : entries) {
      (method.side == Side::meta ? spec.meta : spec.instance)
          .push_back({scenario_.names.selectors[index_of(method.selector)].c_str(),
                      intern(method.selector), imps()[imp]});
    }
    return spec;
  }

  MethodRef find_method(ClassId id, Method method) {
    return adapter_.find_method(ref(id), method.side, intern(method.selector));
  }

  void answer(bool yes) { record({yes ? Event::Kind::yes : Event::Kind::no}); }
  void give_back(Imp old) { record({.kind = Event::Kind::old_imp, .imp = imps().id_of(old)}); }

  void perform(const LoadClass& step) {
    const ListsSpec spec = lists(step.entries);
    const char* name = runtime_name(step.target);
    ClassRef emitted = adapter_.emit_class(name, ref(step.superclass), spec);
    adopt(step.target, {emitted, nullptr, name, true});
    if (emitted != nullptr) {
      adapter_.load_class(emitted, spec.has_load);
    }
  }

  void perform(const LoadCategory& step) {
    // A dynamic linker loads one image at a time, and adapters rely on it.
    const std::lock_guard loading(load_lock_);
    const LiveClass& target = classes_[index_of(step.target)];
    adapter_.load_category(target.ref, target.name, lists(step.entries));
  }

  void perform(const Allocate& step) {
    const char* name = runtime_name(step.target);
    adopt(step.target, {adapter_.allocate(name, ref(step.superclass)), nullptr, name});
  }

  void perform(const Register& step) { adapter_.register_pair(ref(step.target)); }

  void perform(const Dispose& step) {
    LiveClass& target = classes_[index_of(step.target)];
    adapter_.dispose(target.ref);
    if (!target.is_compiled) {
      target = {};
    }
  }

  void perform(const Add& step) {
    const auto& [method, imp] = step.entry;
    answer(adapter_.add(holder(step.target, method.side), intern(method.selector), imps()[imp]));
  }

  void perform(const Replace& step) {
    const auto& [method, imp] = step.entry;
    give_back(
        adapter_.replace(holder(step.target, method.side), intern(method.selector), imps()[imp]));
  }

  void perform(const Set& step) {
    MethodRef method = find_method(step.target, step.entry.method);
    give_back(method == nullptr ? nullptr : adapter_.set(method, imps()[step.entry.imp]));
  }

  void perform(const Exchange& step) {
    MethodRef left = find_method(step.target, step.method);
    adapter_.exchange(left, find_method(step.other, step.other_method));
  }

  void perform(const Reparent& step) {
    ClassRef old = adapter_.reparent(ref(step.target), ref(step.superclass));
    record({.kind = Event::Kind::old_class, .self = receiver_of(old), .step = kind_of(step)});
  }

  void perform(const SetClass& step) {
    ClassRef old = adapter_.set_class(instance_of(step.target), ref(step.other));
    record({.kind = Event::Kind::old_class, .self = receiver_of(old), .step = kind_of(step)});
  }

  void perform(const Flush& step) { adapter_.flush(ref(step.target)); }

  void perform(const Constant& step) {
    ClassRef fallback = ref(step.fallback);
    adapter_.make_cache_constant(ref(step.target), fallback);
    adapter_.make_cache_constant(adapter_.metaclass(ref(step.target)),
                                 fallback == nullptr ? nullptr : adapter_.metaclass(fallback));
  }

  void perform(const PadSelectors& step) {
    for (std::uint32_t index = 0; index < step.count; ++index) {
      // No scenario can spell a name that holds '#'.
      adapter_.selector(strings_.emplace_back("pad#" + std::to_string(++padding_)).c_str());
      recorder_.tick();
    }
  }

  void perform(const OrderSelectors& /*already registered*/) {}
  void perform(const Return& /*read by the body's loop*/) {}

  void perform(const Send& step) {
    SelectorRef selector = intern(step.method.selector);
    if (step.target == no_class) {
      const bool is_zero = adapter_.send(step.route, nullptr, nullptr, selector) == 0;
      record({is_zero ? Event::Kind::nil : Event::Kind::wrong_result});
      return;
    }
    const Side side = step.method.side;
    ObjectRef receiver = side == Side::meta ? ref(step.target) : instance_of(step.target);
    last_returned = {};
    ClassRef isa = side == Side::meta ? holder(step.target, side)
                                      : adapter_.class_of(receiver, ref(step.target));
    const std::uintptr_t result = adapter_.send(step.route, receiver, isa, selector);
    // The runtime's own empty +initialize returns nothing in particular, and leaves no event.
    if (last_returned == std::pair(receiver, selector) && !is_hook(step.method.selector) &&
        result != imp_result) {
      record({Event::Kind::wrong_result});
    }
    last_returned = {};
  }

  void perform(const Responds& step) {
    answer(adapter_.responds(holder(step.target, step.method.side), intern(step.method.selector)));
  }

  const Scenario& scenario_;
  Events certain_;
  Adapter& adapter_;
  Recorder& recorder_;
  std::vector<const Body*> bodies_;
  std::vector<LiveClass> classes_;
  std::vector<SelectorRef> selectors_;
  std::unordered_map<const void*, Receiver> receivers_;
  std::unordered_map<SelectorRef, SelectorId> selector_ids_;
  std::deque<std::string> strings_;
  std::size_t padding_ = 0;
  std::size_t recorded_ = 0;
  std::optional<Journal> journal_; ///< From the first concurrent block on.
  std::recursive_mutex load_lock_;
  bool departed_ = false;
};

struct TraceRecorder final : Recorder {
  void record(const Event& event) override { run.trace.push_back(event); }
  Run run;
};

} // namespace

void prepare_to_execute(const Scenario& scenario) {
  Executor::imps().reserve(scenario.names.imps.size());
}

void execute(const Scenario& scenario, Events certain, Adapter& adapter, Recorder& recorder) {
  Executor(scenario, certain, adapter, recorder).run();
}

Verdict check_in_process(const Scenario& scenario, const reference::Prediction& prediction,
                         Adapter& adapter) {
  if (is_concurrent(scenario)) {
    throw InputError("a scenario with a concurrent block needs a process of its own");
  }
  TraceRecorder recorder;
  recorder.run.trace.reserve(prediction.trace.size());
  execute(scenario, Events(prediction.trace).first(prediction.certain), adapter, recorder);
  return judge(scenario, adapter.profile(), prediction, recorder.run);
}

} // namespace sendcheck::fuzz
