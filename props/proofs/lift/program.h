// A lifted function: its instructions as a graph, with a copy of each callee for each call.
#pragma once

#include "props/proofs/elf/code.h"
#include "props/proofs/lift/ir.h"

namespace sendcheck::proofs {

/// For each register, how many of its low bits can still affect anything.
using Liveness = std::vector<std::uint8_t>;

struct Node {
  Instruction instruction;
  /// Indices of nodes. A branch has the one not taken first.
  std::vector<std::size_t> successors = {};
  std::string obstacle = {}; ///< If it is set, what happens here is not known.
  /// Before a return: a register that it should have restored, but may not have.
  std::optional<Register> unrestored = {};
  Liveness live = {}; ///< Before the instruction. Set by `drop_dead_steps`.

  [[nodiscard]] std::string location() const { return instruction.location(); }
  /// Why a run that is stuck here is so.
  [[nodiscard]] std::string why_stuck() const;
};

struct Program {
  const Architecture* architecture;
  std::vector<RegisterInfo> registers; ///< The architecture's, then the stack slots.
  std::vector<Node> nodes;             ///< Node 0 is the entry.

  [[nodiscard]] const RegisterInfo& info(Register reg) const { return registers[index_of(reg)]; }
  [[nodiscard]] std::vector<Register> live_at(std::size_t node) const;
};

/// `machine` is ELF's e_machine. Throws Undecided.
const Architecture& architecture_of(unsigned machine);

/// Decodes all that is reachable from the entry. The result has no stores: stack slots have become
/// registers, and any other store is an obstacle. Throws Undecided if the code is too large.
Program lift(const Code& code);

/// Keeps only loads, and the steps that can affect control flow or the low `width` bits of the
/// `results`. From then on, a register's value is right only in its live bits.
void drop_dead_steps(Program& program, std::span<const Register> results, unsigned width);

} // namespace sendcheck::proofs
