#include "fuzz/generate/features.h"

#include "fuzz/generate/staleness.h"
#include "reference/rules/rule_tracker.h"
#include "scenario/parts.h"

namespace sendcheck::fuzz {

using namespace scenario;
using namespace reference;

namespace {

enum class Place : std::uint8_t { nowhere, own, inherited, root_instance_side };

Place place_of(const Node& start, Found found) {
  if (!found) {
    return Place::nowhere;
  }
  if (found.holder == &start) {
    return Place::own;
  }
  return found.holder->side == start.side ? Place::inherited : Place::root_instance_side;
}

void raise(std::uint64_t& record, std::uint64_t value) {
  record = std::max(record, value);
}

class FeatureObserver final : public RuleTracker {
public:
  FeatureObserver(std::span<std::uint8_t> counters, Reach& reach)
      : counters_(counters), reach_(reach), staleness_(counters, reach) {}
  ~FeatureObserver() override {
    for (const Rule& rule : rules) {
      reach_.rules[rule.number] = exercised()[rule.number] ? 1 : 0;
    }
  }

  void step_started(const Step& step, const Action& action) override {
    RuleTracker::step_started(step, action);
    const StepKind kind = kind_of(action);
    frames_.push_back({kind, context_of_next_step()});
    family::step.mark(counters_, kind, context(), bucket(frames_.size()) / 2);
    if (const auto* declare = std::get_if<Declare>(&action)) {
      family::signature.mark(counters_, declare->shape.result,
                             bucket(declare->shape.arguments.size()));
    }
    reach_.sends += is<Send>(action) ? 1U : 0U;
  }

  void step_ended() override {
    RuleTracker::step_ended();
    frames_.pop_back();
  }

  void searched(Node& start, SelectorId selector, Found found, Purpose purpose) override {
    RuleTracker::searched(start, selector, found, purpose);
    const Place place = place_of(start, found);
    family::lookup.mark(counters_, purpose, start.side, place, context());
    // A miss ends at the root, one short of the null link.
    const std::size_t hops = distance_up(start, found.holder).value_or(1) - (found ? 0 : 1);
    raise(reach_.deepest_lookup, hops);
    if (purpose != Purpose::probe && !is_hook(selector)) {
      family::route.mark(counters_, kind(), start.side, place, start.owner->initialization);
      family::hops.mark(counters_, start.side, place, bucket(hops));
    }
    if (found) {
      note_list_search(found, selector);
    }
    if (start.owner->is_initialized()) { // Rule 21.
      staleness_.searched(start, selector, found, kind());
    }
  }

  void initialization_started(const Class& initialized) override {
    RuleTracker::initialization_started(initialized);
    const Node* parent = initialized.instance.superclass;
    const std::size_t parent_state =
        parent == nullptr ? family::states : index_of(parent->owner->initialization);
    family::initialization.mark(counters_, initialized.origin, parent_state, context(),
                                !initialized.instance.subclasses.empty());
    frames_.push_back({kind(), Context::initialize});
  }

  void initialization_ended(const Class& initialized) override {
    RuleTracker::initialization_ended(initialized);
    frames_.pop_back();
  }

  void resolution_started(Node& start, SelectorId selector, Resolution resolution) override {
    RuleTracker::resolution_started(start, selector, resolution);
    family::resolution.mark(counters_, resolution, start.side, context(),
                            start.owner->initialization);
    ++(resolution == Resolution::due          ? reach_.resolver_due
       : resolution == Resolution::remembered ? reach_.resolver_remembered
                                              : reach_.resolver_open);
    frames_.push_back({kind(), Context::resolver});
  }

  void resolution_ended() override {
    RuleTracker::resolution_ended();
    frames_.pop_back();
  }

  void changed(Node& node, SelectorId selector) override {
    if (kind() == "class"_step) {
      return; // Nothing can have looked at a new class.
    }
    RuleTracker::changed(node, selector);
    reach_.changes_in_initialize += context() == Context::initialize ? 1U : 0U;
    reach_.changes_in_resolver += context() == Context::resolver ? 1U : 0U;
    family::change_state.mark(counters_, kind(), node.owner->origin, node.owner->initialization);
    staleness_.changed(node, selector, kind(), context());
  }

  void recorded(const Event& event) override {
    RuleTracker::recorded(event);
    if (!frames_.empty()) {
      family::event.mark(counters_, event.kind, context(), event.self.kind);
    }
  }

private:
  struct Frame {
    StepKind kind;
    Context context;
  };

  [[nodiscard]] StepKind kind() const { return frames_.back().kind; }
  [[nodiscard]] Context context() const { return frames_.back().context; }

  [[nodiscard]] Context context_of_next_step() const {
    if (frames_.empty()) {
      return Context::top_level;
    }
    if (kind() == "class"_step || kind() == "category"_step || kind() == "endimage"_step) {
      return Context::load;
    }
    return context() == Context::top_level ? Context::method : context();
  }

  void note_list_search(Found found, SelectorId selector) {
    const std::vector<MethodList>& lists = found.holder->lists.all();
    family::lists_searched.mark(counters_, bucket(lists.size()),
                                bucket(lists.size() - found.place.list));
    // Ids and addresses both follow first use, so `before` is about the sorted position.
    const std::vector<Definition>& methods = found.list().methods;
    std::size_t before = 0;
    std::size_t run = 0;
    for (const Definition& method : methods) {
      before += method.selector < selector ? 1U : 0U;
      run += method.selector == selector ? 1U : 0U;
    }
    family::position.mark(counters_, bucket(methods.size()),
                          before * family::quarters / methods.size(), bucket(run));
    raise(reach_.longest_duplicate_run, run);
  }

  std::span<std::uint8_t> counters_;
  Reach& reach_;
  Staleness staleness_;
  std::vector<Frame> frames_;
};

} // namespace

void Reach::merge(const Reach& other) {
  for (const auto count :
       {&Reach::sends, &Reach::resolver_due, &Reach::resolver_remembered, &Reach::resolver_open,
        &Reach::changes_in_initialize, &Reach::changes_in_resolver}) {
    this->*count += other.*count;
  }
  raise(deepest_lookup, other.deepest_lookup);
  raise(longest_duplicate_run, other.longest_duplicate_run);
  raise(most_selectors_cached, other.most_selectors_cached);
  std::ranges::transform(rules, other.rules, rules.begin(), std::plus());
}

std::unique_ptr<Observer> observe_features(std::span<std::uint8_t> counters, Reach& reach) {
  return std::make_unique<FeatureObserver>(counters, reach);
}

} // namespace sendcheck::fuzz
