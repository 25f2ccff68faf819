// In doubt an access is a write, and its place is unknown. That can only cost a stop more.
#include "fuzz/decode/decoder.h"

#include "fuzz/engine/accesses.h"

#include <algorithm>
#include <capstone/capstone.h>
#include <string_view>
#include <unordered_map>

namespace sendcheck::fuzz {
namespace {

using Kind = Access::Kind;

// In the order of a Glimpse.
constexpr std::array registers{X86_REG_R8,  X86_REG_R9,  X86_REG_R10, X86_REG_R11, X86_REG_R12,
                               X86_REG_R13, X86_REG_R14, X86_REG_R15, X86_REG_RDI, X86_REG_RSI,
                               X86_REG_RBP, X86_REG_RBX, X86_REG_RDX, X86_REG_RAX, X86_REG_RCX,
                               X86_REG_RSP, X86_REG_RIP};

constexpr std::size_t index_of(unsigned name) {
  return static_cast<std::size_t>(std::ranges::find(registers, name) - registers.begin());
}

struct Operand {
  Kind kind;
  x86_op_mem place = {};
  std::uintptr_t size = 0;
  bool repeats = false;
};

bool is_any(const cs_insn& instruction, std::initializer_list<x86_insn> ids) {
  return std::ranges::count(ids, instruction.id) != 0;
}

Operand frame_at(x86_reg base) {
  return {Kind::frame, {X86_REG_INVALID, base, X86_REG_INVALID, 1, -8}, 16};
}

Operand explicit_operand(const cs_insn& instruction, std::size_t position) {
  const cs_x86& details = instruction.detail->x86;
  x86_op_mem place = details.operands[position].mem;
  const auto is_known = [](unsigned name) {
    return name == X86_REG_INVALID || index_of(name) < registers.size();
  };
  // A bit's number may reach far beyond the operand.
  if (!is_known(place.base) || !is_known(place.index) || place.segment == X86_REG_GS ||
      is_any(instruction, {X86_INS_BT, X86_INS_BTC, X86_INS_BTR, X86_INS_BTS})) {
    return {Kind::unknown};
  }
  place.disp += place.base == X86_REG_RIP ? instruction.size : 0;
  // Capstone's own word on what is written is wrong for many instructions.
  const bool only_reads =
      position == 0 ? is_any(instruction,
                             {X86_INS_CMP, X86_INS_TEST, X86_INS_PUSH, X86_INS_CALL, X86_INS_JMP})
                    : instruction.id != X86_INS_XCHG;
  const std::string_view name = instruction.mnemonic;
  constexpr std::uintptr_t processor_state = 12 << 10, widest = 64;
  const bool is_state = name.find("sav") != name.npos || name.find("rstor") != name.npos ||
                        name.find("env") != name.npos;
  const std::uintptr_t size = details.operands[position].size;
  return {only_reads ? Kind::read : Kind::write, place,
          is_state    ? processor_state
          : size == 0 ? widest
                      : size,
          name.starts_with("rep")};
}

std::vector<Operand> operands_of(const cs_insn& instruction) {
  if (is_any(instruction, {X86_INS_SYSCALL, X86_INS_INT, X86_INS_INT3, X86_INS_ENTER, X86_INS_XLATB,
                           X86_INS_MASKMOVQ, X86_INS_MASKMOVDQU, X86_INS_VMASKMOVDQU})) {
    return {{Kind::unknown}};
  }
  std::vector<Operand> operands;
  if (is_any(instruction, {X86_INS_PUSH, X86_INS_POP, X86_INS_CALL, X86_INS_RET, X86_INS_PUSHFQ,
                           X86_INS_POPFQ, X86_INS_LEAVE})) {
    operands.push_back(frame_at(instruction.id == X86_INS_LEAVE ? X86_REG_RBP : X86_REG_RSP));
  }
  const cs_x86& details = instruction.detail->x86;
  for (std::size_t position = 0; position < details.op_count; ++position) {
    if (details.operands[position].type == X86_OP_MEM &&
        !is_any(instruction, {X86_INS_LEA, X86_INS_NOP})) {
      operands.push_back(explicit_operand(instruction, position));
    }
  }
  return operands;
}

std::vector<Operand> read_instruction(const Glimpse& glimpse) {
  static const csh handle = [] {
    csh opened = 0;
    cs_open(CS_ARCH_X86, CS_MODE_64, &opened);
    cs_option(opened, CS_OPT_DETAIL, CS_OPT_ON);
    return opened;
  }();
  cs_insn* instruction = nullptr;
  if (cs_disasm(handle, glimpse.code.data(), glimpse.code_size, 0, 1, &instruction) != 1) {
    return {{Kind::unknown}};
  }
  std::vector<Operand> operands = operands_of(*instruction);
  cs_free(instruction, 1);
  return operands;
}

void decode(const Glimpse& glimpse, std::vector<Access>& into) {
  struct Known {
    decltype(glimpse.code) code;
    std::vector<Operand> operands;
  };
  static std::unordered_map<std::uintptr_t, Known> by_address;
  const auto value = [&](unsigned name) {
    return name == X86_REG_INVALID ? 0 : glimpse.registers[index_of(name)];
  };
  const auto [known, is_new] = by_address.try_emplace(value(X86_REG_RIP));
  if (is_new || known->second.code != glimpse.code) {
    known->second = {glimpse.code, read_instruction(glimpse)};
  }
  for (const auto& [kind, place, size, repeats] : known->second.operands) {
    const std::uintptr_t address = (place.segment == X86_REG_FS ? glimpse.thread_pointer : 0) +
                                   value(place.base) +
                                   value(place.index) * static_cast<unsigned>(place.scale) +
                                   static_cast<std::uintptr_t>(place.disp);
    // A processor may do several rounds between two traps.
    const std::uintptr_t rounds = repeats ? value(X86_REG_RCX) : 1;
    into.push_back(
        {rounds > UINT32_MAX ? Kind::unknown : kind, 0, address, address + rounds * size});
  }
}

} // namespace

void use_decoder() {
  decode_accesses = decode;
}

} // namespace sendcheck::fuzz
