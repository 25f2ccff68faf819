#include "reference/rules/explain.h"

#include "reference/model/predict.h"
#include "reference/threads/history.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "scenario/threads.h"

#include <algorithm>

namespace sendcheck::reference {

using namespace scenario;

namespace {

class Explainer final : public Observer {
public:
  explicit Explainer(const Names& names) : names_(names) {}

  std::string text() && { return std::move(text_); }

  void step_started(const Step& step, const Action& action) override {
    if (depth_ == 0) {
      const std::string number = std::to_string(step.position.line);
      text_ += std::string(number.size() < 3 ? 3 - number.size() : 0, ' ') + number + "  " +
               print(names_, action) + '\n';
    } else {
      say("its body: " + print(names_, action));
    }
    steps_.push_back(&action);
    ++depth_;
  }

  void step_ended() override {
    steps_.pop_back();
    --depth_;
  }

  void searched(Node& start, SelectorId selector, Found found, Purpose purpose) override {
    // The runtime's empty +initialize would only bury the lookups that the reader came for.
    if (purpose == Purpose::probe || (found && found.imp() == runtime_imp) ||
        (purpose == Purpose::retry && !resolver_ran_.back())) {
      return;
    }
    if (purpose == Purpose::retry) {
      say("the lookup is repeated:");
    }
    std::vector<std::pair<std::string, std::string>> rows;
    bool past_winner = false;
    for (const Node* node = &start; node != nullptr; node = node->superclass) {
      const std::string holder = (node == &start ? "" : "up to ") + title(*node);
      if (node->lists.empty() && !past_winner) {
        rows.emplace_back(holder, "no methods");
      }
      for (std::size_t list = node->lists.size(); list-- > 0;) {
        const bool wins = node == found.holder && list == found.list;
        const std::string verdict = judge(node->lists[list], selector, wins);
        if (!verdict.empty() || !past_winner) {
          rows.emplace_back(holder + ", " + title(node->lists[list]),
                            verdict.empty() ? "no " + names_[selector] : verdict);
        }
        past_winner = past_winner || wins;
      }
    }
    say(rows);
  }

  void initialization_started(const Class& initialized) override {
    pending_.push_back(indent() + "first use of " + names_[initialized.name] + ": +initialize\n");
    ++depth_;
  }

  void initialization_ended(const Class& /*initialized*/) override {
    if (!pending_.empty()) {
      pending_.pop_back();
    }
    --depth_;
  }

  void resolution_started(Node& /*start*/, SelectorId /*selector*/, Resolution kind) override {
    const bool taken = kind == Resolution::due || kind == Resolution::chosen;
    say(taken ? "not found: the resolver step is due"
              : "not found: the miss is remembered, so no resolver runs");
    resolver_ran_.push_back(!taken);
    ++depth_;
  }

  void resolution_ended() override {
    if (!resolver_ran_.back()) {
      say("there is no resolver");
    }
    resolver_ran_.pop_back();
    --depth_;
  }

  void recorded(const Event& event) override {
    if (event.resolving != no_selector) {
      resolver_ran_.back() = true;
    }
    if (event.kind == Event::Kind::no && std::holds_alternative<Add>(*steps_.back())) {
      say("=> no: the class has a method of its own for this selector");
    } else if (event.kind != Event::Kind::end_of_step) {
      say("=> " + describe(names_, event));
    }
  }

private:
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

  [[nodiscard]] std::string judge(const MethodList& list, SelectorId selector, bool wins) const {
    std::vector<std::string> imps;
    for (const Definition& method : list.methods) {
      if (method.selector == selector) {
        imps.push_back(names_[method.imp]);
      }
    }
    if (imps.empty()) {
      return {};
    }
    std::string verdict = !wins              ? "shadowed: " + imps[0]
                          : imps.size() == 1 ? "WINS: " + imps[0]
                                             : "WINS: " + imps[0] + ", written before ";
    for (std::size_t index = 1; index < imps.size(); ++index) {
      verdict += (wins && index == 1 ? "" : ", ") + imps[index];
    }
    return verdict;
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

  void say(const std::vector<std::pair<std::string, std::string>>& rows) {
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
  std::vector<const Action*> steps_;
  std::vector<std::string> pending_; ///< Headings that appear only if something follows them.
  std::vector<bool> resolver_ran_;
};

} // namespace

std::string explain(const Scenario& scenario, const Profile& profile, Events observed) {
  if (is_concurrent(scenario)) {
    Scenario before = scenario;
    before.steps.resize(first_block(scenario), {Return{}});
    return explain(before, profile, observed) +
           "With threads there is no one right trace to explain. This is what one run did:\n" +
           print_timeline(scenario, observed);
  }
  Explainer explainer(scenario.names);
  predict(scenario, profile, &explainer, observed);
  return std::move(explainer).text();
}

} // namespace sendcheck::reference
