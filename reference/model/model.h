// The model's state. dispatch.cpp has lookup, +initialize and resolvers; steps.cpp has what each
// step does; undefined.cpp says when a step has no meaning, and lacking.cpp when a runtime lacks
// it.
#pragma once

#include "reference/model/misses.h"
#include "reference/model/predict.h"

#include <deque>

namespace sendcheck::reference {

struct Outset;

class Model {
public:
  Model(const scenario::Scenario& scenario, const Profile& profile, Observer& observer,
        scenario::Events observed);
  /// Concurrent steps run one after another, as written.
  Prediction run() &&;
  /// Nothing if a step is undefined. The result points into this model.
  std::optional<Outset> run_to_first_block();

private:
  struct Object {
    Class* of;
    scenario::Receiver::Kind kind;
  };
  /// What `self` and `$sel` mean in a running body.
  struct Frame {
    Class* self;
    SelectorId selector;
  };
  struct PendingLoad {
    Class* target;
    ImpId imp;
  };

  // dispatch.cpp. Where a function returns bool, that is the result of the IMP entered.
  bool send(Object receiver, Node& start, SelectorId selector, SelectorId resolving);
  Found look_up(Node& start, SelectorId selector, Purpose purpose);
  void initialize(Class& target);
  void finish_initializing(Class& target);
  Resolution decide_resolution(Node& start, SelectorId selector, Purpose purpose);
  void resolve(Node& start, SelectorId selector);
  void send_resolver(Node& receiver, SelectorId resolver, Node& start, SelectorId missing);
  bool enter(ImpId imp, Object self, SelectorId selector, SelectorId resolving);
  void record(const scenario::Event& event);

  // admission.cpp
  Outset admit_concurrent_steps();

  // model.cpp
  void run_top_level(std::span<const scenario::Step> steps);
  void run_step(const scenario::Step& step, const scenario::Action& action);
  bool run_body(const scenario::Body& body, Frame frame);

  // steps.cpp
  void perform_any(const scenario::Action& action);
  /// Each kind of step has its own, or the model does not compile.
  template <class Kind>
  void perform(const Kind& step) = delete;
  Class& create(ClassId name, ClassId superclass, Class::Origin origin);
  void attach(Class& target, std::span<const scenario::Entry> entries);
  void change_imp(Found method, ImpId imp);
  void flush(Node& top);
  void schedule_load(std::vector<PendingLoad>& queue, Class& target,
                     std::span<const scenario::Entry> entries);
  void call_loads();
  [[nodiscard]] Class& named(ClassId name) const { return *by_name_[scenario::index_of(name)]; }

  // undefined.cpp
  [[nodiscard]] std::optional<std::string> why_undefined(const scenario::Action& action) const;
  [[nodiscard]] std::optional<std::string> why_unusable(ClassId name) const;
  [[nodiscard]] std::optional<std::string> why_not_superclass(ClassId name, ClassId below) const;
  [[nodiscard]] bool is_in_use(const Class& target) const;

  // lacking.cpp
  [[nodiscard]] std::optional<Undefined> why_lacking(const scenario::Step& step,
                                                     const scenario::Action& action) const;
  [[nodiscard]] bool needs(const scenario::Action& action, Quirk quirk) const;
  static Undefined lacking(const scenario::Step& step, const Difference& difference);

  const scenario::Scenario& scenario_;
  const Profile& profile_;
  Observer& observer_;
  scenario::Events observed_;
  std::vector<const scenario::Body*> bodies_;
  Misses misses_;

  std::deque<Class> classes_;
  std::vector<Class*> by_name_;
  std::size_t selector_count_;
  std::vector<PendingLoad> class_loads_, category_loads_;
  bool calling_loads_ = false;

  const scenario::Step* step_ = nullptr;
  std::vector<const Class*> in_use_; ///< Classes that an unfinished step has touched.
  std::size_t entries_in_step_ = 0;
  std::optional<std::size_t> first_choice_;
  Prediction prediction_;
};

} // namespace sendcheck::reference
