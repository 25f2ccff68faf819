#include "fuzz/findings/traits.h"

#include "scenario/parts.h"
#include "scenario/threads.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

namespace sendcheck::fuzz {

using namespace scenario;
using namespace reference;

namespace {

bool is_used(const Node& node) {
  return node.owner->initialization != Class::Initialization::not_started;
}

constexpr Traits when(bool condition, Traits traits) {
  return condition ? traits : 0;
}

// Hooks are class methods by nature, and have traits of their own.
Traits side_of(const Node& node, SelectorId selector) {
  return when(node.side == Side::meta && !is_hook(selector), class_side);
}

Traits hook_trait(SelectorId selector) {
  return when(selector == initialize_selector, initialize) | when(is_resolver(selector), resolver) |
         when(selector == load_selector, load);
}

// Records hold these names.
constexpr std::array listed_names{
    "attach",      "category",     "replaceinherited", "swizzle",    "set",
    "exchange",    "addexisting",  "reparent",         "flush",      "dispose",
    "allocated",   "afteruse",     "subclass",         "overriding", "shadowing",
    "duplicate",   "sameimp",      "classside",        "rootmethod", "super",
    "lookup",      "call",         "responds",         "beforeuse",  "nil",
    "initialize",  "ininitialize", "resolver",         "load",       "manyselectors",
    "deep",        "movedmethod",  "constant",         "widevector", "memoryresult",
    "floatresult", "retyped",      "threads",          "manyclasses"};
static_assert(Traits{1} << (listed_names.size() - 1) == many_classes);

// A step's trait that is not listed gets a bit after those that are.
constexpr std::vector<std::string_view> all_names() {
  std::vector<std::string_view> all(listed_names.begin(), listed_names.end());
  for (const Facts& facts : step_table.rows) {
    if (!facts.trait.empty() && std::ranges::count(all, facts.trait) == 0) {
      all.push_back(facts.trait);
    }
  }
  return all;
}
const std::vector<std::string_view> names = all_names();
static_assert(all_names().size() <= 8 * sizeof(Traits));

Traits trait_of(const Action& action) {
  static const auto by_kind = [] {
    std::array<Traits, step_kind_count> all{};
    std::ranges::transform(step_table.rows, all.begin(),
                           [](const Facts& facts) { return trait_named(facts.trait).value_or(0); });
    return all;
  }();
  return by_kind[index_of(kind_of(action))];
}

class TraitObserver final : public Observer {
public:
  explicit TraitObserver(const Scenario& scenario)
      : names_(scenario.names.classes.size()), has_signatures_(any_step(scenario, is<Declare>)) {}

  ScenarioTraits result() && { return std::move(result_); }

  void created(Class& added) override {
    if (added.origin != Class::Origin::compiled) {
      remember(added.instance, no_selector, allocated);
      remember(added.meta, no_selector, allocated);
    }
  }

  void named(Instance& instance) override { names_[index_of(instance.name)] = &instance; }

  void step_started(const Step& /*step*/, const Action& action) override {
    actions_.push_back(&action);
    note(when(initializing_ > 0, in_initialize) | everywhere_);
    // A hook that the model never calls may be one that the runtime wrongly does.
    for (const Entry& entry : entries_of(action)) {
      result_.all |= hook_trait(entry.method.selector);
    }
    const Facts& facts = facts_of(action);
    note(trait_of(action));
    note_signatures(action);
    note(when(is<Invoke>(action), saved_before_use_));
    everywhere_ |= when(facts.has(lingers), trait_of(action));
    if (facts.has(attaches)) {
      begin_attaching(action);
    } else if (facts.has(relinks)) {
      begin_relinking(target_of(action));
    } else if (facts.is_message() || is<Save>(action)) {
      begin_message(action);
    } else if (facts.has(observes)) {
      begin_observing(action);
    }
  }
  void step_ended() override { actions_.pop_back(); }
  void initialization_started(const Class& /*initialized*/) override { ++initializing_; }
  void initialization_ended(const Class& /*initialized*/) override { --initializing_; }

