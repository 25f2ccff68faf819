#include "fuzz/minimize/passes.h"

#include "fuzz/minimize/history.h"
#include "scenario/parts.h"
#include "scenario/threads.h"

#include <algorithm>
#include <bit>

namespace sendcheck::fuzz::shrink {

using namespace scenario;

namespace {

/// Numbers the items that it is asked about, and picks those in a range.
struct Chunk {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t asked = 0;

  bool takes_next() {
    const std::size_t item = asked++;
    return begin <= item && item < end;
  }
};

// `remove` asks the chunk about each item in turn. Going backwards keeps the numbers of the items
// not yet tried, and removes uses before what they depend on.
void drop_in_halving_chunks(Search& search, void (*remove)(Scenario&, Chunk&)) {
  const auto count_items = [&] {
    Scenario copy = search.scenario();
    Chunk nothing;
    remove(copy, nothing);
    return nothing.asked;
  };
  std::size_t count = count_items();
  for (std::size_t size = std::bit_ceil(count); size != 0 && !search.is_over(); size /= 2) {
    for (std::size_t end = count; end != 0;) {
      Chunk chunk{end - std::min(size, end), end};
      Scenario candidate = search.scenario();
      remove(candidate, chunk);
      if (search.attempt(std::move(candidate))) {
        count = count_items();
      }
      end = std::min(chunk.begin, count);
    }
  }
}

template <class Predicate>
void erase_steps_if(Scenario& scenario, Predicate is_dropped) {
  for_each_block(scenario, [&](std::vector<Step>& steps) { std::erase_if(steps, is_dropped); });
}

void splice_out(Scenario& scenario, const std::vector<bool>& dropped) {
  const auto is_dropped = [&](ClassId name) { return is_named(name) && dropped[index_of(name)]; };
  std::vector<ClassId> heirs(dropped.size(), no_class);
  const auto splice = [&](Step& step) {
    ClassId* superclass = superclass_of(step.action);
    if (superclass == nullptr) {
      return;
    }
    if (is_dropped(*superclass)) {
      *superclass = heirs[index_of(*superclass)];
    }
    if (const ClassId target = target_of(step.action); is_dropped(target)) {
      heirs[index_of(target)] = *superclass == self_class ? no_class : *superclass;
    }
  };
  std::ranges::for_each(scenario.steps, splice);
  for (Body& body : scenario.bodies) {
    std::ranges::for_each(body.steps, splice);
  }
  erase_steps_if(scenario, [&](const Step& step) {
    bool is_lost = facts_of(step.action).has(relinks) && *superclass_of(step.action) == no_class;
    for_each_part(step.action, [&](ClassId name) { is_lost = is_lost || is_dropped(name); });
    return is_lost;
  });
}

/// Calls `visit` on each part of the failing step and of the body steps that it runs.
template <class Visit>
void for_each_failing_part(const Search& search, Visit visit) {
  for (const Performed& performed : history_of(search.scenario(), search.profile())) {
    if (performed.top_level == search.best().verdict.step) {
      for_each_part(performed.action, visit);
    }
  }
}

enum class Kin : std::uint8_t { ancestors, whole_hierarchy };

bool slice_classes(Search& search, Kin kin) {
  Scenario candidate = search.scenario();
  std::vector<std::vector<ClassId>> relatives(candidate.names.classes.size());
  for_each_step(candidate, [&](const Step& step) {
    const ClassId target = target_of(step.action);
    const ClassId* superclass = superclass_of(step.action);
    if (superclass == nullptr && is_named(target)) {
      // An object needs its class, and whatever has been tied to it.
      for_each_name(step.action, [&](ClassId name, Role) {
        if (is_named(name) && name != target && !is<Exchange>(step.action)) {
          relatives[index_of(target)].push_back(name);
        }
      });
    } else if (superclass != nullptr && is_named(*superclass) && is_named(target)) {
      relatives[index_of(target)].push_back(*superclass);
      if (kin == Kin::whole_hierarchy) {
        relatives[index_of(*superclass)].push_back(target);
      }
    }
  });
  std::vector<bool> dropped(relatives.size(), true);
  std::vector<ClassId> reached;
  const auto keep = [&](ClassId name) {
    if (is_named(name) && dropped[index_of(name)]) {
      dropped[index_of(name)] = false;
      reached.push_back(name);
    }
  };
  for_each_failing_part(search, keep);
  while (!reached.empty()) {
    const ClassId next = reached.back();
    reached.pop_back();
    std::ranges::for_each(relatives[index_of(next)], keep);
  }
  splice_out(candidate, dropped);
  return search.attempt(std::move(candidate));
}

void slice_selectors(Search& search) {
  Scenario candidate = search.scenario();
  std::vector<bool> kept(candidate.names.selectors.size());
  for_each_failing_part(search, [&](SelectorId selector) {
    if (is_named(selector)) {
      kept[index_of(selector)] = true;
    }
  });
  const auto is_related = [&](SelectorId selector) {
    return !is_named(selector) || is_fixed(selector) || kept[index_of(selector)];
  };
  erase_steps_if(candidate, [&](const Step& step) {
    bool has_method = false;
    bool has_related = false;
    for_each_part(step.action, [&](const Method& method) {
      has_method = true;
      has_related = has_related || is_related(method.selector);
    });
    return has_method && !has_related && defined_by(step.action) == no_class;
  });
  for_each_step(candidate, [&](Step& step) {
    if (auto* list = list_of(step.action)) {
      std::erase_if(*list, [&](const Entry& entry) { return !is_related(entry.method.selector); });
    }
  });
  search.attempt(std::move(candidate));
}

} // namespace

void slice(Search& search) {
  if (!slice_classes(search, Kin::ancestors)) {
    slice_classes(search, Kin::whole_hierarchy);
  }
  slice_selectors(search);
}

void drop_classes(Search& search) {
  drop_in_halving_chunks(search, [](Scenario& scenario, Chunk& chunk) {
    // The failing step would go with its class; merging classes is what removes that one.
    const ClassId spared = target_of(scenario.steps.back().action);
    std::vector<bool> dropped(scenario.names.classes.size());
    for (std::size_t name = 0; name != dropped.size(); ++name) {
      dropped[name] = name != index_of(spared) && chunk.takes_next();
    }
    splice_out(scenario, dropped);
  });
}

void drop_steps(Search& search) {
  drop_in_halving_chunks(search, [](Scenario& scenario, Chunk& chunk) {
    // A definition would take every subclass with it, and without the last step nothing fails.
    // With threads, the step that fails need not be the last.
    const Step* const last = is_concurrent(scenario) ? nullptr : &scenario.steps.back();
    erase_steps_if(scenario, [&](const Step& step) {
      return &step != last && defined_by(step.action) == no_class &&
             !facts_of(step.action).has(lays_out) && chunk.takes_next();
    });
  });
}

void drop_bodies(Search& search) {
  drop_in_halving_chunks(search, [](Scenario& scenario, Chunk& chunk) {
    std::erase_if(scenario.bodies, [&](const Body&) { return chunk.takes_next(); });
  });
}

void drop_entries(Search& search) {
  drop_in_halving_chunks(search, [](Scenario& scenario, Chunk& chunk) {
    for_each_step(scenario, [&](Step& step) {
      if (auto* list = list_of(step.action)) {
        std::erase_if(*list, [&](const Entry&) { return chunk.takes_next(); });
      }
    });
    erase_steps_if(scenario, [](const Step& step) {
      return is<LoadCategory>(step.action) && entries_of(step.action).empty();
    });
  });
}

void drop_selector_layout(Search& search) {
  drop_in_halving_chunks(search, [](Scenario& scenario, Chunk& chunk) {
    erase_steps_if(scenario, [&](const Step& step) {
      return facts_of(step.action).has(lays_out) && chunk.takes_next();
    });
  });
  drop_in_halving_chunks(search, [](Scenario& scenario, Chunk& chunk) {
    for_each_step(scenario, [&](Step& step) {
      if (auto* order = std::get_if<OrderSelectors>(&step.action)) {
        std::erase_if(order->selectors, [&](SelectorId) { return chunk.takes_next(); });
      }
    });
    erase_steps_if(scenario,
                   [](const Step& step) { return step.action == Action{OrderSelectors{}}; });
  });
}

} // namespace sendcheck::fuzz::shrink
