#include "fuzz/findings/departure.h"

#include "reference/rules/rule_tracker.h"
#include "scenario/parts.h"

#include <algorithm>
#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;
using reference::Class;
using reference::Found;
using reference::Node;

namespace {

using Kind = Event::Kind;

ImpId answer_of(Node& start, SelectorId selector) {
  const Found found = find_inherited(start, selector);
  return found ? found.imp() : no_imp;
}

/// Follows the model up to the first event that the runtime does not share.
class Follower : public reference::Observer {
public:
  explicit Follower(const Verdict& verdict) : verdict_(verdict), left_(verdict.divergence()) {}

  void follow(const Scenario& scenario, const reference::Profile& profile) {
    Trace record = verdict_.lead;
    record.insert(record.end(), verdict_.actual.begin(), verdict_.actual.end());
    predict(scenario, profile, this, record);
  }

  void created(Class& added) override { classes_.push_back(&added); }

  void named(reference::Instance& instance) override { names_[instance.name] = &instance; }

  void recorded(const Event& event) final {
    if (is_in_failing_step() && left_-- == 0) {
      has_parted_ = true;
      parted();
    } else if (!has_parted_) {
      step_ += event.kind == Kind::end_of_step ? 1 : 0;
      agreed();
    }
  }

protected:
  virtual void agreed() {}
  virtual void parted() {}
  [[nodiscard]] bool has_parted() const { return has_parted_; }
  [[nodiscard]] bool is_in_failing_step() const { return step_ == verdict_.step && !has_parted_; }

  std::vector<Class*> classes_; ///< In order of creation, since a name can be used again.
  std::map<ClassId, const reference::Instance*> names_;

private:
  const Verdict& verdict_;
  std::size_t step_ = 0, left_;
  bool has_parted_ = false;
};

/// A lookup whose answer the runtime got wrong.
struct WrongLookup {
  std::size_t start_class; ///< By order of creation.
  Side side;
  SelectorId selector;
  std::optional<ImpId> answer; ///< Nothing if the runtime only said that there is a method.
};

/// Says how the two events differ, and in which steps.
class Witness final : public Follower {
public:
  explicit Witness(const Verdict& verdict)
      : Follower(verdict), expected_(event_at(verdict.expected, verdict.divergence())),
        actual_(event_at(verdict.actual, verdict.divergence())) {
    if (verdict.is_fatal()) {
      departure.how = name_of(verdict.symptom);
    }
  }

  Departure departure;
  std::optional<WrongLookup> lookup;
  std::vector<Send> lookups;

  void step_started(const Step& /*step*/, const Action& action) override {
    if (!is_in_failing_step()) {
      return;
    }
    Frame frame{keyword(action)};
    if (is<Send, Responds, Set, GetMethod>(action) && target_of(action) != no_class) {
      for_each_part(action, [&](Method method) { ask(frame, action, method); });
    }
    running_.push_back(frame);
    since_agreement_.push_back(frame);
  }

  void step_ended() override {
    if (is_in_failing_step()) {
      running_.pop_back();
    }
  }

  void searched(Node& start, SelectorId selector, Found /*found*/,
                reference::Purpose /*purpose*/) override {
    if (is_in_failing_step()) {
      last_search_ = &start;
      note_lookup(start, selector);
      // A step that goes on after one in its callback may be the one that crashes.
      since_agreement_.push_back(running_.back());
    }
  }

private:
  struct Frame {
    std::string_view keyword;
    Node* start = nullptr; ///< Of the lookup that the step asks for.
    ClassId target = no_class;
    SelectorId selector = no_selector;
    bool finds = false;
  };

  void ask(Frame& frame, const Action& action, Method method) {
    const reference::Instance& target = *names_.at(target_of(action));
    frame.start = is<Send>(action) ? start_of(target, std::get<Send>(action))
                                   : &target.made_as->side(method.side);
    frame.target = target.made_as->name;
    frame.selector = method.selector;
    frame.finds = answer_of(*frame.start, method.selector) != no_imp;
    note_lookup(*frame.start, method.selector);
  }

  void note_lookup(const Node& start, SelectorId selector) {
    const Send send{start.owner->name, {start.side, selector}};
    if (std::ranges::find(lookups, send) == lookups.end()) {
      lookups.push_back(send);
    }
  }

  void agreed() override {
    since_agreement_.assign(running_.end() - (running_.empty() ? 0 : 1), running_.end());
  }

