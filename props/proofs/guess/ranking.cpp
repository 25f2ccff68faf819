#include "props/proofs/guess/ranking.h"

#include <algorithm>
#include <set>

namespace sendcheck::proofs {
namespace {

using Ranks = std::map<std::size_t, Linear>;

std::set<std::size_t> reachable(const std::vector<Transition>& transitions, std::size_t start) {
  std::set<std::size_t> found = {start};
  for (bool grew = true; grew;) {
    grew = false;
    for (const Transition& transition : transitions) {
      grew |= found.contains(transition.from) && found.insert(transition.to).second;
    }
  }
  return found;
}

std::vector<Transition> on_cycles(const std::vector<Transition>& transitions) {
  std::vector<Transition> kept;
  for (const Transition& transition : transitions) {
    if (reachable(transitions, transition.to).contains(transition.from)) {
      kept.push_back(transition);
    }
  }
  return kept;
}

std::vector<Linear> candidate_ranks(const std::vector<Variable>& counters) {
  std::vector<Linear> ranks(counters.begin(), counters.end());
  for (const Variable x : counters) {
    for (const Variable y : counters) {
      if (x != y) {
        ranks.push_back(Linear(x) - y);
      }
    }
  }
  for (const Variable x : counters) {
    ranks.push_back(-1 * Linear(x));
  }
  return ranks;
}

/// Looks for ranks, one for each head of a strongly connected component, that no transition raises
/// and that as many as possible lower.
struct RankSearch {
  Solver& solver;
  const std::map<std::size_t, std::vector<Variable>>& counters;
  const std::vector<Transition>& transitions;
  std::set<std::size_t> heads;
  Ranks ranks = {};
  Ranks best = {};
  std::ptrdiff_t best_lowered = 0;

  [[nodiscard]] bool is_ranked(const Transition& transition) const {
    return ranks.contains(transition.from) && ranks.contains(transition.to);
  }

  bool falls_by(const Transition& transition, Integer amount) {
    const Linear after = ranks.at(transition.to).substitute(transition.counters);
    return solver.entails(
        implies(transition.premise, at_most(after + amount, ranks.at(transition.from))));
  }

  bool lowers(const Transition& transition) {
    return is_ranked(transition) && falls_by(transition, 1);
  }

  void extend(std::set<std::size_t>::const_iterator head) {
    if (head == heads.end()) {
      const auto lowered =
          std::ranges::count_if(transitions, [&](const Transition& each) { return lowers(each); });
      if (lowered > best_lowered) {
        best = ranks;
        best_lowered = lowered;
      }
      return;
    }
    for (const Linear& rank : candidate_ranks(counters.at(*head))) {
      ranks[*head] = rank;
      if (std::ranges::all_of(transitions, [&](const Transition& each) {
            return !is_ranked(each) || falls_by(each, 0);
          })) {
        extend(std::next(head));
      }
    }
    ranks.erase(*head);
  }
};

} // namespace

Ranking find_ranking(Solver& solver, const std::map<std::size_t, std::vector<Variable>>& counters,
                     std::vector<Transition> transitions) {
  Ranking ranking;
  while (!(transitions = on_cycles(transitions)).empty()) {
    // Only transitions on cycles are left, so what a head reaches is its component.
    const std::size_t start = transitions[0].from;
    RankSearch search{solver, counters, transitions, reachable(transitions, start)};
    search.extend(search.heads.begin());
    if (search.best_lowered == 0) {
      ranking.unranked_head = start;
      break;
    }
    search.ranks = search.best;
    for (const auto& [head, rank] : search.best) {
      ranking.ranks[head].push_back(rank);
    }
    std::erase_if(transitions, [&](const Transition& each) { return search.lowers(each); });
  }
  return ranking;
}

} // namespace sendcheck::proofs
