// How motifs are mixed into a scenario.
#include "fuzz/generate/motifs.h"

#include <algorithm>
#include <numeric>

namespace sendcheck::fuzz {

namespace {

struct Motif {
  void (*write)(Writer&);
  std::size_t weight;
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

constexpr std::size_t total_weight =
    std::transform_reduce(motifs.begin(), motifs.end(), 0UL, std::plus(),
                          [](const Motif& motif) { return motif.weight; });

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
  std::size_t ticket = out.random().below(total_weight);
  for (const Motif& motif : motifs) {
    if (ticket < motif.weight) {
      motif.write(out);
      return;
    }
    ticket -= motif.weight;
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
  return drafted;
}

} // namespace sendcheck::fuzz
