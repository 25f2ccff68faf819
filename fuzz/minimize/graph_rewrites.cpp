// Rewrites that change which classes there are, and what belongs to which.
#include "fuzz/minimize/passes.h"

#include <algorithm>

namespace sendcheck::fuzz::shrink {

using namespace scenario;

namespace {

// In front, because in one list the earliest entry wins.
void prepend_entries(Action& action, std::span<const Entry> entries) {
  if (auto* list = list_of(action)) {
    list->insert(list->begin(), entries.begin(), entries.end());
  }
}

void propose_merge(Site& site, ClassId survivor, std::span<const Entry> entries) {
  const ClassId merged = defined_by(site.action());
  Scenario& candidate = site.propose_without_step();
  if (Action* definition = definition_of(candidate, survivor)) {
    prepend_entries(*definition, entries);
    if (ClassId& superclass = *superclass_of(*definition); superclass == merged) {
      superclass = *superclass_of(site.action());
    }
  }
  substitute(candidate, merged, survivor);
}

} // namespace

void merge_class(Site& site) {
  const ClassId merged = defined_by(site.action());
  if (!is_named(merged)) {
    return;
  }
  const ClassId superclass = *superclass_of(site.action());
  const auto entries = entries_of(site.action());
  if (is_named(superclass)) {
    propose_merge(site, superclass, entries);
    propose_merge(site, superclass, {});
  }
  const std::size_t partners = std::min(site.scenario().names.classes.size(), partner_limit);
  for (std::size_t index = 0; index != partners; ++index) {
    if (const auto other = id_at<ClassId>(index); other != merged && other != superclass) {
      propose_merge(site, other, entries);
    }
  }
  // A name that is defined again after `dispose` may need only its other definition.
  if (definition_of(site.propose_without_step(), merged) == nullptr) {
    site.withdraw();
  }
}

void cut_superclass(Site& site) {
  const ClassId* superclass = superclass_of(site.action());
  if (superclass == nullptr || *superclass == no_class) {
    return;
  }
  if (defined_by(site.action()) != no_class) {
    *superclass_of(site.action_in(site.propose())) = no_class;
  }
  if (const ClassId above = first_superclass(site.scenario(), *superclass); is_named(above)) {
    *superclass_of(site.action_in(site.propose())) = above;
  }
  if (const ClassId moved = target_of(site.action());
      facts_of(site.action()).has(relinks) && definition_of(site.scenario(), moved) != nullptr &&
      is_named(*superclass)) {
    *superclass_of(*definition_of(site.propose_without_step(), moved)) = *superclass;
  }
}

// The repair drops the `register` step, which is undefined for a loaded class.
void load_instead_of_allocating(Site& site) {
  if (const auto* allocate = std::get_if<Allocate>(&site.action())) {
    site.propose_instead(LoadClass{allocate->target, allocate->superclass});
  }
}

void fold_into_earlier_list(Site& site) {
  const auto entries = entries_of(site.action());
  if (entries.empty() || defined_by(site.action()) != no_class) {
    return;
  }
  const ClassId target = target_of(site.action());
  if (definition_of(site.scenario(), target) != nullptr &&
      !mentions(site.action(), current_selector)) {
    prepend_entries(*definition_of(site.propose_without_step(), target), entries);
  }
  for (std::size_t earlier = site.index(); earlier-- != 0;) {
    const auto* category =
        std::get_if<LoadCategory>(&site.block_in(site.scenario())[earlier].action);
    if (category != nullptr && category->target == target) {
      prepend_entries(site.block_in(site.propose_without_step())[earlier].action, entries);
      break;
    }
  }
}

void retarget_to_superclass(Site& site) {
  const ClassId target = target_of(site.action());
  const ClassId superclass = first_superclass(site.scenario(), target);
  if (is_named(superclass) && defined_by(site.action()) == no_class) {
    for_each_part(site.action_in(site.propose()),
                  [&](ClassId& name) { name = name == target ? superclass : name; });
  }
  if (const auto* exchange = std::get_if<Exchange>(&site.action())) {
    if (const ClassId above = first_superclass(site.scenario(), exchange->other); is_named(above)) {
      std::get<Exchange>(site.action_in(site.propose())).other = above;
    }
  }
}

void move_definition_to_front(Site& site) {
  const auto is_definition = [](const Step& step) { return defined_by(step.action) != no_class; };
  if (!site.is_top_level() || !is_definition(site.step())) {
    return;
  }
  Scenario& candidate = site.propose();
  const auto moved = site.position_in(candidate);
  std::rotate(std::find_if_not(candidate.steps.begin(), moved, is_definition), moved, moved + 1);
}

} // namespace sendcheck::fuzz::shrink
