#include "props/proofs/lift/program.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace sendcheck::proofs {
namespace {

/// Whether the result's low bits depend on no higher bits of the operands.
bool carries_upwards(Op op) {
  return op == Op::copy || op == Op::add || op == Op::subtract || op == Op::multiply ||
         op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor;
}

/// A step that gives the same low `needed` bits, and reads as few as it can.
Step narrowed(Step step, unsigned needed) {
  if (needed <= step.width && (step.op == Op::insert || step.op == Op::sign_extend)) {
    step = {Op::copy, needed, step.target, {step.operands[step.op == Op::insert ? 1 : 0]}};
  }
  // A mask hides what lies above it, such as the undefined half of a 32-bit argument.
  if (const Operand& mask = step.operands[1];
      step.op == Op::bit_and && !mask.is_register && mask.constant <= UINT32_MAX) {
    step.width = std::min(step.width, 32U);
  }
  if (carries_upwards(step.op)) {
    step.is_loose = needed <= step.width;
    step.width = std::min(step.width, needed);
  } else {
    step.is_loose = step.op == Op::sign_extend || (step.op == Op::select && needed <= step.width);
  }
  return step;
}

unsigned bits_read(const Step& step, std::size_t operand, unsigned needed) {
  if (step.op == Op::load) {
    return 64;
  }
  if (step.op == Op::insert && operand == 0) {
    return needed;
  }
  return step.op == Op::select && operand > 0 ? std::min(step.width, needed) : step.width;
}

void need(Liveness& live, Register reg, unsigned bits) {
  live[index_of(reg)] = std::max(live[index_of(reg)], static_cast<std::uint8_t>(bits));
}

/// Also takes `live` from after the steps to before them.
std::vector<Step> needed_steps(const std::vector<Step>& steps, Liveness& live) {
  std::vector<Step> kept;
  for (const Step& whole : std::views::reverse(steps)) {
    const unsigned needed =
        whole.has_target() ? std::exchange(live[index_of(whole.target)], 0) : 64;
    if (needed == 0 && whole.op != Op::load) {
      continue;
    }
    const Step& step = kept.emplace_back(narrowed(whole, needed));
    for (std::size_t index = 0; index < step.operands.size(); ++index) {
      if (step.operands[index].is_register) {
        need(live, step.operands[index].reg, bits_read(step, index, needed));
      }
    }
  }
  std::ranges::reverse(kept);
  return kept;
}

} // namespace

void drop_dead_steps(Program& program, std::span<const Register> results, unsigned width) {
  const Liveness none(program.registers.size());
  const auto live_after = [&](const Node& node) {
    Liveness live = none;
    for (const std::size_t successor : node.successors) {
      std::ranges::transform(live, program.nodes[successor].live, live.begin(), std::ranges::max);
    }
    if (node.instruction.flow == Flow::branch) {
      need(live, node.instruction.condition, 1);
    }
    for (const Register reg : results) {
      need(live, reg, node.instruction.flow == Flow::leave ? width : 0);
    }
    return live;
  };
  for (Node& node : program.nodes) {
    node.live = none;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (Node& node : std::views::reverse(program.nodes)) {
      Liveness live = live_after(node);
      needed_steps(node.instruction.steps, live);
      changed |= live != node.live;
      node.live = std::move(live);
    }
  }
  for (Node& node : program.nodes) {
    Liveness live = live_after(node);
    node.instruction.steps = needed_steps(node.instruction.steps, live);
  }
}

} // namespace sendcheck::proofs
