// Runs of steps that belong together. Independent random steps would seldom line up this way.
#pragma once

#include "fuzz/generate/mutator.h"
#include "fuzz/generate/writer.h"

namespace sendcheck::fuzz {

/// A whole scenario, with made-up ids and perhaps a few undefined steps.
scenario::Scenario draft(Random& random, const StepWeights& weights);

/// A whole concurrent scenario. If `scheduled`, one step has `stop any`.
void write_race(Writer& out, Threads threads);

/// Any one of the motifs below.
void write_motif(Writer& out);

// Shapes of hierarchies and lists.
void write_tree(Writer& out);
void write_chain(Writer& out);
void write_family(Writer& out);
void write_long_list(Writer& out);
void write_many_categories(Writer& out);
void write_reused_name(Writer& out);

// Caches.
void write_change_between_messages(Writer& out);
void write_repeated_miss(Writer& out);
void write_cache_growth(Writer& out);
void write_collisions(Writer& out);
void write_sweep(Writer& out);
/// Changes to `changed`, each between two messages to every receiver. A large shape is costly to
/// build, so their number grows with its `size`.
void write_changes_above(Writer& out, scenario::ClassId changed, scenario::Method method,
                         const std::vector<scenario::ClassId>& receivers, std::size_t size);

// Code that the runtime calls.
void write_initializers(Writer& out);
void write_resolver(Writer& out);
void write_nested_loads(Writer& out);
void write_method_with_body(Writer& out);
/// Has `action` happen inside +initialize, a resolver, +load or an ordinary method.
void write_inside_callback(Writer& out, scenario::Action action, scenario::ClassId near);

// Calls.
void write_typed_messages(Writer& out);
void write_retyping(Writer& out);
void write_exception(Writer& out);
void write_special_imp(Writer& out);
void write_wrapper(Writer& out);
void write_redirect(Writer& out);

// Objects.
void write_observed_object(Writer& out);
void write_associations(Writer& out);
void write_tagged_pointers(Writer& out);
void write_counting(Writer& out);

// Loading and reports.
void write_image(Writer& out);
void write_change_between_reports(Writer& out);
void write_class_under_construction(Writer& out);

/// Has the steps that are there take another way through the runtime: with a signature, to a block,
/// from an image, and so on.
void dress(scenario::Scenario& scenario, Random& random, const StepWeights& weights);

/// Usually from 2 to `common`. Each doubling towards `most` is rarer, since size costs time.
std::size_t some_size(Random& random, std::size_t common, std::size_t most);

/// Makes one random change, which may leave ids made up and steps undefined.
void edit(scenario::Scenario& scenario, Random& random, const StepWeights& weights);

} // namespace sendcheck::fuzz
