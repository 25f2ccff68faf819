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

/// A run is stuck at an instruction whose effect is not known.
enum class Status { running, returned, faulted, stuck };

/// The least number from 0 to `last` for which `value` is below `limit(number)`, or else `last`.
template <class BackEnd, class Value, class Limit>
unsigned bisect(BackEnd& back_end, const Value& value, unsigned last, const Limit& limit) {
  unsigned first = 0;
  while (first < last) {
    const unsigned middle = (first + last) / 2;
    if (back_end.is_zero(back_end.below(value, back_end.constant(limit(middle))))) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

template <class BackEnd, class Value>
Value evaluate(BackEnd& back_end, const Step& step, const std::array<Value, 3>& operands) {
  const auto& [a, b, c] = operands;
  const unsigned width = step.width;
  const auto low = [&](const Value& value) { return back_end.truncate(value, width); };
  const auto result = [&](const Value& value) { return step.is_loose ? value : low(value); };
  switch (step.op) {
  case Op::copy:
    return width == 64 ? a : result(a);
  case Op::add:
    return result(a + b);
  case Op::subtract:
    return result(a - b);
  case Op::multiply:
    return result(back_end.multiply(a, b));
  case Op::insert: {
    const Value kept = a - low(a);
    return kept + low(b);
  }
  case Op::power_of_two:
    return back_end.constant(std::uint64_t{1} << bisect(back_end, low(a), (1U << width) - 1,
                                                        [](unsigned n) { return n + 1; }));
  case Op::bit_width:
    return back_end.constant(
        bisect(back_end, low(a), width, [](unsigned n) { return std::uint64_t{1} << n; }));
  case Op::shift_right:
    return back_end.shift_right(low(a), static_cast<unsigned>(step.operands[1].constant));
  case Op::sign_extend: {
    const Value half = back_end.constant(std::uint64_t{1} << (width - 1));
    const Value extended = low(a + half) - half;
    return step.is_loose ? extended : back_end.truncate(extended, 64);
  }
  case Op::select:
    return result(back_end.is_zero(low(a)) ? c : b);
  case Op::arbitrary:
    return back_end.arbitrary(width);
  default:
    break;
  }
  // Named, since a back end may depend on the order of its calls.
  const Value left = low(a);
  const Value right = low(b);
  switch (step.op) {
  case Op::multiply_high:
    return back_end.multiply_high(left, right);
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

/// `load(address, width)` gives nothing for a read that is not allowed, which is a fault.
template <class BackEnd, class Load>
Status run_steps(const Instruction& instruction, BackEnd& back_end, const Load& load,
                 State<typename BackEnd::Value>& state) {
  using Value = typename BackEnd::Value;
  const auto value_of = [&](const Operand& operand) {
    return operand.is_register ? state[operand.reg] : back_end.constant(operand.constant);
  };
  for (const Step& step : instruction.steps) {
    const std::array<Value, 3> operands = {value_of(step.operands[0]), value_of(step.operands[1]),
                                           value_of(step.operands[2])};
    if (step.op == Op::demand) {
      if (back_end.is_zero(back_end.truncate(operands[0], 1))) {
        return Status::stuck;
      }
    } else if (step.op != Op::load) {
      state[step.target] = evaluate(back_end, step, operands);
    } else if (const std::optional<Value> loaded =
                   load(back_end.truncate(operands[0], 64), step.width)) {
      state[step.target] = *loaded;
    } else {
      return Status::faulted;
    }
  }
  return Status::running;
}

/// Runs one instruction. `state.node` moves on only while the program is running.
template <class BackEnd, class Load>
Status execute(const Program& program, BackEnd& back_end, const Load& load,
               State<typename BackEnd::Value>& state) {
  const Node& node = program.nodes[state.node];
  if (!node.obstacle.empty()) {
    return Status::stuck;
  }
  if (const Status status = run_steps(node.instruction, back_end, load, state);
      status != Status::running) {
    return status;
  }
  if (node.instruction.flow == Flow::leave) {
    return Status::returned;
  }
  const bool taken = node.instruction.flow == Flow::branch &&
                     !back_end.is_zero(back_end.truncate(state[node.instruction.condition], 1));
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
  static Value multiply_high(Value a, Value b) {
    return static_cast<Value>(static_cast<unsigned __int128>(a) * b >> 64);
  }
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
