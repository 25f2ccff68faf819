// What a search may assume and must do. Sortedness is replaced by two ghost bounds: of the n
// entries, the first L are below the key and the first U are not above it. lemmas.cpp shows that
// every sorted list has them.
#pragma once

#include "props/proofs/check/integers.h"
#include "props/proofs/check/search.h"
#include "props/proofs/lift/semantics.h"
#include "props/proofs/report/prove.h"

namespace sendcheck::proofs {

namespace ghost {

inline constexpr Variable lower{0}, upper{1}, count{2};

/// The value of a register on entry.
constexpr Variable entry(Register reg) {
  return Variable{1000 + static_cast<int>(reg)};
}

/// The number that a register stands for at a loop head.
constexpr Variable counter(Register reg) {
  return Variable{2000 + static_cast<int>(reg)};
}

/// The key of one entry, when the list is short enough to spell out.
constexpr Variable list_key(int index) {
  return Variable{3000 + index};
}

} // namespace ghost

class Specification {
public:
  explicit Specification(const Search& search) : search_(search) {}

  /// Given an index that is in bounds, the key of that entry.
  using KeyReader = std::function<Linear(Integers&, const Linear&)>;

  [[nodiscard]] Formula precondition() const;
  /// The precondition in words, with what the model of the machine takes for granted.
  static std::vector<Assumption> assumptions(unsigned machine, const Layout& layout,
                                             const std::string& sorted_by);
  [[nodiscard]] State<Linear> entry_state() const;
  [[nodiscard]] Linear entry_value(Register reg) const;

  /// Any key that agrees with the ghost bounds.
  [[nodiscard]] KeyReader ghost_keys() const;
  /// `execute`, where a read that is not wholly inside the list is a fault.
  Status execute(Integers& integers, const KeyReader& key_at, State<Linear>& state) const;

  [[nodiscard]] Formula finds_first_match(const State<Linear>& returned) const;
  [[nodiscard]] Formula null_when_absent(const State<Linear>& returned) const;
  [[nodiscard]] Formula restores(Register reg, const State<Linear>& returned) const;

  [[nodiscard]] std::string name_of(Variable variable) const;

private:
  const Search& search_;
};

} // namespace sendcheck::proofs
