#include "fuzz/generate/race_motif.h"

#include "reference/model/predict.h"

#include <array>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// Races need threads to meet, so most steps are about one class and one method.
class RaceWriter {
public:
  explicit RaceWriter(Random& random)
      : random_(random), class_count_(random.between(1, 4)),
        side_(random.one_in(4) ? Side::meta : Side::instance), is_cold_(random.one_in(3)) {}

  Scenario write(bool is_scheduled) && {
    define_classes();
    if (!is_cold_) {
      warm_up();
    }
    if (is_scheduled) {
      scheduled_block();
    } else {
      free_block();
    }
    for (std::size_t index = 0; index < class_count_; ++index) {
      add(Send{id_at<ClassId>(index), numbered(0)});
    }
    add(Send{focus(), numbered(1)});
    return std::move(scenario_);
  }

private:
  static constexpr std::size_t contested_methods = 2;

  void add(Action action, std::size_t thread = 0, std::uint32_t stop = no_stop) {
    scenario_.steps.push_back(
        {std::move(action), {}, {}, static_cast<std::uint32_t>(thread), stop});
  }

  [[nodiscard]] ClassId focus() const { return id_at<ClassId>(class_count_ - 1); }
  ClassId any_class() { return id_at<ClassId>(random_.below(class_count_)); }
  ClassId receiver() { return random_.one_in(4) ? any_class() : focus(); }

  [[nodiscard]] Method numbered(std::size_t index) const {
    return {side_, id_at<SelectorId>(hook_selector_count + index)};
  }
  Method contested() { return numbered(random_.one_in(5) ? 1 : 0); }
  Method unused() { return numbered(contested_methods + fillers_++); }
  ImpId new_imp() { return id_at<ImpId>(imps_++); }
  Entry new_entry() { return {contested(), new_imp()}; }

  ImpId with_body(const std::vector<Action>& actions) {
    Body& body = scenario_.bodies.emplace_back(Body{new_imp(), {}});
    for (const Action& action : actions) {
      body.steps.push_back({action});
    }
    return body.imp;
  }

  ImpId initializer() {
    std::vector<Action> actions;
    for (std::size_t count = random_.below(3); count > 0; --count) {
      const ClassId target = random_.one_in(2) ? self_class : any_class();
      actions.push_back(random_.one_in(3) ? Action(Replace{target, new_entry()})
                                          : Action(Send{target, contested()}));
    }
    return with_body(actions);
  }

  Entry resolver() {
    const Action gives = Add{self_class, {{side_, current_selector}, new_imp()}};
    return {{Side::meta, side_ == Side::meta ? resolve_class_selector : resolve_instance_selector},
            with_body({random_.one_in(4) ? Action(Return{false}) : gives})};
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
          step.entries.push_back({numbered(method), new_imp()});
        }
      }
      if (random_.one_in(is_cold_ ? 2 : 6)) {
        step.entries.push_back({{Side::meta, initialize_selector}, initializer()});
      }
      if (resolves && index == 0) {
        step.entries.push_back(resolver());
      }
      add(std::move(step));
    }
  }

  // Leaves the focus's cache at or near a size at which some runtime's grows.
  void warm_up() {
    static constexpr std::array<std::size_t, 9> sizes{1, 1, 2, 2, 3, 3, 5, 11, 12};
    if (random_.one_in(3)) {
      add(PadSelectors{static_cast<std::uint32_t>(random_.below(16))});
    }
    for (std::size_t count = random_.pick(sizes); count > 1; --count) {
      add(Send{focus(), unused()});
    }
    add(Send{focus(), random_.one_in(4) ? unused() : numbered(0)});
    if (random_.one_in(3)) {
      add(lookup());
    }
    if (random_.one_in(10)) {
      add(Constant{focus()});
    }
  }

  Action lookup() {
    static constexpr std::array routes{Route::lookup, Route::call, Route::super, Route::raw_super};
    if (random_.one_in(12)) {
      return Responds{receiver(), contested()};
    }
    return Send{receiver(), contested(), random_.one_in(4) ? random_.pick(routes) : Route::send};
  }

  Action change() {
    switch (random_.below(12)) {
    case 0:
    case 1:
    case 2:
      return Add{any_class(), new_entry()};
    case 3:
    case 4:
    case 5:
      return Replace{any_class(), new_entry()};
    case 6:
      return Set{any_class(), new_entry()};
    case 7:
      return Exchange{any_class(), numbered(0), any_class(), numbered(random_.below(2))};
    case 8:
    case 9:
      return LoadCategory{any_class(), {new_entry()}};
    case 10:
      return Reparent{receiver(), any_class()};
    default:
      return random_.one_in(4) ? Action(Constant{focus()}) : Action(Flush{any_class()});
    }
  }

  Action growth() { return Send{focus(), unused()}; }

  Action any_step() {
    return random_.one_in(5) ? growth() : random_.one_in(2) ? lookup() : change();
  }

  void scheduled_block() {
    if (random_.one_in(8)) {
      add(any_step(), 3, static_cast<std::uint32_t>(random_.between(1, 400)));
    }
    const bool stops_sender = is_cold_ ? !random_.one_in(4) : random_.one_in(2);
    add(stops_sender ? lookup() : random_.one_in(2) ? growth() : change(), 1, any_stop);
    for (std::size_t count = random_.between(1, 4); count > 0; --count) {
      const std::size_t thread = random_.one_in(4) ? 4 : 2;
      if (random_.one_in(4)) {
        add(any_step(), thread);
      } else if (stops_sender && !is_cold_ && random_.one_in(6)) {
        for (std::size_t sends = random_.between(1, 10); sends > 0; --sends) {
          add(growth(), thread);
        }
      } else {
        add(stops_sender && !is_cold_ ? change() : lookup(), thread);
      }
    }
  }

  void free_block() {
    const std::size_t threads = random_.between(2, 4);
    for (std::size_t index = 0, count = random_.between(threads, 24); index < count; ++index) {
      add(any_step(), index % threads + 1);
    }
  }

  Random& random_;
  std::size_t class_count_;
  Side side_;
  bool is_cold_; ///< No class has had a message when the threads start.
  std::size_t fillers_ = 0;
  std::size_t imps_ = 0;
  Scenario scenario_;
};

} // namespace

Scenario generate_race(Random& random, const reference::Profile& profile, bool is_scheduled) {
  Scenario scenario = RaceWriter(random).write(is_scheduled);
  reference::make_defined(scenario, profile);
  return scenario;
}

} // namespace sendcheck::fuzz
