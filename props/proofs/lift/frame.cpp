#include "props/proofs/lift/frame.h"

#include "props/proofs/report/undecided.h"

#include <fmt/format.h>
#include <map>
#include <optional>

namespace sendcheck::proofs {
namespace {

constexpr std::int64_t max_frame_size = 4096;

/// The registers that are known to hold the entry stack pointer plus a constant.
using Offsets = std::map<Register, std::uint64_t>;

std::optional<std::uint64_t> offset_of(const Offsets& offsets, const Operand& operand) {
  const auto found = operand.is_register ? offsets.find(operand.reg) : offsets.end();
  return found == offsets.end() ? std::nullopt : std::optional(found->second);
}

void track(const Step& step, Offsets& offsets) {
  if (step.op == Op::store) {
    return;
  }
  const std::optional<std::uint64_t> base = offset_of(offsets, step.operands[0]);
  const Operand& amount = step.operands[1];
  offsets.erase(step.target);
  if (!base || step.width != 64 || amount.is_register) {
    return;
  }
  if (step.op == Op::copy) {
    offsets[step.target] = *base;
  } else if (step.op == Op::add || step.op == Op::subtract) {
    offsets[step.target] = *base + (step.op == Op::add ? amount.constant : -amount.constant);
  }
}

std::vector<std::optional<Offsets>> offsets_before_each_node(const Program& program) {
  std::vector<std::optional<Offsets>> before(program.nodes.size());
  before[0] = Offsets{{program.architecture->stack_pointer, 0}};
  for (std::vector<std::size_t> pending{0}; !pending.empty();) {
    const Node& node = program.nodes[pending.back()];
    Offsets after = *before[pending.back()];
    pending.pop_back();
    for (const Step& step : node.instruction.steps) {
      track(step, after);
    }
    const auto disagrees = [&](const auto& known) {
      return offset_of(after, known.first) != known.second;
    };
    for (const std::size_t successor : node.successors) {
      if (!before[successor]) {
        before[successor] = after;
      } else if (std::erase_if(*before[successor], disagrees) == 0) {
        continue;
      }
      pending.push_back(successor);
    }
  }
  return before;
}

class Slots {
public:
  explicit Slots(Program& program) : program_(program) {}

  Register at(std::int64_t offset, unsigned width, std::int64_t stack, const Node& user) {
    const std::int64_t size = width / 8;
    if (!is_safe(offset, stack) || offset > -size) {
      throw Undecided("stack access outside the function's frame at " + user.location());
    }
    for (const Slot& slot : slots_) {
      if (slot.offset == offset && slot.size == size) {
        return slot.reg;
      }
      if (slot.offset < offset + size && offset < slot.offset + slot.size) {
        throw Undecided("overlapping stack slots at " + user.location());
      }
    }
    if (program_.registers.size() == RegisterSet().size()) {
      throw Undecided("too many stack slots at " + user.location());
    }
    slots_.push_back({offset, size, static_cast<Register>(program_.registers.size())});
    program_.registers.push_back({fmt::format("stack[{}]", offset), width});
    return slots_.back().reg;
  }

  /// Between instructions, a signal handler may overwrite what lies below the red zone.
  void forget_unsafe(std::int64_t stack, Node& node) const {
    std::vector<Step>& steps = node.instruction.steps;
    for (const Slot& slot : slots_) {
      if (!is_safe(slot.offset, stack)) {
        steps.insert(steps.begin(), {Op::arbitrary, program_.info(slot.reg).width, slot.reg});
      }
    }
  }

private:
  [[nodiscard]] bool is_safe(std::int64_t offset, std::int64_t stack) const {
    return offset >= stack - program_.architecture->red_zone;
  }

  struct Slot {
    std::int64_t offset;
    std::int64_t size;
    Register reg;
  };

  Program& program_;
  std::vector<Slot> slots_;
};

} // namespace

void turn_stack_slots_into_registers(Program& program) {
  const auto before = offsets_before_each_node(program);
  const auto stack = [&](const Offsets& offsets, const Node& node) {
    const auto offset = offset_of(offsets, program.architecture->stack_pointer);
    if (!offset || -*offset > max_frame_size) {
      throw Undecided("the stack pointer is not within the frame at " + node.location());
    }
    if (*offset % program.architecture->stack_alignment != 0) {
      throw Undecided("the stack pointer is not aligned at " + node.location());
    }
    return as_signed(*offset, 64);
  };
  Slots slots(program);
  for (std::size_t index = 0; index < program.nodes.size(); ++index) {
    Node& node = program.nodes[index];
    Offsets offsets = *before[index];
    for (Step& step : node.instruction.steps) {
      const auto offset = offset_of(offsets, step.operands[0]);
      track(step, offsets);
      if (step.op == Op::store && !offset) {
        throw Undecided("store outside the function's frame at " + node.location());
      }
      if (offset && (step.op == Op::load || step.op == Op::store)) {
        const Register slot =
            slots.at(as_signed(*offset, 64), step.width, stack(offsets, node), node);
        step = step.op == Op::load ? Step{Op::copy, step.width, step.target, {slot}}
                                   : Step{Op::copy, step.width, slot, {step.operands[1]}};
      }
    }
  }
  for (std::size_t index = 0; index < program.nodes.size(); ++index) {
    slots.forget_unsafe(stack(*before[index], program.nodes[index]), program.nodes[index]);
  }
}

} // namespace sendcheck::proofs