  void parted() override {
    const bool is_fatal = departure.is_fatal();
    if (!is_fatal) {
      departure.how = compare();
    }
    // Steps that leave no event lie between the last that agreed and the one that is due.
    if (departure.how == "lists-extra-method") {
      departure.steps.emplace("methods");
    } else if (is_fatal || running_.empty() || departure.how.starts_with("extra-")) {
      for (const Frame& frame : since_agreement_) {
        departure.steps.emplace(frame.keyword);
        if (is_fatal && frame.start != nullptr) {
          departure.marks.emplace(frame.finds ? "method-exists" : "method-is-missing");
        }
      }
    } else {
      departure.steps.emplace(running_.back().keyword);
    }
  }

  const char* wrong_lookup(Node* start, SelectorId selector, bool exists,
                           std::optional<ImpId> answer) {
    if (start != nullptr) {
      const auto owner = std::ranges::find(classes_, start->owner) - classes_.begin();
      lookup = {static_cast<std::size_t>(owner), start->side, selector, answer};
      departure.marks.emplace(start->side == Side::meta ? on_class_side : on_instance_side);
      // A hook has no choice of side, so its failure may be a defect of either.
      if (is_hook(selector)) {
        departure.marks.insert({on_class_side, on_instance_side});
      }
    }
    return answer == no_imp ? "missed" : exists ? "other-method" : "phantom";
  }

  const char* compare() {
    const Frame asked = running_.empty() ? Frame{} : running_.back();
    if (const char* how = compare_calls_and_reports(asked)) {
      return how;
    }
    if (!actual_.is_entry() && !expected_.is_entry()) {
      return compare_answers(asked);
    }
    if (actual_.is_entry() && expected_.is_entry() && expected_.selector == actual_.selector &&
        expected_.resolving == actual_.resolving && expected_.self == actual_.self) {
      return wrong_lookup(last_search_, actual_.selector, expected_.imp != no_imp, actual_.imp);
    }
    // A hook that the runtime sends or leaves out may only show what it thinks the lookup gives.
    const bool resolves = actual_.resolving == asked.selector;
    if (asked.start != nullptr && actual_.is_entry() &&
        (resolves || (actual_.selector == asked.selector && !is_hook(asked.selector)))) {
      const ImpId right = answer_of(*asked.start, asked.selector);
      if (const ImpId answer = resolves ? no_imp : actual_.imp; answer != right) {
        return wrong_lookup(asked.start, asked.selector, right != no_imp, answer);
      }
    }
    return compare_calls(asked);
  }

  // Null unless either event is about a signature, an exception or a report.
  const char* compare_calls_and_reports(const Frame& asked) {
    const auto either = [&](Kind kind) { return expected_.kind == kind || actual_.kind == kind; };
    if (actual_.kind == Kind::wrong_argument ||
        (actual_.kind == Kind::wrong_result && actual_.detail != 0)) {
      departure.marks.emplace(name_of(Damage::unpack(actual_.detail).area));
      return actual_.kind == Kind::wrong_argument ? "wrong-argument" : nullptr;
    }
    if (either(Kind::caught) && actual_.selector != initialize_selector) {
      return actual_.kind == Kind::caught ? "extra-exception" : "loses-exception";
    }
    // A list has no event for its end, so one that is too long or too short meets the next call.
    const bool is_listing =
        asked.keyword == "methods" || asked.keyword == "classes" ||
        (actual_.kind == Kind::method && asked.keyword != "method") ||
        (actual_.kind == Kind::value && actual_.detail == index_of(Relation::listed_class));
    if (!is_listing && (actual_.is_entry() || expected_.is_entry())) {
      return nullptr;
    }
    if (either(Kind::value)) {
      const Event& value = expected_.kind == Kind::value ? expected_ : actual_;
      departure.marks.emplace(name_of(static_cast<Relation>(value.detail)));
      departure.marks.emplace(actual_.kind != Kind::value                    ? "too-few"
                              : expected_.kind != Kind::value                ? "too-many"
                              : actual_.self.kind == Receiver::Kind::none    ? "nil"
                              : actual_.self.kind == Receiver::Kind::unknown ? "no-object"
                                                                             : "another-object");
      return "wrong-value";
    }
    return either(Kind::method) ? compare_methods(asked) : nullptr;
  }

