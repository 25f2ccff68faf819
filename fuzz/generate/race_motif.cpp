// A few classes, a concurrent block about one or two of their selectors, and then sends that show
// what the block left in the caches.
#include "fuzz/generate/motifs.h"

#include "scenario/parts.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// Races need threads to meet, so most steps are about one class and one method.
class RaceWriter {
public:
  RaceWriter(Writer& out, Threads threads) : out_(out), random_(out.random()), threads_(threads) {}

  void write() {
    define_classes();
    if (!is_cold_) {
      warm_up();
    }
    if (threads_ == Threads::scheduled) {
      scheduled_block();
    } else if (threads_ == Threads::preempted) {
      preempted_block();
    } else {
      free_block();
    }
    for (std::size_t index = 0; index < class_count_ + new_classes_; ++index) {
      out_.write(Send{id_at<ClassId>(index), numbered(0)});
    }
    out_.write(Send{focus(), numbered(1)});
  }

private:
  static constexpr std::size_t contested_methods = 2;

  [[nodiscard]] ClassId focus() const { return id_at<ClassId>(class_count_ - 1); }
  ClassId any_class() { return id_at<ClassId>(random_.below(class_count_)); }
  ClassId receiver() { return random_.one_in(4) ? any_class() : focus(); }

  [[nodiscard]] Method numbered(std::size_t index) const {
    return {side_, id_at<SelectorId>(fixed_selector_count + index)};
  }
  Method contested() { return numbered(random_.one_in(5) ? 1 : 0); }
  Method unused() { return numbered(contested_methods + fillers_++); }
  Entry new_entry() { return {contested(), out_.new_imp()}; }

  ImpId initializer() {
    std::vector<Action> actions;
    for (std::size_t count = random_.below(3); count > 0; --count) {
      const ClassId target =
          random_.one_in(threads_ == Threads::preempted ? 4 : 2) ? self_class : any_class();
      actions.push_back(random_.one_in(3) ? Action(Replace{target, new_entry()})
                                          : Action(Send{target, contested()}));
    }
    return out_.imp_with_body(actions);
  }

  Entry resolver() {
    const Action gives = Add{self_class, {{side_, current_selector}, out_.new_imp()}};
    return {resolver_for(side_),
            out_.imp_with_body({random_.one_in(4) ? Action(Return{false}) : gives})};
  }

  void define_classes() {
    const bool resolves = random_.one_in(4);
    for (std::size_t index = 0; index < class_count_; ++index) {
      LoadClass step{id_at<ClassId>(index)};
      if (index > 0 && !random_.one_in(8)) {
        step.superclass = id_at<ClassId>(random_.one_in(3) ? random_.below(index) : index - 1);
      }
      for (std::size_t method = 0; method < contested_methods; ++method) {
        if (random_.below(6) < (resolves ? 1U : index == 0 ? 5U : 2U)) {
          step.entries.push_back({numbered(method), out_.new_imp()});
        }
      }
      if (random_.one_in(is_cold_ ? 2 : 6)) {
        step.entries.push_back({{Side::meta, initialize_selector}, initializer()});
      }
      if (resolves && index == 0) {
        step.entries.push_back(resolver());
      }
      out_.write(std::move(step));
    }
  }

  // Leaves the focus's cache at or near a size at which some runtime's grows.
  void warm_up() {
    static constexpr std::array<std::size_t, 9> sizes{1, 1, 2, 2, 3, 3, 5, 11, 12};
    if (random_.one_in(3)) {
      out_.write(PadSelectors{static_cast<std::uint32_t>(random_.below(16))});
    }
    for (std::size_t count = random_.pick(sizes); count > 1; --count) {
      out_.write(Send{focus(), unused()});
    }
    out_.write(Send{focus(), random_.one_in(4) ? unused() : numbered(0)});
    if (random_.one_in(3)) {
      out_.write(lookup());
    }
    if (random_.one_in(10)) {
      out_.write(Constant{focus()});
    }
  }

  Action lookup() {
    static constexpr std::array routes{Route::lookup, Route::call, Route::super, Route::raw_super};
    if (random_.one_in(12)) {
      return Responds{receiver(), contested()};
    }
    return Send{receiver(), contested(), random_.one_in(4) ? random_.pick(routes) : Route::send};
  }

  Action change(ClassId subject = no_class) {
    const StepKind kind = pick_kind([](StepKind any) { return facts_of(any).race_weight; },
                                    [&](std::size_t total) { return random_.below(total); });
    const bool acts_below = facts_of(kind).has(attaches | swizzles | flushes);
    Action action = blank(kind);
    for_each_field(action, Overloaded{[&](ClassId& id, Role role) {
                                        id = role == Role::fallback_or_none ? no_class
                                             : role == Role::subject && subject != no_class
                                                 ? subject
                                             : role == Role::subject && !acts_below ? receiver()
                                                                                    : any_class();
                                      },
                                      [&](Method& method) { method = contested(); },
                                      [&](Entry& entry) { entry = new_entry(); },
                                      [&](std::vector<Entry>& entries) { entries = {new_entry()}; },
                                      [](auto& /*no change has these*/) {}});
    return action;
  }

