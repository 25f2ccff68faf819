// How motifs are mixed into a scenario.
#include "fuzz/generate/motifs.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace sendcheck::fuzz {

using scenario::operator""_step;

namespace {

struct Motif {
  void (*write)(Writer&);
  std::size_t weight;
  StepKind needs = "send"_step;
};

void write_single_steps(Writer& out) {
  for (std::size_t left = out.random().between(1, 5); left != 0; --left) {
    out.write(out.some_step());
  }
}

constexpr auto motifs = std::to_array<Motif>({
    {write_change_between_messages, 36},
    {write_single_steps, 16},
    {write_resolver, 8},
    {write_initializers, 7},
    {write_repeated_miss, 6},
    {write_long_list, 5},
    {write_method_with_body, 4},
    {write_reused_name, 3},
    {write_nested_loads, 3},
    {write_collisions, 3},
    {write_cache_growth, 2},
    {write_many_categories, 2},
    {write_tree, 2},
    {write_chain, 1},
    {write_family, 1},
    {write_sweep, 1},
});

constexpr auto wide_motifs = std::to_array<Motif>({
    {write_typed_messages, 10, "signature"_step},
    {write_image, 6, "image"_step},
    {write_change_between_reports, 6, "methods"_step},
    {write_exception, 5, "throw"_step},
    {write_observed_object, 5, "setclass"_step},
    {write_counting, 5, "counted"_step},
    {write_associations, 4, "associate"_step},
    {write_retyping, 4, "signature"_step},
    {write_wrapper, 3, "save"_step},
    {write_special_imp, 3, "block"_step},
    {write_class_under_construction, 3, "allocate"_step},
    {write_tagged_pointers, 2, "tagged"_step},
    {write_redirect, 2, "redirect"_step},
});

/// False if the runtime lacks what the chosen one needs.
bool write_one_of(std::span<const Motif> choices, Writer& out) {
  std::size_t ticket = out.random().below(std::transform_reduce(
      choices.begin(), choices.end(), 0UL, std::plus(), std::mem_fn(&Motif::weight)));
  const Motif& motif = *std::ranges::find_if(choices, [&](const Motif& any) {
    return std::exchange(ticket, ticket - any.weight) < any.weight;
  });
  if (out.weights().is_on(motif.needs)) {
    motif.write(out);
  }
  return out.weights().is_on(motif.needs);
}

} // namespace

std::size_t some_size(Random& random, std::size_t common, std::size_t most) {
  std::size_t low = 2;
  std::size_t high = common;
  for (bool grows = random.one_in(5); grows && high < most; grows = !random.one_in(4)) {
    low = high;
    high = std::min(2 * high, most);
  }
  return random.between(low, high);
}

void write_motif(Writer& out) {
  if (!out.weights().is_wide() || out.random().one_in(2) || !write_one_of(wide_motifs, out)) {
    write_one_of(motifs, out);
  }
}

scenario::Scenario draft(Random& random, const StepWeights& weights) {
  constexpr std::array openings{write_tree,  write_tree,  write_tree,
                                write_chain, write_chain, write_family};
  scenario::Scenario drafted;
  Writer out(drafted, 0, random, weights);
  random.pick(openings)(out);
  const std::size_t goal = drafted.steps.size() + random.between(4, 30);
  // Counted, because a motif whose kinds are all off writes nothing.
  for (std::size_t left = 16; left != 0 && drafted.steps.size() < goal; --left) {
    write_motif(out);
  }
  if (!random.one_in(4)) {
    write_sweep(out);
  }
  while (weights.is_wide() && random.one_in(2)) {
    dress(drafted, random, weights);
  }
  return drafted;
}

} // namespace sendcheck::fuzz
