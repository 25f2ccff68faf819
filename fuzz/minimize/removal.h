// Passes that only take things away. They work in bulk, so their executions grow with the
// logarithm of what can go.
#pragma once

#include "fuzz/minimize/search.h"

namespace sendcheck::fuzz::shrink {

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

} // namespace sendcheck::fuzz::shrink
