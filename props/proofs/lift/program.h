// A lifted function: its instructions as a graph.
#pragma once

#include "props/proofs/elf/elf_file.h"
#include "props/proofs/lift/ir.h"

#include <bitset>

namespace sendcheck::proofs {

using RegisterSet = std::bitset<256>;

struct Node {
  Instruction instruction;
  /// Indices of nodes. A branch has the one not taken first.
  std::vector<std::size_t> successors = {};
  bool is_loop_head = false; ///< Every cycle has one.
  RegisterSet live = {};     ///< Before the instruction. Set by `drop_dead_steps`.

  [[nodiscard]] std::string location() const { return instruction.location(); }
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

/// Decodes all that is reachable from the first byte. The result has no stores: stack slots have
/// become registers, and any other store is refused. Throws Undecided.
Program lift(const MachineCode& code);

/// Keeps only loads, and the steps that can affect control flow, the result or a preserved
/// register.
void drop_dead_steps(Program& program);

} // namespace sendcheck::proofs
