#include "props/proofs/guess/ranking.h"

#include <algorithm>
#include <set>

namespace sendcheck::proofs {
namespace {

using Ranks = std::map<std::size_t, Linear>;

struct Transition {
  const Arrival* arrival;
  Model example; ///< It turns most candidates away without the solver.
  std::size_t from = *arrival->from, to = arrival->to;
};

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

std::vector<Linear> candidate_ranks(const Cut& cut, bool with_offsets) {
  std::vector<Linear> counters;
  for (const auto& [reg, role] : cut.roles) {
    if (role.unit != 0 && !role.may_be_null) {
      counters.emplace_back(ghost::counter(reg));
    }
  }
  std::vector<Linear> ranks = counters;
  for (const Linear& x : counters) {
    ranks.push_back(-1 * x);
    for (const Linear& y : counters) {
      if (x != y) {
        ranks.push_back(x - y);
      }
    }
  }
  // A pointer that may be null still serves a loop that runs only while it is not.
  for (const auto& [reg, role] : cut.roles) {
    if (role.may_be_null) {
      ranks.insert(ranks.end(), {ghost::counter(reg), -1 * Linear(ghost::counter(reg))});
    }
  }
  // Two cuts of one loop may stand on either side of an increment.
  for (const Linear& rank : with_offsets ? std::vector(ranks) : std::vector<Linear>()) {
    ranks.insert(ranks.end(), {rank + 1, rank - 1});
  }
  return ranks;
}

/// Looks for ranks, one for each cut of a strongly connected component, that no transition raises
/// and that some lower.
struct RankSearch {
  Solver& solver;
  const Certificate& certificate;
  const std::vector<Transition>& transitions;
  std::set<std::size_t> cuts;
  Ranks ranks = {};

  [[nodiscard]] bool is_ranked(const Transition& transition) const {
    return ranks.contains(transition.from) && ranks.contains(transition.to);
  }

  [[nodiscard]] Formula falls_by(const Transition& transition, Integer amount) const {
    return at_most(ranks.at(transition.to).substitute(transition.arrival->counters) + amount,
                   ranks.at(transition.from));
  }

  bool surely_falls_by(const Transition& transition, Integer amount) {
    const Formula falls = falls_by(transition, amount);
    return holds_in(falls, transition.example) &&
           solver.entails(implies(transition.arrival->premise, falls));
  }

  bool lowers(const Transition& transition) {
    return is_ranked(transition) && surely_falls_by(transition, 1);
  }

  bool extend(std::set<std::size_t>::const_iterator cut) {
    if (cut == cuts.end()) {
      return std::ranges::any_of(transitions, [&](const Transition& each) { return lowers(each); });
    }
    const auto is_to_check = [&](const Transition& each) {
      return is_ranked(each) && (each.from == *cut || each.to == *cut);
    };
    for (const Linear& rank : candidate_ranks(certificate.at(*cut), cut != cuts.begin())) {
      ranks[*cut] = rank;
      if (std::ranges::all_of(transitions,
                              [&](const Transition& each) {
                                return !is_to_check(each) ||
                                       holds_in(falls_by(each, 0), each.example);
                              }) &&
          std::ranges::all_of(transitions,
                              [&](const Transition& each) {
                                return !is_to_check(each) || surely_falls_by(each, 0);
                              }) &&
          extend(std::next(cut))) {
        return true;
      }
    }
    ranks.erase(*cut);
    return false;
  }
};

} // namespace

std::optional<Model> add_ranks(Certificate& certificate, const std::vector<Arrival>& arrivals,
                               Solver& solver) {
  std::vector<Transition> transitions;
  for (const Arrival& arrival : arrivals) {
    if (const auto example = arrival.from ? solver.model_of(arrival.premise) : std::nullopt) {
      transitions.push_back({&arrival, *example});
    }
  }
  for (;;) {
    // A transition that is on no cycle leads to a cut from which fewer can be reached.
    std::map<std::size_t, std::set<std::size_t>> reach;
    for (auto& [node, cut] : certificate) {
      reach[node] = reachable(transitions, node);
      cut.rank.emplace_back(Integer{reach[node].size()});
    }
    std::erase_if(transitions,
                  [&](const Transition& each) { return !reach[each.to].contains(each.from); });
    if (transitions.empty()) {
      return {};
    }
    RankSearch search{solver, certificate, transitions,
                      reachable(transitions, transitions[0].from)};
    if (!search.extend(search.cuts.begin())) {
      return transitions[0].example;
    }
    for (auto& [node, cut] : certificate) {
      cut.rank.push_back(search.ranks.contains(node) ? search.ranks.at(node) : 0);
    }
    std::erase_if(transitions, [&](const Transition& each) { return search.lowers(each); });
  }
}

} // namespace sendcheck::proofs
