// What the stages of a proof share: the code, the list's layout and an input.
#pragma once

#include "props/proofs/lift/program.h"

#include <algorithm>
#include <optional>

namespace sendcheck::proofs {

inline constexpr unsigned key_width = 64;

struct Layout {
  std::uint64_t stride;
  std::uint64_t key_offset;
};

struct Search {
  Program program;
  Layout layout;

  [[nodiscard]] Register key() const { return program.architecture->arguments[0]; }
  [[nodiscard]] Register first() const { return program.architecture->arguments[1]; }
  [[nodiscard]] Register count() const { return program.architecture->arguments[2]; }
  [[nodiscard]] Register result() const { return program.architecture->result; }
};

struct SearchInput {
  std::vector<std::uint64_t> keys;
  std::uint64_t key = 0;

  [[nodiscard]] std::optional<std::uint64_t> first_match() const {
    const auto found = std::ranges::find(keys, key);
    return found == keys.end() ? std::nullopt : std::optional<std::uint64_t>(found - keys.begin());
  }
};

} // namespace sendcheck::proofs
