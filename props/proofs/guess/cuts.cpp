#include "props/proofs/guess/cuts.h"

#include <algorithm>
#include <numeric>

namespace sendcheck::proofs {
namespace {

/// Whether a way leads from `start` back to it without passing a cut.
bool is_on_uncut_cycle(const Program& program, const std::vector<bool>& is_cut, std::size_t start) {
  std::vector<bool> seen = is_cut;
  for (std::vector<std::size_t> pending{start}; !pending.empty();) {
    const Node& node = program.nodes[pending.back()];
    pending.pop_back();
    for (const std::size_t next : node.successors) {
      if (next == start) {
        return true;
      }
      if (!seen[next]) {
        seen[next] = true;
        pending.push_back(next);
      }
    }
  }
  return false;
}

} // namespace

std::set<std::size_t> loop_heads(const Program& program) {
  enum class Mark : std::uint8_t { unseen, open, finished };
  std::vector<Mark> marks(program.nodes.size());
  std::set<std::size_t> heads;
  const auto visit = [&](std::size_t node, const auto& again) -> void {
    marks[node] = Mark::open;
    for (const std::size_t next : program.nodes[node].successors) {
      if (marks[next] == Mark::open) {
        heads.insert(next);
      } else if (marks[next] == Mark::unseen) {
        again(next, again);
      }
    }
    marks[node] = Mark::finished;
  };
  visit(0, visit);
  return heads;
}

std::set<std::size_t> quiet_cuts(const Program& program) {
  const std::set<std::size_t> heads = loop_heads(program);
  std::vector<std::size_t> costs, order(program.nodes.size());
  for (std::size_t node = 0; node < program.nodes.size(); ++node) {
    costs.push_back(2 * program.live_at(node).size() + (heads.contains(node) ? 0 : 1));
  }
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(),
                    [&](std::size_t node) { return std::pair(costs[node], node); });
  std::vector<bool> is_cut(program.nodes.size(), true);
  std::set<std::size_t> cuts;
  for (const std::size_t node : order) {
    is_cut[node] = is_on_uncut_cycle(program, is_cut, node);
    if (is_cut[node]) {
      cuts.insert(node);
    }
  }
  return cuts;
}

} // namespace sendcheck::proofs
