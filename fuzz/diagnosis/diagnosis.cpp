#include "fuzz/diagnosis/diagnosis.h"

#include "reference/rules/rule_tracker.h"
#include "scenario/parts.h"
#include "scenario/printer.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace sendcheck::fuzz::evidence {

using namespace scenario;
using reference::Node;

namespace {

/// Fills in the diagnosis when the model reaches event number `moment`.
class Witness final : public reference::RuleTracker {
public:
  Witness(Diagnosis& diagnosis, std::size_t moment) : diagnosis_(diagnosis), moment_(moment) {}

  void created(reference::Class& added) override { classes_.push_back(&added); }

  void step_started(const Step& step, const Action& started) override {
    RuleTracker::step_started(step, started);
    if (count_ == moment_ && shows_state_before()) {
      take_picture();
    }
  }

  void searched(Node& start, SelectorId selector, reference::Found found,
                reference::Purpose purpose) override {
    RuleTracker::searched(start, selector, found, purpose);
    if (count_ == moment_ && shows_state_before()) {
      take_picture();
    }
  }

  void changed(Node& node, SelectorId selector) override {
    RuleTracker::changed(node, selector);
    if (holds_actual_method(rows_of(node))) {
      held_actual_method_.insert(&node);
    }
  }

  void recorded(const Event& event) override {
    if (count_++ == moment_) {
      diagnosis_.rule = rule_broken(event, diagnosis_.actual);
      if (!shows_state_before() || diagnosis_.holders.empty()) {
        take_picture();
      }
    }
    RuleTracker::recorded(event);
  }

private:
  // An answer or an old value speaks of the classes as the step found them.
  [[nodiscard]] bool shows_state_before() const { return !diagnosis_.expected.is_entry(); }

  [[nodiscard]] bool holds_actual_method(const std::vector<Holder::Row>& rows) const {
    return std::ranges::any_of(rows, [&](const Holder::Row& row) {
      return row.selector == diagnosis_.actual.selector && row.imp == diagnosis_.actual.imp;
    });
  }

  void take_picture() {
    std::vector<const Node*> nodes;
    std::unordered_map<const Node*, std::size_t> numbers;
    const Node* start = search() ? search()->start : nullptr;
    const std::span<const Entry> entries = entries_of(action());
    const Method method = entries.empty() ? Method{Side::instance, no_selector} : entries[0].method;
    for (const reference::Class* each : classes_) {
      for (const Node* node : {&each->instance, &each->meta}) {
        if (each->lost != nullptr) {
          continue;
        }
        numbers[node] = nodes.size();
        nodes.push_back(node);
        if (!search() && each->name == target_of(action()) && node->side == method.side) {
          start = node;
        }
      }
    }
    const auto number = [&](const Node* node) {
      return numbers.contains(node) ? std::optional(numbers[node]) : std::nullopt;
    };
    diagnosis_.holders.clear();
    for (const Node* node : nodes) {
      std::vector<Holder::Row> rows = rows_of(*node);
      if (held_actual_method_.contains(node) && !holds_actual_method(rows)) {
        rows.push_back({diagnosis_.actual.selector, diagnosis_.actual.imp, "stale"});
      }
      diagnosis_.holders.push_back(
          {node->owner->name, node->side, number(node->superclass), std::move(rows)});
    }
    diagnosis_.start = number(start);

    const SelectorId selector = search() ? search()->selector : method.selector;
    const auto method_in = [&](const Event& event) {
      const bool was_found = event.kind == Event::Kind::yes && search() && search()->found;
      return locate(event.is_entry() ? event.selector : selector,
                    was_found ? search()->found.imp() : event.imp);
    };
    diagnosis_.expected_method = method_in(diagnosis_.expected);
    diagnosis_.actual_method = method_in(diagnosis_.actual);
  }

  static std::vector<Holder::Row> rows_of(const Node& node) {
    std::vector<Holder::Row> rows;
    for (std::size_t index = node.lists.all().size(); index-- > 0;) {
      const reference::MethodList& list = node.lists.all()[index];
      for (const auto& [selector, imp, types] : list.methods) {
        if (list.origin != nullptr) {
          rows.push_back({selector, imp, keyword(list.origin->action)});
        }
      }
    }
    return rows;
  }

