// Runs machine code on this processor. The lifter accepts only code that refers to nothing outside
// itself, so a copy of its bytes behaves as the original does, whatever kind of file held them.
#pragma once

#include "props/proofs/elf_function.h"

#include <array>
#include <memory>
#include <span>

namespace sendcheck::proofs {

/// Private zeroed pages between two wide unreadable guards.
class GuardedPages {
public:
  explicit GuardedPages(std::size_t size);

  /// The size is rounded up to whole pages.
  [[nodiscard]] std::span<std::uint8_t> bytes() const { return bytes_; }
  void protect(int protection) const;

private:
  std::shared_ptr<void> mapping_;
  std::span<std::uint8_t> bytes_;
};

class NativeFunction {
public:
  /// Indexed as the architecture's general registers are.
  using Registers = std::array<std::uint64_t, 16>;

  static bool can_run(const MachineCode& code);
  explicit NativeFunction(const MachineCode& code);

  /// Sets and reads back every register but the stack pointer, so the code need not follow the
  /// calling convention. Code that may crash must be called in a child process.
  void call(Registers& registers) const;

private:
  GuardedPages pages_;
};

} // namespace sendcheck::proofs
