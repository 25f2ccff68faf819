// The one meaning of a lifted program, over any back end. A back end has a `Value` type, the
// operations used below, and `is_zero`, which picks a side where the value is not known.
#pragma once

#include "props/proofs/lift/program.h"

#include <optional>
#include <stdexcept>

namespace sendcheck::proofs {

template <class Value>
struct State {
  std::vector<Value> registers;
  std::size_t node = 0;

  Value& operator[](Register reg) { return registers[index_of(reg)]; }
  const Value& operator[](Register reg) const { return registers[index_of(reg)]; }
};

enum class Status { running, returned, faulted };

template <class BackEnd, class Value>
Value evaluate(BackEnd& back_end, const Step& step, const std::array<Value, 3>& operands) {
  const auto& [a, b, c] = operands;
  const unsigned width = step.width;
  const auto low = [&](const Value& value) { return back_end.truncate(value, width); };
  switch (step.op) {
  case Op::copy:
    return width == 64 ? a : low(a);
  case Op::add:
    return low(a + b);
  case Op::subtract:
    return low(a - b);
  case Op::multiply:
    return low(back_end.multiply(a, b));
  case Op::shift_right:
    return back_end.shift_right(low(a), static_cast<unsigned>(step.operands[1].constant));
  case Op::sign_extend: {
    const Value half = back_end.constant(std::uint64_t{1} << (width - 1));
    return back_end.truncate(low(a + half) - half, 64);
  }
  case Op::select:
    return low(back_end.is_zero(low(a)) ? c : b);
  case Op::arbitrary:
    return back_end.arbitrary(width);
  default:
    break;
  }
  // Named, since a back end may depend on the order of its calls.
  const Value left = low(a);
  const Value right = low(b);
  switch (step.op) {
  case Op::divide:
    return back_end.quotient(left, right, width);
  case Op::bit_and:
    return back_end.bit_and(left, right, width);
  case Op::bit_or:
    return back_end.bit_or(left, right, width);
  case Op::bit_xor:
    return back_end.bit_xor(left, right, width);
  case Op::equal:
    return back_end.equal(left, right);
  case Op::below:
    return back_end.below(left, right);
  default:
    throw std::logic_error("a memory access was evaluated as arithmetic");
  }
}

/// `load(address, width)` gives nothing for a read that is not allowed, and then the result is
/// false.
template <class BackEnd, class Load>
bool run_steps(const Instruction& instruction, BackEnd& back_end, const Load& load,
               State<typename BackEnd::Value>& state) {
  using Value = typename BackEnd::Value;
  const auto value_of = [&](const Operand& operand) {
    return operand.is_register ? state[operand.reg] : back_end.constant(operand.constant);
  };
  for (const Step& step : instruction.steps) {
    const std::array<Value, 3> operands = {value_of(step.operands[0]), value_of(step.operands[1]),
                                           value_of(step.operands[2])};
    if (step.op != Op::load) {
      state[step.target] = evaluate(back_end, step, operands);
    } else if (const std::optional<Value> loaded = load(operands[0], step.width)) {
      state[step.target] = *loaded;
    } else {
      return false;
    }
  }
  return true;
}

/// Runs one instruction. `state.node` moves on only while the program is running.
template <class BackEnd, class Load>
Status execute(const Program& program, BackEnd& back_end, const Load& load,
               State<typename BackEnd::Value>& state) {
  const Node& node = program.nodes[state.node];
  if (!run_steps(node.instruction, back_end, load, state)) {
    return Status::faulted;
  }
  if (node.instruction.flow == Flow::leave) {
    return Status::returned;
  }
  const bool taken =
      node.instruction.flow == Flow::branch && !back_end.is_zero(state[node.instruction.condition]);
  state.node = node.successors[taken ? 1 : 0];
  return Status::running;
}

/// The back end that just runs the code.
struct Concrete {
  using Value = std::uint64_t;

  static Value constant(std::uint64_t value) { return value; }
  static Value arbitrary(unsigned /*width*/) { return 0; }
  static Value truncate(Value value, unsigned width) { return low_bits(value, width); }
  static Value multiply(Value a, Value b) { return a * b; }
  static Value quotient(Value a, Value b, unsigned /*width*/) { return b == 0 ? 0 : a / b; }
  static Value shift_right(Value value, unsigned count) { return value >> count; }
  static Value bit_and(Value a, Value b, unsigned /*width*/) { return a & b; }
  static Value bit_or(Value a, Value b, unsigned /*width*/) { return a | b; }
  static Value bit_xor(Value a, Value b, unsigned /*width*/) { return a ^ b; }
  static Value equal(Value a, Value b) { return a == b ? 1 : 0; }
  static Value below(Value a, Value b) { return a < b ? 1 : 0; }
  static bool is_zero(Value value) { return value == 0; }
};

} // namespace sendcheck::proofs
