// The memory that single-stepped threads read and write.
#pragma once

#include "fuzz/threads/stepper.h"

#include <span>
#include <vector>

namespace sendcheck::fuzz {

struct Access {
  enum class Kind : std::uint8_t {
    read,
    write,
    frame,   ///< A push, a pop, a call or a return.
    unknown, ///< It may read and write anything.
  };
  Kind kind;
  std::uint32_t stop = 0; ///< The last stop before it.
  std::uintptr_t begin = 0, end = 0;
};

/// Adds what the instruction is about to access. Null in a program that has no disassembler, which
/// then tries every stop.
inline void (*decode_accesses)(const Glimpse& glimpse, std::vector<Access>& into) = nullptr;

inline std::vector<Access> accesses_in(std::span<const Glimpse> glimpses) {
  std::vector<Access> all;
  std::uint32_t stop = 0;
  for (const Glimpse& glimpse : glimpses) {
    stop += glimpse.kind == Glimpse::Kind::in_code ? 1 : 0;
    const std::size_t before = all.size();
    if (glimpse.kind == Glimpse::Kind::unseen) {
      all.push_back({Access::Kind::unknown});
    } else if (glimpse.kind == Glimpse::Kind::lock) {
      all.push_back(
          {Access::Kind::write, 0, glimpse.registers[0], glimpse.registers[0] + sizeof(int)});
    } else {
      decode_accesses(glimpse, all);
    }
    for (Access& access : std::span(all).subspan(before)) {
      access.stop = stop;
    }
  }
  return all;
}

} // namespace sendcheck::fuzz
