// Capstone, for the decoders.
#pragma once

#include "props/proofs/lift/ir.h"
#include "props/proofs/report/undecided.h"
#include "support/errors.h"

#include <capstone.h>
#include <cstdint>
#include <fmt/format.h>
#include <span>

namespace sendcheck::proofs {

class Disassembler {
public:
  Disassembler(cs_arch architecture, cs_mode mode) {
    if (cs_open(architecture, mode, &handle_) != CS_ERR_OK) {
      throw EnvironmentError("Capstone cannot disassemble this architecture");
    }
    cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    instruction_ = cs_malloc(handle_);
  }
  Disassembler(const Disassembler&) = delete;
  Disassembler& operator=(const Disassembler&) = delete;
  ~Disassembler() {
    cs_free(instruction_, 1);
    cs_close(&handle_);
  }

  /// The result lasts until the next call.
  const cs_insn& one(std::span<const std::uint8_t> bytes, std::uint64_t address) {
    const std::uint8_t* start = bytes.data();
    std::size_t size = bytes.size();
    std::uint64_t next = address;
    if (!cs_disasm_iter(handle_, &start, &size, &next, instruction_)) {
      throw Undecided(fmt::format("the bytes at {:#x} are not an instruction", address));
    }
    return *instruction_;
  }

private:
  csh handle_ = 0;
  cs_insn* instruction_ = nullptr;
};

/// Has the place and the text, but no steps yet.
inline Instruction instruction_like(const cs_insn& source) {
  const std::string operands = source.op_str;
  return {
      source.address, source.size, source.mnemonic + (operands.empty() ? "" : " " + operands), {}};
}

[[noreturn]] inline void refuse(const Instruction& instruction, const char* what) {
  throw Undecided(fmt::format("unsupported {} at {}", what, instruction.location()));
}

} // namespace sendcheck::proofs
