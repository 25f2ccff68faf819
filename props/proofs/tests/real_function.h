// Runs machine code, on this processor if it can and otherwise in the emulator. The code must refer
// to nothing outside itself, since it is a copy of its bytes that runs.
#pragma once

#include "props/proofs/refute/emulator.h"
#include "props/proofs/refute/guarded_pages.h"
#include "props/proofs/tests/machine_code.h"

#include <span>

namespace sendcheck::proofs {

class RealFunction {
public:
  explicit RealFunction(const MachineCode& code);

  [[nodiscard]] bool is_native() const { return !emulator_; }
  /// Lets the code read `pages`, and no longer those of the last call.
  void show(std::span<std::uint8_t> pages);
  /// Sets and reads back every register but the stack pointer and the link register, so the code
  /// need not follow the calling convention. Where native code would crash, emulated code gives the
  /// address that it could not read, or 0. Code that may crash or hang belongs in a child process.
  [[nodiscard]] std::optional<std::uint64_t> call(Registers& registers);

private:
  GuardedPages pages_;
  std::size_t stack_pointer_;
  std::span<std::uint8_t> shown_;
  std::optional<Emulator> emulator_;
};

} // namespace sendcheck::proofs