  void searched(Node& start, SelectorId selector, Found found, Purpose purpose) override {
    if (is_used(start)) {
      mark_searched(start);
    }
    // The runtime's own lookups matter only if they lead to one of the scenario's methods.
    const bool is_asked_for = mentions(*actions_.back(), selector) && purpose != Purpose::probe;
    if (!is_asked_for && (!found || found.imp() == runtime_imp)) {
      return;
    }
    // A hook is commonly inherited, so that alone is no complication.
    const Traits traits = history(start, selector);
    note(is_asked_for || (traits & (attach | swizzle | reparent)) != 0 ? traits
                                                                       : traits & ~subclass);
    if (purpose == Purpose::get_method && found && facts_of(*actions_.back()).has(swizzles)) {
      change(*found.holder, selector, swizzle | trait_of(*actions_.back()));
    }
  }

  void recorded(const Event& event) override {
    if (event.kind == Event::Kind::end_of_step) {
      result_.by_step.push_back(current_);
      current_ = 0;
    } else if (event.kind == Event::Kind::entered) {
      note(hook_trait(event.selector));
    }
  }

private:
  struct Memory {
    SelectorId selector; ///< `no_selector` holds for every selector.
    Traits traits;
  };

  void note(Traits traits) {
    current_ |= traits;
    result_.all |= traits;
  }

  void remember(const Node& node, SelectorId selector, Traits traits) {
    note(traits);
    std::vector<Memory>& memories = memories_[&node];
    const auto same = std::find_if(memories.begin(), memories.end(),
                                   [&](const Memory& any) { return any.selector == selector; });
    if (same == memories.end()) {
      memories.push_back({selector, traits});
    } else {
      same->traits |= traits;
    }
  }

  void mark_searched(const Node& start) {
    for (const Node* node = &start; node != nullptr && node->side == start.side;
         node = node->superclass) {
      if (!searched_.insert(node).second) {
        return;
      }
    }
  }

  // A runtime may set up each side on its own, so a class can be in use with one side untouched.
  void change(Node& node, SelectorId selector, Traits traits) {
    const bool is_untouched =
        !is_used(node) || (node.side == Side::instance && !searched_.contains(&node));
    remember(node, selector,
             traits | when(is_used(node), after_use) | when(is_untouched, before_use) |
                 side_of(node, selector) | when(initializing_ > 0, in_initialize | initialize));
  }

  // What has happened to the selector along the chain, and how it is defined there now.
  Traits history(Node& start, SelectorId selector) {
    Traits traits = side_of(start, selector);
    std::vector<ImpId> imps;
    std::size_t hops = 0;
    for (Node* node = &start; node != nullptr; node = node->superclass, ++hops) {
      Traits here = 0;
      if (const auto known = memories_.find(node); known != memories_.end()) {
        for (const Memory& memory : known->second) {
          here |=
              when(memory.selector == selector || memory.selector == no_selector, memory.traits);
        }
      }
      const std::size_t below = imps.size();
      for (const MethodList& list : node->lists.all()) {
        const std::size_t in_other_lists = imps.size();
        for (const Definition& method : list.methods) {
          if (method.selector == selector && method.imp != runtime_imp) {
            here |= when(imps.size() > in_other_lists, duplicate) |
                    when(in_other_lists > below, shadowing) | when(below > 0, overriding) |
                    when(std::find(imps.begin(), imps.end(), method.imp) != imps.end(), same_imp) |
                    when(node->side != start.side, root_method | class_side);
            imps.push_back(method.imp);
          }
        }
      }
      here |= when((here & reparent) != 0 && !imps.empty(), moved_method);
      if ((here & ~Traits{allocated}) != 0 || imps.size() > below) {
        here |= when(node->owner != start.owner, subclass) | when(hops > 3 && below == 0, deep);
      }
      traits |= here;
    }
    return traits;
  }

  Node& node(ClassId name, Side side) { return names_[index_of(name)]->made_as->side(side); }

  // A query initializes a class in the model, but a runtime may set one up only for a message.
  // A first message reaches its class only after the superclasses' +initialize.
  bool is_messaged(ClassId name) {
    const Node& instance = node(name, Side::instance);
    return messaged_.contains(&instance) && is_used(instance);
  }

  void note_signatures(const Action& action) {
    if (const auto* declare = std::get_if<Declare>(&action)) {
      const CallShape& shape = declare->shape;
      const auto [known, is_new] = signatures_.try_emplace(declare->method.selector);
      known->second |=
          trait_of(action) | when(!is_new, retyped) |
          when(std::ranges::any_of(shape.arguments, is_wide), wide_vector) |
          when(shape.result == Type::big, memory_result) |
          when(shape.result >= Type::real && shape.result <= Type::extended, float_result);
    }
    if (has_signatures_) {
      for_each_part(action, [&](SelectorId selector) { note(signatures_[selector]); });
    }
  }