  // A trace names only the IMP. Of the methods that hold it, the lookup's path is the likeliest.
  [[nodiscard]] std::optional<Place> locate(SelectorId selector, ImpId imp) const {
    const std::vector<Holder>& holders = diagnosis_.holders;
    std::vector<std::size_t> order;
    for (auto holder = diagnosis_.start; holder; holder = holders[*holder].superclass) {
      order.push_back(*holder);
    }
    for (std::size_t holder = 0; holder < holders.size(); ++holder) {
      order.push_back(holder);
    }
    for (const std::size_t holder : order) {
      const std::vector<Holder::Row>& rows = holders[holder].rows;
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows[row].selector == selector && rows[row].imp == imp) {
          return Place{holder, row};
        }
      }
    }
    return {};
  }

  Diagnosis& diagnosis_;
  std::size_t moment_;
  std::size_t count_ = 0;
  std::vector<const reference::Class*> classes_;
  std::unordered_set<const Node*> held_actual_method_;
};

Trace steps_before(Events trace, std::size_t step) {
  const Events earlier = trace.first(events_in_steps(trace, step));
  return {earlier.begin(), earlier.end()};
}

bool reaches_body_limit(Events trace) {
  while (!trace.empty()) {
    const auto entries = std::ranges::count_if(take_step(trace), &Event::is_entry);
    if (static_cast<std::size_t>(entries) > limits::bodies_per_step) {
      return true;
    }
  }
  return false;
}

} // namespace

Diagnosis diagnose(const Scenario& scenario, const Verdict& verdict,
                   const reference::Profile& profile) {
  const Trace by_default = reference::predict(scenario, profile).trace;
  const auto failing_step = [&](const Trace& earlier, Events then) {
    Trace record = earlier;
    record.insert(record.end(), then.begin(), then.end());
    const Trace trace = reference::predict(scenario, profile, nullptr, record).trace;
    Events rest = Events(trace).subspan(steps_before(trace, verdict.step).size());
    const Events step = take_step(rest);
    return Trace(step.begin(), step.end());
  };
  // A record of nothing but misses makes the model skip each open resolver step (rule 46).
  const Trace refusals(2 * by_default.size(), {Event::Kind::no});

  Trace earlier = verdict.lead.empty() ? steps_before(by_default, verdict.step) : verdict.lead;

  const std::size_t index = verdict.divergence();
  Diagnosis diagnosis{event_at(verdict.expected, index), event_at(verdict.actual, index)};
  diagnosis.lawful = {verdict.expected};
  if (failing_step(earlier, verdict.actual) == verdict.expected) {
    for (const Events choices : {Events(), Events(refusals)}) {
      Trace other = failing_step(earlier, choices);
      if (std::ranges::find(diagnosis.lawful, other) == diagnosis.lawful.end()) {
        diagnosis.lawful.push_back(std::move(other));
      }
    }
  }
  diagnosis.reaches_body_limit = reaches_body_limit(earlier) ||
                                 reaches_body_limit(verdict.actual) ||
                                 std::ranges::any_of(diagnosis.lawful, reaches_body_limit);

  const bool is_traced = verdict.step < scenario.steps.size();
  Witness witness(diagnosis, is_traced ? earlier.size() + index : earlier.size() - 1);
  earlier.insert(earlier.end(), verdict.actual.begin(), verdict.actual.end());
  diagnosis.imps = reference::predict(scenario, profile, &witness, earlier).imps;
  diagnosis.is_load_order_free = profile.has("load-order-is-free") != nullptr;
  if (!is_traced) {
    diagnosis.rule.reset();
    diagnosis.start.reset();
  }

  diagnosis.expected_text =
      is_traced ? describe(scenario.names, diagnosis.expected) : "the scenario ends";
  diagnosis.actual_text = describe_actual(scenario.names, verdict);
  return diagnosis;
}

} // namespace sendcheck::fuzz::evidence