  const char* compare_methods(const Frame& asked) {
    const bool is_same_name = expected_.kind == actual_.kind && expected_.self == actual_.self &&
                              expected_.selector == actual_.selector;
    if (is_same_name && expected_.imp == actual_.imp) {
      return "wrong-types";
    }
    if (actual_.kind == Kind::method && actual_.self.kind == Receiver::Kind::unknown) {
      return "wrong-typed-selector";
    }
    if (asked.keyword == "method") {
      const bool exists = expected_.kind == Kind::method;
      return actual_.kind == Kind::method && actual_.selector != asked.selector
                 ? "wrong-name"
                 : wrong_lookup(asked.start, asked.selector, exists,
                                actual_.kind == Kind::method && actual_.imp == no_imp
                                    ? std::nullopt
                                    : std::optional(actual_.imp));
    }
    // Both lists are sorted, so the one that is behind has the method that the other lacks.
    const auto place = [](const Event& event) {
      return std::tuple(event.kind != Kind::method, event.self.kind, event.selector);
    };
    const Event& odd = place(expected_) < place(actual_) ? expected_ : actual_;
    departure.marks.emplace(odd.self.kind == Receiver::Kind::instance ? on_instance_side
                                                                      : on_class_side);
    return is_same_name         ? "lists-other-method"
           : &odd == &expected_ ? "omits-method"
                                : "lists-extra-method";
  }

  const char* compare_answers(const Frame& asked) {
    if (actual_.kind == Kind::wrong_result || actual_.kind == Kind::refused) {
      return expected_.kind == Kind::nil     ? "nil-gives-value"
             : actual_.kind == Kind::refused ? "refuses-class"
                                             : "wrong-result";
    }
    if (expected_.kind == Kind::old_imp && actual_.kind == Kind::old_imp) {
      return wrong_lookup(asked.start, asked.selector, expected_.imp != no_imp, actual_.imp);
    }
    const bool says_yes = expected_.kind == Kind::no && actual_.kind == Kind::yes;
    const bool says_no = expected_.kind == Kind::yes && actual_.kind == Kind::no;
    if (asked.start != nullptr && (says_yes || says_no)) {
      return wrong_lookup(asked.start, asked.selector, says_no,
                          says_no ? std::optional(no_imp) : std::nullopt);
    }
    return says_yes ? "adds-again" : says_no ? "refuses-add" : "wrong-answer";
  }

  const char* compare_calls(const Frame& asked) {
    const bool is_same_call = expected_.kind == actual_.kind && expected_.imp == actual_.imp;
    const bool is_knowable = actual_.self.kind != Receiver::Kind::unknown;
    // A step may send +initialize itself, but only to its own target.
    const bool is_asked_for =
        asked.selector == initialize_selector && asked.target == expected_.self.of;
    if (expected_.selector == initialize_selector && !is_asked_for &&
        (is_knowable || !is_same_call)) {
      mark_hook(asked, initialize_selector);
      return "skips-initialize";
    }
    if (is_same_call && expected_.resolving == actual_.resolving) {
      departure.marks.emplace(expected_.kind == Kind::forwarded    ? "in-forwarding"
                              : expected_.resolving != no_selector ? "in-resolver"
                                                                   : "in-method");
      if (expected_.selector != actual_.selector) {
        return "wrong-selector";
      }
      departure.marks.emplace(is_knowable ? "another-object" : "no-object");
      return "wrong-receiver";
    }
    if (actual_.selector == initialize_selector || actual_.selector == load_selector) {
      return actual_.selector == load_selector ? "extra-load" : "extra-initialize";
    }
    if (expected_.resolving != no_selector) {
      mark_hook(asked, expected_.selector);
      return actual_.resolving != no_selector ? "wrong-resolver" : "skips-resolver";
    }
    if (actual_.resolving != no_selector) {
      return "extra-resolver";
    }
    if (!expected_.is_entry()) {
      return "extra-call";
    }
    departure.marks.emplace(expected_.kind == Kind::forwarded ? "in-forwarding" : "in-method");
    return expected_.selector == load_selector ? "skips-load" : "no-call";
  }

  // Whose hook was due, and whether that class has one of its own.
  void mark_hook(const Frame& asked, SelectorId hook) {
    if (asked.start != nullptr && asked.start->owner->name != expected_.self.of) {
      departure.marks.emplace("of-superclass");
    }
    if (last_search_ != nullptr && !find_own(*last_search_, hook)) {
      departure.marks.emplace("inherited");
    }
    if (expected_.self.kind == Receiver::Kind::metaclass_object) {
      departure.marks.emplace("of-metaclass");
    }
  }