  void begin_attaching(const Action& action) {
    const bool is_category = is<LoadCategory>(action);
    const bool replaces = facts_of(action).has(swizzles);
    // A category may disturb a class whatever methods it brings.
    result_.all |= when(is_category, attach | category);
    for (const auto& [method, imp] : entries_of(action)) {
      Node& holder = node(target_of(action), method.side);
      const Found hidden = find_inherited(holder, method.selector);
      note(is_category ? 0 : history(holder, method.selector));
      if (is_category || hidden.holder != &holder) {
        change(holder, method.selector,
               attach | when(is_category, category) | when(replaces && hidden, replace_inherited) |
                   when(hidden && hidden.imp() == imp, same_imp));
      } else if (replaces) {
        change(holder, method.selector, swizzle);
      } else {
        note(add_existing);
      }
    }
  }

  void begin_relinking(ClassId target) {
    for (const Side side : {Side::instance, Side::meta}) {
      Node& moved = node(target, side);
      remember(moved, no_selector,
               reparent | when(is_used(moved), after_use) |
                   when(initializing_ > 0, in_initialize | initialize));
    }
  }

  // What a class reports depends on all that has happened to it.
  void begin_observing(const Action& action) {
    const Instance* target =
        is_named(target_of(action)) ? names_[index_of(target_of(action))] : nullptr;
    if (target == nullptr || facts_of(action).has(looks_up)) {
      return;
    }
    for (const Side side : {Side::instance, Side::meta}) {
      for (const Memory& memory : memories_[&target->made_as->side(side)]) {
        note(memory.traits);
      }
    }
  }

  void begin_message(const Action& action) {
    ClassId target = target_of(action);
    const auto* send = std::get_if<Send>(&action);
    if (target == no_class) {
      return note(to_nil);
    }
    if (send != nullptr) {
      const Node* start = start_of(*names_[index_of(target)], *send);
      target = start == nullptr ? target : start->owner->name;
    }
    if (send == nullptr || send->route == Route::call) {
      note(when(!is_messaged(target), before_use) |
           when(send && send->method.side == Side::meta, class_side));
      saved_before_use_ |= when(is<Save>(action) && !is_messaged(target), before_use);
    } else {
      const Node* above = &node(target, Side::instance);
      while (above != nullptr && messaged_.insert(above).second) {
        above = above->superclass;
      }
    }
  }

  std::vector<Instance*> names_;
  bool has_signatures_;
  std::unordered_map<SelectorId, Traits> signatures_; ///< Each selector that has been used.
  std::vector<const Action*> actions_;
  std::unordered_map<const Node*, std::vector<Memory>> memories_;
  std::unordered_set<const Node*> searched_, messaged_;
  std::size_t initializing_ = 0;
  Traits everywhere_ = 0;
  Traits saved_before_use_ = 0;
  Traits current_ = 0;
  ScenarioTraits result_;
};

} // namespace

std::optional<Traits> trait_named(std::string_view name) {
  const auto bit = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  return bit < names.size() ? std::optional(Traits{1} << bit) : std::nullopt;
}

std::string spell(Traits traits) {
  std::string text;
  for (std::size_t bit = 0; bit < names.size(); ++bit) {
    if ((traits >> bit & 1) != 0) {
      (text += '-') += names.at(bit);
    }
  }
  return text;
}

ScenarioTraits traits_of(const Scenario& scenario, const Profile& profile) {
  TraitObserver observer(scenario);
  predict(scenario, profile, &observer);
  ScenarioTraits traits = std::move(observer).result();
  traits.all |= when(is_concurrent(scenario), threads);
  return traits;
}

bool shares_an_imp(const Scenario& minimal) {
  const std::vector<const Body*> bodies = bodies_by_imp(minimal);
  std::vector<bool> seen(bodies.size());
  bool shares_imp = false;
  for_each_step(minimal, [&](const Step& step) {
    for (const Entry& entry : entries_of(step.action)) {
      const std::size_t imp = index_of(entry.imp);
      shares_imp = shares_imp || (seen[imp] && bodies[imp] == nullptr);
      seen[imp] = true;
    }
  });
  return shares_imp;
}

} // namespace sendcheck::fuzz
