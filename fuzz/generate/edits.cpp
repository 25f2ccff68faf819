#include "fuzz/generate/motifs.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

template <class Item>
auto iterator_at(std::vector<Item>& items, std::size_t index) {
  return items.begin() + static_cast<std::ptrdiff_t>(index);
}

// Every edit may assume that there is a top-level step.
class Editor {
public:
  Editor(Scenario& scenario, Random& random, const StepWeights& weights)
      : scenario_(scenario), random_(random), weights_(weights) {}

  void insert_motif() {
    Writer out = writer_at(late_position());
    write_motif(out);
  }

  void insert_step() {
    Writer out = writer_at(late_position());
    out.write(out.some_step());
  }

  void change_dress() { weights_.is_wide() ? dress(scenario_, random_, weights_) : insert_motif(); }

  void append_sweep() {
    Writer out = writer_at(scenario_.steps.size());
    write_sweep(out);
  }

  void change_after_message() {
    const std::size_t index = random_.below(scenario_.steps.size());
    const auto* found = std::get_if<Send>(&scenario_.steps[index].action);
    if (found == nullptr || found->target == no_class) {
      insert_motif();
      return;
    }
    const Send message = *found;
    Writer out = writer_at(random_.between(index + 1, scenario_.steps.size()));
    out.write(out.change(out.relative_of(message.target), message.method));
    out.write(message);
  }

  void erase_steps() {
    std::vector<Step>& steps = some_block();
    const std::size_t first = random_.below(steps.size());
    const std::size_t count = random_.one_in(3) ? random_.between(1, steps.size() - first) : 1;
    // Definitions stay unless singled out, since everything that uses them would go too.
    const auto last = iterator_at(steps, first + count);
    steps.erase(std::remove_if(iterator_at(steps, first), last,
                               [&](const Step& step) {
                                 return count == 1 || (introduced_by(step.action) == no_class &&
                                                       kind_of(step.action) != "register"_step);
                               }),
                last);
  }

  void duplicate_step() {
    std::vector<Step>& steps = some_block();
    const std::size_t index = random_.below(steps.size());
    const Step copy = steps[index];
    if (introduced_by(copy.action) == no_class) {
      steps.insert(iterator_at(steps, random_.between(index, steps.size())), copy);
    }
  }

  void move_step() {
    std::vector<Step>& steps = some_block();
    const std::size_t index = random_.below(steps.size());
    const Step moved = steps[index];
    steps.erase(iterator_at(steps, index));
    const bool defines = introduced_by(moved.action) != no_class;
    const std::size_t to =
        random_.between(index - std::min<std::size_t>(index, 4), defines ? index : steps.size());
    steps.insert(iterator_at(steps, to), moved);
  }

  void retarget_step() {
    const std::size_t index = random_.below(scenario_.steps.size());
    Action action = scenario_.steps[index].action;
    const ClassId defined = introduced_by(action);
    Writer out = writer_at(index);
    if (out.sketch().classes().empty()) {
      return;
    }
    for_each_part(action, Overloaded{
                              [&](ClassId& id) {
                                if ((id != defined || id == no_class) && random_.one_in(2)) {
                                  id = random_.pick(out.sketch().classes());
                                }
                              },
                              [&](Method& method) {
                                method = random_.one_in(4) ? out.some_method() : method;
                              },
                              [&](ImpId& id) { id = random_.one_in(4) ? out.some_imp() : id; },
                          });
    if (out.sketch().allows(action)) {
      scenario_.steps[index].action = std::move(action);
    }
  }

  // The same class and method, reached by another route or changed by another call.
  void change_step_kind() {
    const std::size_t index = random_.below(scenario_.steps.size());
    const Action old = scenario_.steps[index].action;
    std::optional<Method> method;
    for_each_part(old, [&](const Method& part) { method = part; });
    const ClassId target = target_of(old);
    if (!method || target == no_class || defined_by(old) != no_class) {
      return;
    }
    scenario_.steps.erase(iterator_at(scenario_.steps, index));
    Writer out = writer_at(index);
    const bool is_change = facts_of(old).is_change();
    out.write(is_change ? out.change(target, *method) : out.message(target, *method));
  }

