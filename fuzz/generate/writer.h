// Writes steps into a scenario at one position, with ids that are made up. It draws on a few
// selectors and IMPs, and on the classes that exist at that position, so that steps interact.
#pragma once

#include "fuzz/generate/sketch.h"
#include "fuzz/generate/step_weights.h"

namespace sendcheck::fuzz {

/// One more than the highest id of each type that a scenario mentions.
struct IdCounts {
  std::size_t classes = 0;
  std::size_t selectors = scenario::fixed_selector_count;
  std::size_t imps = 0;
};
IdCounts count_ids(const scenario::Scenario& scenario);

class Writer {
public:
  using Action = scenario::Action;
  using ClassId = scenario::ClassId;
  using Entry = scenario::Entry;
  using ImpId = scenario::ImpId;
  using Method = scenario::Method;
  using SelectorId = scenario::SelectorId;

  Writer(scenario::Scenario& scenario, std::size_t position, Random& random,
         const StepWeights& weights);

  /// Inserts a top-level step, unless its kind is off or the sketch shows it to be undefined.
  void write(Action action, std::size_t thread = 0, std::uint32_t stop = scenario::no_stop);
  /// A new IMP that takes these steps.
  ImpId imp_with_body(std::vector<Action> actions);
  /// Defines a class, compiled or made at run time.
  ClassId write_class(ClassId superclass, std::vector<Entry> entries);
  /// A new object; or the class, which stands for its one instance, if the runtime has no objects.
  ClassId write_object(ClassId made_as);
  /// Gives the class a method, or overrides the one it has.
  void write_method(ClassId target, Entry entry);

  ClassId new_class() { return scenario::id_at<ClassId>(ids_.classes++); }
  SelectorId new_selector() { return scenario::id_at<SelectorId>(ids_.selectors++); }
  ImpId new_imp() { return scenario::id_at<ImpId>(ids_.imps++); }

  /// These three write a root class first if nothing fits.
  ClassId some_class();
  ClassId finished_class();
  ClassId new_superclass_for(ClassId target);
  ClassId some_object();
  /// The class itself, or an ancestor, descendant or sibling.
  ClassId relative_of(ClassId target);
  ClassId ancestor_or_self(ClassId target);

  scenario::Side some_side();
  SelectorId some_selector();
  Method some_method();
  Method some_hook();
  /// Usually a method that the class has or inherits.
  Method method_for(ClassId target);
  ImpId some_imp();
  std::vector<Entry> some_entries(std::size_t most);

  /// A step of that kind, about `target` and `method` as far as it takes them.
  Action step(StepKind kind, ClassId target, Method method);
  Action some_step();
  Action message(ClassId target, Method method);
  Action change(ClassId target, Method method);
  /// A step that only reports on the class, or on that method of it.
  Action query(ClassId target, Method method);
  /// A step for a body, which may use `self` and `$sel`.
  Action body_step();

  /// The steps from number `first` to the position, to be put in another order.
  [[nodiscard]] std::span<scenario::Step> steps_since(std::size_t first) {
    return std::span(scenario_.steps).subspan(first, position_ - first);
  }

  [[nodiscard]] Random& random() const { return random_; }
  [[nodiscard]] const StepWeights& weights() const { return weights_; }
  [[nodiscard]] const Sketch& sketch() const { return sketch_; }
  /// The steps before the position. Writing invalidates them.
  [[nodiscard]] std::span<const scenario::Step> earlier_steps() const {
    return {scenario_.steps.data(), position_};
  }

private:
  void choose_vocabulary();
  template <class Predicate>
  ClassId class_where(Predicate fits, ClassId otherwise);
  ClassId class_as(scenario::Role role, const scenario::Facts& step, ClassId target);

  scenario::Scenario& scenario_;
  std::size_t position_;
  Random& random_;
  const StepWeights& weights_;
  Sketch sketch_;
  IdCounts ids_;
  std::vector<SelectorId> selectors_;
  std::size_t meta_eighths_ = 0;
  std::size_t reused_imp_eighths_ = 0;
  std::size_t allocated_eighths_ = 0;
};

} // namespace sendcheck::fuzz