  Event expected_, actual_;
  std::vector<Frame> running_, since_agreement_;
  Node* last_search_ = nullptr;
};

/// Finds the changes since which the runtime's answer has been wrong, if it was ever right.
class Historian final : public Follower {
public:
  Historian(const Verdict& verdict, const WrongLookup& lookup)
      : Follower(verdict), lookup_(lookup) {}

  Words marks;

  void step_started(const Step& /*step*/, const Action& action) override {
    actions_.push_back(&action);
  }
  void step_ended() override { actions_.pop_back(); }

  void created(Class& added) override {
    Follower::created(added);
    if (classes_.size() == lookup_.start_class + 1) {
      answer_ = current_answer();
    }
  }

  void changed(Node& /*node*/, SelectorId selector) override {
    if (has_parted() || classes_.size() <= lookup_.start_class) {
      return;
    }
    const ImpId before = std::exchange(answer_, current_answer());
    const Action& action = *actions_.back();
    if (before == answer_ || is<LoadClass>(action)) {
      return;
    }
    was_right_ = was_right_ || (lookup_.answer ? before == *lookup_.answer : before != no_imp);
    if (was_right_) {
      marks.insert(std::string(ignores_rule) +
                   std::to_string(reference::rule_of_change(action, selector)));
    }
  }

private:
  ImpId current_answer() {
    return answer_of(classes_[lookup_.start_class]->side(lookup_.side), lookup_.selector);
  }

  const WrongLookup& lookup_;
  std::vector<const Action*> actions_;
  ImpId answer_ = no_imp;
  bool was_right_ = false;
};

} // namespace

Departure read_departure(const Scenario& scenario, const Verdict& verdict,
                         const reference::Profile& profile) {
  Departure departure;
  if (verdict.account.empty()) {
    Witness witness(verdict);
    witness.follow(scenario, profile);
    departure = std::move(witness.departure);
    if (witness.lookup) {
      Historian historian(verdict, *witness.lookup);
      historian.follow(scenario, profile);
      departure.marks.merge(historian.marks);
    }
    const ScenarioTraits traits = traits_of(scenario, profile);
    departure.history =
        verdict.step < traits.by_step.size() ? traits.by_step[verdict.step] : traits.all;
    // The traits come from the model's run, which lacks this call.
    departure.history |= departure.how == "extra-initialize" ? initialize : Traits{};
  } else {
    departure = read_race(scenario, verdict, profile);
  }
  departure.signal = verdict.cause;
  std::ranges::replace(departure.signal, ' ', '-');
  departure.place = verdict.place;
  return departure;
}

bool is_harmless(const Scenario& scenario, const Verdict& verdict) {
  if (verdict.is_fatal()) {
    return false;
  }
  const std::vector<const Body*> bodies = bodies_by_imp(scenario);
  const auto does_nothing = [&](const Event& event) {
    return event.is_entry() && !is_hook(event.selector) &&
           (!is_named(event.imp) || bodies[index_of(event.imp)] == nullptr);
  };
  // A wrong IMP or Method that is kept would show again in a later `invoke`.
  const auto invokes = [](const Action& action) { return is<Invoke>(action); };
  if (is<Save, GetMethod>(scenario.steps[verdict.step].action) && any_step(scenario, invokes)) {
    return false;
  }
  // Any earlier answer may be an add's, which says what the step did to its class.
  const bool ends_in_query = is<Responds, GetMethod>(scenario.steps[verdict.step].action);
  const auto effects = [&](Trace events) {
    events.erase(events.end() - (ends_in_query && !events.empty() ? 1 : 0), events.end());
    std::erase_if(events, [&](const Event& event) {
      if (event.kind == Kind::old_class && event.step == "setclass"_step) {
        return true;
      }
      return does_nothing(event) || event.kind == Kind::nil || event.kind == Kind::wrong_result ||
             event.kind == Kind::wrong_argument || event.kind == Kind::value ||
             event.kind == Kind::method;
    });
    return events;
  };
  return effects(verdict.expected) == effects(verdict.actual);
}

std::vector<Send> lookups_of(const Scenario& scenario, const Verdict& verdict,
                             const reference::Profile& profile) {
  Witness witness(verdict);
  witness.follow(scenario, profile);
  return std::move(witness.lookups);
}

} // namespace sendcheck::fuzz
