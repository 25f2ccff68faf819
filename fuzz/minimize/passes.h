// The passes. A rewrite changes one step and what it names, and only proposes: the search decides
// by cost and by execution, so a proposal need not be defined, cheaper or equivalent.
#pragma once

#include "fuzz/minimize/site.h"

namespace sendcheck::fuzz::shrink {

// Passes that only take things away, in removal.cpp. They work in bulk, so their executions grow
// with the logarithm of what can go.

/// Guesses that only the classes and selectors related to the failing step matter.
void slice(Search& search);

/// Subclasses of a dropped class move up to its nearest remaining ancestor.
void drop_classes(Search& search);

/// Leaves `selectors` and `order` steps, which may be what lets other steps go.
void drop_steps(Search& search);

void drop_bodies(Search& search);
void drop_entries(Search& search);

/// Whole `selectors` and `order` steps, then the selectors that an `order` lists.
void drop_selector_layout(Search& search);

// The class graph, in graph_rewrites.cpp.
void merge_class(Site& site);
void cut_superclass(Site& site);
void load_instead_of_allocating(Site& site);
void fold_into_earlier_list(Site& site);
void retarget_to_superclass(Site& site);
void move_definition_to_front(Site& site);

// Bodies, in body_rewrites.cpp.
void inline_bodies(Site& site);
void fill_in_placeholders(Site& site);

// Steps, methods and IMPs, in step_rewrites.cpp.
void use_plainer_step(Site& site);
void use_ordinary_selector(Site& site);
void use_usual_side(Site& site);
void merge_selectors(Site& site);
void use_distinct_imp(Site& site);
void swap_neighbours(Site& site);

// Signatures, images and objects, in call_rewrites.cpp.
void use_plainer_signature(Site& site);
void unpack_image(Site& site);
void use_plainer_object(Site& site);

// Selector addresses, in selector_order.cpp.
void shrink_padding(Site& site);
void pad_instead_of_ordering(Site& site);

/// The same scenario with every selector registered by leading steps, in the order of first use.
/// Dropping a later step then moves no selector's address, and so no cache collision.
scenario::Scenario with_pinned_selectors(const scenario::Scenario& scenario,
                                         const reference::Profile& profile);

/// Every step that runs, at the top level, and no bodies.
scenario::Scenario flattened(scenario::Scenario scenario, const reference::Profile& profile);

} // namespace sendcheck::fuzz::shrink
