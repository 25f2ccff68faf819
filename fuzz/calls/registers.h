// Making and receiving a call with every argument and result register in hand.
#pragma once

#include "fuzz/calls/offsets.h"

#include <array>
#include <cstddef>
#include <cstdint>

namespace sendcheck::fuzz {

/// The arguments on the way in, and the results on the way out.
struct alignas(VECTOR_STRIDE) Registers {
  std::array<std::array<std::byte, VECTOR_STRIDE>, 8> vectors;
  /// In: the argument registers, then rax or x8 as the last. Out: rax and rdx, or x0 and x1.
  std::array<std::uintptr_t, 9> integers;
  std::array<std::array<std::byte, 16>, 2> x87;
  std::uint64_t x87_count; ///< How many results are on the x87 stack.
  std::byte* stack;
  std::uint64_t stack_bytes;
  std::uint64_t changed; ///< Not zero if the call changed a callee-saved register.
};
static_assert(offsetof(Registers, integers) == REGISTERS_INTEGERS &&
              offsetof(Registers, x87) == REGISTERS_X87 &&
              offsetof(Registers, x87_count) == REGISTERS_X87_COUNT &&
              offsetof(Registers, stack) == REGISTERS_STACK &&
              offsetof(Registers, stack_bytes) == REGISTERS_STACK_BYTES &&
              offsetof(Registers, changed) == REGISTERS_CHANGED &&
              sizeof(Registers) == REGISTERS_SIZE);

extern "C" {
/// An exception may pass through it.
void sendcheck_call_with(const void* function, Registers* registers);

/// Where a stub jumps with its number in r11 or x17. It hands both to `sendcheck_on_entry`, and
/// then overwrites every register that a function may change with what that has left.
void sendcheck_take_registers();
extern void (*sendcheck_on_entry)(Registers& registers, std::uint32_t number);

/// How much of each vector register the two above pass: 16, 32 or 64 bytes.
extern std::uint64_t sendcheck_vector_bytes;
}

/// The most that this machine can pass.
std::size_t widest_vector();

} // namespace sendcheck::fuzz
