#include "props/proofs/lift/program.h"

#include "props/proofs/lift/architectures.h"
#include "props/proofs/lift/frame.h"
#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <elf.h>
#include <fmt/format.h>
#include <map>
#include <ranges>

namespace sendcheck::proofs {
namespace {

constexpr std::size_t max_instructions = 2000;

std::vector<std::uint64_t> successor_addresses(const Instruction& instruction) {
  const std::uint64_t next = instruction.address + instruction.size;
  switch (instruction.flow) {
  case Flow::next:
    return {next};
  case Flow::jump:
    return {instruction.destination};
  case Flow::branch:
    return {next, instruction.destination};
  default:
    break;
  }
  return {};
}

/// Decodes depth first, so that an edge to an unfinished node closes a cycle.
struct GraphBuilder {
  const MachineCode& code;
  Program& program;
  std::map<std::uint64_t, std::size_t> node_at = {};
  std::vector<bool> finished = {};

  std::size_t visit(std::uint64_t address) {
    if (const auto known = node_at.find(address); known != node_at.end()) {
      program.nodes[known->second].is_loop_head |= !finished[known->second];
      return known->second;
    }
    const std::size_t index = program.nodes.size();
    if (index == max_instructions) {
      throw Undecided(fmt::format("the function has over {} instructions", max_instructions));
    }
    node_at[address] = index;
    finished.push_back(false);
    const auto bytes = std::span(code.bytes).subspan(address - code.address);
    program.nodes.push_back({program.architecture->decode(bytes, address)});
    if (!program.nodes[index].instruction.is_self_contained) {
      throw Undecided("unsupported instruction at " + program.nodes[index].location());
    }
    for (const std::uint64_t next : successor_addresses(program.nodes[index].instruction)) {
      if (next - code.address >= code.bytes.size()) {
        throw Undecided("control leaves the function at " + program.nodes[index].location());
      }
      const std::size_t successor = visit(next);
      program.nodes[index].successors.push_back(successor);
    }
    finished[index] = true;
    return index;
  }
};

RegisterSet live_after(const Program& program, const Node& node) {
  RegisterSet live;
  for (const std::size_t successor : node.successors) {
    live |= program.nodes[successor].live;
  }
  if (node.instruction.flow == Flow::branch) {
    live.set(index_of(node.instruction.condition));
  }
  if (node.instruction.flow == Flow::leave) {
    live.set(index_of(program.architecture->result));
    for (const Register reg : program.architecture->preserved) {
      live.set(index_of(reg));
    }
  }
  return live;
}

/// Also takes `live` from after the steps to before them.
std::vector<Step> needed_steps(const std::vector<Step>& steps, RegisterSet& live) {
  std::vector<Step> needed;
  for (const Step& step : std::views::reverse(steps)) {
    if (!live[index_of(step.target)] && step.op != Op::load) {
      continue;
    }
    live.reset(index_of(step.target));
    for (const Operand& operand : step.operands) {
      if (operand.is_register) {
        live.set(index_of(operand.reg));
      }
    }
    needed.push_back(step);
  }
  std::reverse(needed.begin(), needed.end());
  return needed;
}

} // namespace

std::string Instruction::location() const {
  return fmt::format("{:#x}: {}", address, text);
}

const Architecture& architecture_of(unsigned machine) {
  if (machine != EM_X86_64 && machine != EM_AARCH64) {
    throw Undecided(fmt::format("unsupported architecture: ELF machine {}", machine));
  }
  return machine == EM_X86_64 ? x86_64() : aarch64();
}

std::vector<Register> Program::live_at(std::size_t node) const {
  std::vector<Register> live;
  for (std::size_t index = 0; index < registers.size(); ++index) {
    if (nodes[node].live[index]) {
      live.push_back(static_cast<Register>(index));
    }
  }
  return live;
}

Program lift(const MachineCode& code) {
  const Architecture& architecture = architecture_of(code.machine);
  Program program{&architecture, architecture.registers, {}};
  GraphBuilder{code, program}.visit(code.address);
  turn_stack_slots_into_registers(program);
  return program;
}

void drop_dead_steps(Program& program) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Node& node : std::views::reverse(program.nodes)) {
      RegisterSet live = live_after(program, node);
      needed_steps(node.instruction.steps, live);
      changed |= live != node.live;
      node.live = live;
    }
  }
  for (Node& node : program.nodes) {
    RegisterSet live = live_after(program, node);
    node.instruction.steps = needed_steps(node.instruction.steps, live);
  }
}

} // namespace sendcheck::proofs
