// Keeps a process from changing what the kernel holds for it, which no snapshot could put back.
#pragma once

#include <array>
#include <bit>
#include <csignal>
#include <cstdint>
#include <sys/syscall.h>
#include <unistd.h>

namespace sendcheck {

constexpr std::uint32_t mark_of_own_calls = 0x5a9e5407;

/// A call that is let through, since whoever makes it knows of the snapshot.
inline long own_system_call(long number, auto... arguments) {
  const std::array<long, 5> all{std::bit_cast<long>(arguments + 0L)...};
  return syscall(number, all[0], all[1], all[2], all[3], all[4], long{mark_of_own_calls});
}

/// False under an emulator, for one.
bool can_trap_system_calls();

/// From now on, each system call of any thread that could leave a trace raises SIGSYS in place of
/// running. Output to the standard streams is let through. Returns whether the kernel agrees.
bool trap_lasting_system_calls();

/// A call that was trapped, as the handler of SIGSYS sees it.
struct TrappedCall {
  TrappedCall(const siginfo_t& info, void* context);

  int number;
  std::array<std::uintptr_t, 4> arguments;
  std::uintptr_t* result; ///< What the call gives once the handler returns.
};

} // namespace sendcheck