  void edit_list() {
    Writer out = writer_at(0);
    for (std::size_t tries = 8; tries != 0; --tries) {
      std::vector<Entry>* list = list_of(random_.pick(some_block()).action);
      if (list == nullptr) {
        continue;
      }
      if (!list->empty() && random_.one_in(3)) {
        list->erase(iterator_at(*list, random_.below(list->size())));
        return;
      }
      const Method method =
          list->empty() || random_.one_in(2) ? out.some_method() : random_.pick(*list).method;
      for (std::size_t left = some_size(random_, 2, 32) - 1; left != 0; --left) {
        const auto where = iterator_at(*list, random_.between(0, list->size()));
        list->insert(where, {method, out.some_imp()});
      }
      return;
    }
  }

  // Puts new classes between a class and its superclass.
  void deepen_chain() {
    const std::size_t index = random_.below(scenario_.steps.size());
    const ClassId* old = superclass_of(scenario_.steps[index].action);
    if (old == nullptr) {
      return;
    }
    ClassId parent = *old;
    Writer out = writer_at(index);
    for (std::size_t left = some_size(random_, 3, 48) - 1; left != 0; --left) {
      parent = out.write_class(parent, {});
    }
    *superclass_of(scenario_.steps[out.earlier_steps().size()].action) = parent;
  }

  void extend_body() {
    const std::size_t imps = count_ids(scenario_).imps;
    if (imps == 0) {
      return;
    }
    Writer out = writer_at(late_position());
    const Step step{out.body_step()};
    if (!weights_.is_on(kind_of(step.action))) {
      return;
    }
    std::vector<Body>& bodies = scenario_.bodies;
    const ImpId imp = !bodies.empty() && random_.one_in(2) ? random_.pick(bodies).imp
                                                           : id_at<ImpId>(random_.below(imps));
    const auto found = std::ranges::find(bodies, imp, &Body::imp);
    std::vector<Step>& steps =
        found != bodies.end() ? found->steps : bodies.emplace_back(Body{imp, {}}).steps;
    steps.insert(iterator_at(steps, random_.between(0, steps.size())), step);
  }

private:
  Writer writer_at(std::size_t position) { return {scenario_, position, random_, weights_}; }

  // Later positions have more classes and fuller caches.
  std::size_t late_position() {
    const std::size_t count = scenario_.steps.size();
    return std::max(random_.between(1, count), random_.between(1, count));
  }

  // Never an empty one.
  std::vector<Step>& some_block() {
    if (!scenario_.bodies.empty() && random_.one_in(5)) {
      if (std::vector<Step>& steps = random_.pick(scenario_.bodies).steps; !steps.empty()) {
        return steps;
      }
    }
    return scenario_.steps;
  }

  Scenario& scenario_;
  Random& random_;
  const StepWeights& weights_;
};

} // namespace

void edit(Scenario& scenario, Random& random, const StepWeights& weights) {
  constexpr std::array edits{
      &Editor::insert_motif,         &Editor::insert_motif,
      &Editor::insert_step,          &Editor::append_sweep,
      &Editor::change_after_message, &Editor::change_after_message,
      &Editor::erase_steps,          &Editor::erase_steps,
      &Editor::duplicate_step,       &Editor::move_step,
      &Editor::retarget_step,        &Editor::retarget_step,
      &Editor::change_step_kind,     &Editor::edit_list,
      &Editor::deepen_chain,         &Editor::extend_body,
      &Editor::change_dress,
  };
  if (scenario.steps.empty()) {
    scenario = draft(random, weights);
    return;
  }
  Editor editor(scenario, random, weights);
  // Without this pressure a corpus drifts towards long, slow scenarios.
  constexpr std::size_t comfortable_steps = 60;
  if (scenario.steps.size() > comfortable_steps && random.one_in(3)) {
    editor.erase_steps();
  } else {
    (editor.*random.pick(edits))();
  }
}

} // namespace sendcheck::fuzz
