#include "reference/rules/explain.h"

#include "reference/model/predict.h"
#include "reference/rules/rule_tracker.h"
#include "reference/threads/history.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "scenario/threads.h"

#include <algorithm>

namespace sendcheck::reference {

using namespace scenario;

namespace {

// Of one lookup, so that the text grows with the scenario and not with its square.
constexpr std::size_t most_shown = 40;

class Explainer final : public RuleTracker {
public:
  explicit Explainer(const Names& names) : names_(names) {}

  std::string text() && { return std::move(text_); }

  void step_started(const Step& step, const Action& action) override {
    const bool is_member = depth_ != 0 && is<EndImage>(this->action()) && !has_entered_;
    has_entered_ = has_entered_ && depth_ != 0;
    RuleTracker::step_started(step, action);
    if (depth_ == 0) {
      const std::string number = std::to_string(step.position.line);
      text_ += std::string(number.size() < 3 ? 3 - number.size() : 0, ' ') + number + "  " +
               print(names_, action) + '\n';
    } else {
      say((is_member ? "loads: " : "its body: ") + print(names_, action));
    }
    ++depth_;
    if (const std::string_view wording = rule_numbered(facts_of(action).rule).wording;
        facts_of(action).has(alone) && is_new_rule(facts_of(action).rule)) {
      say("rule " + std::to_string(facts_of(action).rule) + ": " + std::string(wording));
    }
  }

  void step_ended() override {
    RuleTracker::step_ended();
    --depth_;
  }

  void searched(Node& start, SelectorId selector, Found found, Purpose purpose) override {
    RuleTracker::searched(start, selector, found, purpose);
    // The runtime's empty +initialize would only bury the lookups that the reader came for.
    if (purpose == Purpose::probe || (found && found.imp() == runtime_imp) ||
        (purpose == Purpose::retry && !resolver_ran_.back())) {
      return;
    }
    if (purpose == Purpose::retry) {
      say("the lookup is repeated:");
    }
    Rows rows;
    bool is_past_winner = false;
    for (Node* node = &start; node != nullptr; node = node->superclass) {
      if (rows.size() < most_shown || node == found.holder) {
        add_rows(*node, !is_past_winner, rows);
      } else if (rows.back().first != "...") {
        rows.emplace_back("...", "further classes are left out");
      }
      is_past_winner = is_past_winner || node == found.holder;
    }
    say(rows);
  }

  void initialization_started(const Class& initialized) override {
    RuleTracker::initialization_started(initialized);
    pending_.push_back(indent() + "first use of " + names_[initialized.name] + ": +initialize\n");
    ++depth_;
  }

  void initialization_ended(const Class& initialized) override {
    RuleTracker::initialization_ended(initialized);
    if (!pending_.empty()) {
      pending_.pop_back();
    }
    --depth_;
  }

  void resolution_started(Node& start, SelectorId selector, Resolution kind) override {
    RuleTracker::resolution_started(start, selector, kind);
    const bool taken = !search()->rules[40];
    say(taken ? "not found: the resolver step is due"
              : "not found: the miss is remembered, so no resolver runs");
    resolver_ran_.push_back(!taken);
    ++depth_;
  }

  void resolution_ended() override {
    RuleTracker::resolution_ended();
    if (!resolver_ran_.back()) {
      say("there is no resolver");
    }
    resolver_ran_.pop_back();
    --depth_;
  }

  void recorded(const Event& event) override {
    has_entered_ = has_entered_ || event.is_entry();
    if (event.resolving != no_selector && !resolver_ran_.empty()) {
      resolver_ran_.back() = true;
    }
    if (event.kind == Event::Kind::no && is<Add>(action())) {
      say("=> no: the class has a method of its own for this selector");
    } else if (event.kind != Event::Kind::end_of_step) {
      say("=> " + describe(names_, event));
    }
    RuleTracker::recorded(event);
  }

private:
  using Rows = std::vector<std::pair<std::string, std::string>>;

  bool is_new_rule(unsigned rule) { return quoted_.insert(rule).second; }

  [[nodiscard]] std::string title(const Node& node) const {
    return names_[node.owner->name] + (node.side == Side::meta ? "'s metaclass" : "");
  }

  static std::string title(const MethodList& list) {
    if (list.origin == nullptr) {
      return "the runtime's list";
    }
    return std::string(keyword(list.origin->action)) + " at line " +
           std::to_string(list.origin->position.line);
  }

  void add_rows(Node& node, bool is_on_the_way, Rows& rows) const {
    const SelectorId selector = search()->selector;
    const Found found = search()->found;
    const std::vector<MethodList>& lists = node.lists.all();
    std::map<std::size_t, std::string, std::greater<>> verdicts; // By list, in the order of search.
    std::size_t shown = 0;
    const auto cut = node.lists.search(selector, [&](MethodLists::Place place) {
      std::string& verdict = verdicts[place.list];
      const bool is_winning_list = &node == found.holder && place.list == found.place.list;
      verdict += verdict.empty()                 ? (is_winning_list ? "WINS: " : "shadowed: ")
                 : is_winning_list && shown == 1 ? ", written before "
                                                 : ", ";
      verdict += names_[node.lists.imp(place)];
      return ++shown == most_shown;
    });
    const std::size_t oldest = &node == found.holder ? found.place.list : 0;
    const bool has_many = lists.size() - oldest > most_shown;
    for (std::size_t list = oldest; is_on_the_way && !has_many && list < lists.size(); ++list) {
      verdicts.try_emplace(list, "no " + names_[selector]);
    }
    const std::string holder = (&node == search()->start ? "" : "up to ") + title(node);
    if (is_on_the_way && (lists.empty() || has_many)) {
      rows.emplace_back(holder,
                        has_many ? "no " + names_[selector] + " in its newer lists" : "no methods");
    }
    for (const auto& [list, verdict] : verdicts) {
      rows.emplace_back(holder + ", " + title(lists[list]), verdict);
    }
    if (cut) {
      rows.back().second += ", ...";
    }
  }

  [[nodiscard]] std::string indent() const {
    return std::string(5 + 2 * std::min<std::size_t>(depth_, 30), ' ');
  }

  void say(const std::string& line) {
    for (const std::string& heading : pending_) {
      text_ += heading;
    }
    pending_.clear();
    text_ += indent() + line + '\n';
  }

  void say(const Rows& rows) {
    std::size_t width = 0;
    for (const auto& row : rows) {
      width = std::max(width, row.first.size());
    }
    for (const auto& [place, verdict] : rows) {
      say(place + std::string(width - place.size() + 3, ' ') + verdict);
    }
  }

  const Names& names_;
  std::string text_;
  std::size_t depth_ = 0;
  std::vector<std::string> pending_; ///< Headings that appear only if something follows them.
  std::vector<bool> resolver_ran_;
  std::set<unsigned> quoted_;
  bool has_entered_ = false; ///< In this top-level step.
};

} // namespace

std::string explain(const Scenario& scenario, const Profile& profile, Events observed) {
  if (is_concurrent(scenario)) {
    return explain(first_steps(scenario, first_block(scenario)), profile, observed) +
           "With threads there is no one right trace to explain. This is what one run did:\n" +
           print_timeline(scenario, observed);
  }
  Explainer explainer(scenario.names);
  predict(scenario, profile, &explainer, observed);
  return std::move(explainer).text();
}

} // namespace sendcheck::reference
