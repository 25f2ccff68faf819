#include "fuzz/diagnosis/diagnosis.h"

#include "fuzz/diagnosis/rule_finder.h"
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
class Witness final : public RuleFinder {
public:
  Witness(Diagnosis& diagnosis, std::size_t moment) : diagnosis_(diagnosis), moment_(moment) {}

  void created(reference::Class& added) override { classes_.push_back(&added); }

  void step_started(const Step& step, const Action& started) override {
    RuleFinder::step_started(step, started);
    if (count_ == moment_ && shows_state_before()) {
      take_picture();
    }
  }

  void searched(Node& start, SelectorId selector, reference::Found found,
                reference::Purpose purpose) override {
    RuleFinder::searched(start, selector, found, purpose);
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
      diagnosis_.rule = rule_for(event, diagnosis_.actual);
      if (!shows_state_before() || diagnosis_.holders.empty()) {
        take_picture();
      }
    }
    RuleFinder::recorded(event);
  }

private:
  // An answer or an old value speaks of the classes as the step found them.
  [[nodiscard]] bool shows_state_before() const { return !diagnosis_.expected.is_entry(); }

  [[nodiscard]] bool holds_actual_method(const std::vector<Holder::Row>& rows) const {
    return std::ranges::any_of(rows, [&](const Holder::Row& row) {
      return row.selector == diagnosis_.actual.selector && row.imp == diagnosis_.actual.imp;
    });
  }

  [[nodiscard]] std::optional<std::size_t> holder_given(const Event& event) const {
    const bool is_metaclass = event.self.kind == Receiver::Kind::metaclass_object;
    if (event.kind != Event::Kind::value ||
        (!is_metaclass && event.self.kind != Receiver::Kind::class_object)) {
      return {};
    }
    for (std::size_t index = 0; index < diagnosis_.holders.size(); ++index) {
      const Holder& holder = diagnosis_.holders[index];
      if (holder.name == event.self.of && (holder.side == Side::meta) == is_metaclass) {
        return index;
      }
    }
    return {};
  }

  // `selector` is the one that the step looks up or installs.
  void mark_methods(SelectorId selector) {
    const auto method_in = [&](const Event& event) {
      const bool was_found = event.kind == Event::Kind::yes && search() && search()->found;
      const bool names_method = event.is_entry() || event.kind == Event::Kind::method;
      return locate(names_method ? event.selector : selector,
                    was_found ? search()->found.imp() : event.imp,
                    event.kind == Event::Kind::method && event.imp == no_imp);
    };
    const Event::Kind actual = diagnosis_.actual.kind;
    if (actual == Event::Kind::wrong_argument || actual == Event::Kind::wrong_result) {
      // The right method ran. The model's next event says nothing about it.
      const Event call = actual == Event::Kind::wrong_argument ? last_entry() : last_answered();
      diagnosis_.expected_method.reset();
      diagnosis_.actual_method = locate(call.selector, call.imp, false);
      return;
    }
    diagnosis_.expected_method = method_in(diagnosis_.expected);
    diagnosis_.actual_method = method_in(diagnosis_.actual);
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
    diagnosis_.objects.clear();
    for (const auto& [name, each] : instances()) {
      using Kind = reference::Instance::Kind;
      const bool is_shown = each->kind != Kind::of_class || each->isa != &each->made_as->instance;
      if (is_shown && each->state != reference::Instance::State::destroyed && number(each->isa)) {
        const bool is_subject = name == target_of(action());
        diagnosis_.objects.push_back(
            {name, numbers[each->isa], each->kind == Kind::tagged, is_subject});
        start = is_subject && start == nullptr ? each->isa : start;
      }
    }
    diagnosis_.start = number(start);
    diagnosis_.expected_holder = holder_given(diagnosis_.expected);
    diagnosis_.actual_holder = holder_given(diagnosis_.actual);

    mark_methods(search() ? search()->selector : method.selector);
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
  [[nodiscard]] std::optional<Place> locate(SelectorId selector, ImpId imp, bool hides_imp) const {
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
        if (rows[row].selector == selector && (hides_imp || rows[row].imp == imp)) {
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

// Records that make the model settle its open choices in different ways.
std::vector<Trace> open_choices(const Scenario& scenario, const reference::Profile& profile,
                                std::size_t events) {
  constexpr std::size_t most_imps = 32;
  // One of nothing but misses makes it skip each open resolver step (rule 46).
  std::vector<Trace> records{{}, Trace(2 * events, {Event::Kind::no})};
  if (profile.has("types-select-methods") != nullptr && any_step(scenario, is<Declare>)) {
    for (std::size_t imp = 0; imp < std::min(scenario.names.imps.size(), most_imps); ++imp) {
      records.emplace_back(2 * events,
                           Event{.kind = Event::Kind::entered, .imp = id_at<ImpId>(imp)});
    }
  }
  return records;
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

  Trace earlier = verdict.lead.empty() ? steps_before(by_default, verdict.step) : verdict.lead;

  const std::size_t index = verdict.divergence();
  Diagnosis diagnosis{event_at(verdict.expected, index), event_at(verdict.actual, index)};
  diagnosis.lawful = {verdict.expected};
  if (failing_step(earlier, verdict.actual) == verdict.expected) {
    for (const Trace& choices : open_choices(scenario, profile, by_default.size())) {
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
  diagnosis.profile = profile;
  if (diagnosis.rule == 12U && profile.has("load-order-is-free") != nullptr) {
    diagnosis.rule = 54; // All that such a runtime promises.
  }
  if (!is_traced) {
    diagnosis.rule.reset();
    diagnosis.start.reset();
  }

  diagnosis.expected_text =
      is_traced ? describe(scenario.names, diagnosis.expected) : "the scenario ends";
  if (diagnosis.actual.kind == Event::Kind::wrong_argument) {
    diagnosis.expected_text = "the IMP gets what was sent";
  } else if (diagnosis.actual.kind == Event::Kind::wrong_result && diagnosis.actual.detail != 0 &&
             diagnosis.expected.kind != Event::Kind::nil) {
    diagnosis.expected_text = "the sender gets what the IMP returned, and keeps its registers";
  }
  diagnosis.actual_text = describe_actual(scenario.names, verdict);
  return diagnosis;
}

} // namespace sendcheck::fuzz::evidence