  Action growth() { return Send{focus(), unused()}; }

  Action any_step() {
    return random_.one_in(5) ? growth() : random_.one_in(2) ? lookup() : change();
  }

  [[nodiscard]] bool can_hide_and_alter() const { return !is_cold_ && class_count_ > 1; }

  // One change takes a sender's answer away, and the next one alters what that answer was.
  void hide_and_alter() {
    out_.write(change(focus()), 2);
    out_.write(change(id_at<ClassId>(random_.below(class_count_ - 1))), 2);
  }

  void scheduled_block() {
    if (random_.one_in(10)) {
      new_class(1, any_stop);
      return write_any(2);
    }
    if (random_.one_in(8)) {
      out_.write(any_step(), 3, static_cast<std::uint32_t>(random_.between(1, 400)));
    }
    const bool stops_sender = is_cold_ ? !random_.one_in(4) : random_.one_in(2);
    Action stopped = stops_sender ? lookup() : random_.one_in(2) ? growth() : change();
    out_.write(stopped, 1, any_stop);
    if (random_.one_in(stops_sender ? 6 : 2)) { // Its twin meets whatever it has half done.
      for_each_part(stopped, [&](ImpId& imp) { imp = out_.new_imp(); });
      out_.write(stopped, 2);
    }
    if (stops_sender && can_hide_and_alter() && random_.one_in(3)) {
      return hide_and_alter();
    }
    for (std::size_t count = random_.between(1, 4); count > 0; --count) {
      const std::size_t thread = random_.one_in(4) ? 4 : 2;
      if (random_.one_in(4)) {
        out_.write(any_step(), thread);
      } else if (stops_sender && !is_cold_ && random_.one_in(6)) {
        for (std::size_t sends = random_.between(1, 10); sends > 0; --sends) {
          out_.write(growth(), thread);
        }
      } else {
        out_.write(stops_sender && !is_cold_ ? change() : lookup(), thread);
      }
    }
  }

  // A subclass of the focus that comes to be while the others run, and its first message.
  void new_class(std::size_t thread, std::uint32_t stop = no_stop) {
    const auto added = id_at<ClassId>(class_count_ + new_classes_++);
    if (random_.one_in(2)) {
      out_.write(LoadClass{added, receiver(),
                           random_.one_in(2) ? std::vector{new_entry()} : std::vector<Entry>()},
                 thread, stop);
    } else {
      const bool stops_early = random_.one_in(2);
      out_.write(Allocate{added, receiver()}, thread, stops_early ? stop : no_stop);
      out_.write(Register{added}, thread, stops_early ? no_stop : stop);
    }
    if (!random_.one_in(3)) {
      out_.write(Send{added, contested()}, thread);
    }
  }

  void write_any(std::size_t thread) {
    if (random_.one_in(10)) {
      new_class(thread);
    } else if (random_.one_in(25)) {
      out_.write(PadSelectors{static_cast<std::uint32_t>(random_.between(1, 300))}, thread);
    } else if (random_.one_in(25)) {
      out_.write(Synchronize{receiver()}, thread);
    } else {
      out_.write(any_step(), thread);
    }
  }

  // Short, since the schedules grow with the cube of its length.
  void preempted_block() {
    const std::size_t threads = random_.one_in(3) ? random_.between(3, 4) : 2;
    const std::size_t count = threads + (random_.one_in(2) ? random_.between(1, 2) : 0);
    // Most races are between a test and what follows from it, in two threads that do the same.
    if (random_.one_in(3)) {
      Action twin = is_cold_ && !random_.one_in(4) ? lookup() : change();
      for (std::size_t thread = 1; thread <= threads; ++thread) {
        for_each_part(twin, [&](ImpId& imp) { imp = out_.new_imp(); });
        out_.write(twin, thread);
      }
      return;
    }
    if (can_hide_and_alter() && random_.one_in(3)) {
      out_.write(lookup(), 1);
      return hide_and_alter();
    }
    const bool only_sends = is_cold_ && random_.one_in(2);
    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t thread = index < threads ? index + 1 : random_.between(1, threads);
      if (only_sends) {
        out_.write(Send{random_.one_in(2) ? any_class() : focus(), contested()}, thread);
      } else {
        write_any(thread);
      }
    }
  }

  void free_block() {
    const std::size_t threads = random_.between(2, 4);
    for (std::size_t index = 0, count = random_.between(threads, 24); index < count; ++index) {
      write_any(index % threads + 1);
    }
  }

  Writer& out_;
  Random& random_;
  Threads threads_;
  std::size_t class_count_ = random_.between(1, 4);
  Side side_ = random_.one_in(4) ? Side::meta : Side::instance;
  /// No class has had a message when the threads start.
  bool is_cold_ = random_.one_in(threads_ == Threads::preempted ? 2 : 3);
  std::size_t fillers_ = 0, new_classes_ = 0;
};

} // namespace

void write_race(Writer& out, Threads threads) {
  RaceWriter(out, threads).write();
}

} // namespace sendcheck::fuzz
