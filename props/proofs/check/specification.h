// What a search may assume and must do. Sortedness is replaced by two ghost bounds: of the n
// entries, the first L are below the key and the first U are not above it. lemmas.cpp shows that
// every sorted list has them.
#pragma once

#include "props/proofs/check/integers.h"
#include "props/proofs/lift/semantics.h"
#include "props/proofs/report/contract.h"
#include "props/proofs/report/report.h"

namespace sendcheck::proofs {

struct Search {
  /// Drops the steps that the result does not depend on.
  Search(Program lifted, Contract wanted);

  Program program;
  Contract contract;
};

namespace ghost {

inline constexpr Variable lower{0}, upper{1}, count{2}, key{3}, first{4}, key_address{5};

/// The value of a register on entry or, if it holds an argument, of the bits that are left over.
constexpr Variable entry(Register reg) {
  return Variable{100 + static_cast<int>(reg)};
}

/// The number that a register stands for at a cut. All variables below these are fixed for a call.
constexpr Variable counter(Register reg) {
  return Variable{5000 + static_cast<int>(reg)};
}

} // namespace ghost

class Specification {
public:
  explicit Specification(const Search& search) : search_(search), contract_(search.contract) {}

  [[nodiscard]] Formula precondition() const;
  [[nodiscard]] State<Linear> entry_state() const;

  /// The memory that one path may read.
  class Memory {
  public:
    struct Entry {
      Linear index, key;
      std::optional<Linear> key_address = {}; ///< If the key is not in the entry.
    };

    Memory(const Contract& contract, Integers& integers)
        : contract_(contract), integers_(integers) {}

    /// Nothing if the read is not allowed.
    std::optional<Linear> read(const Linear& address, unsigned width);
    [[nodiscard]] const std::vector<Entry>& entries_read() const { return entries_; }

  private:
    Linear key_field(const Linear& index);
    Linear part_of(const Linear& offset, unsigned width, unsigned size,
                   const std::function<Linear()>& field);

    const Contract& contract_;
    Integers& integers_;
    std::vector<Entry> entries_;
  };

  /// Each is about the result register's value.
  [[nodiscard]] Formula finds_the_entry(Integers& integers, const Linear& value) const;
  [[nodiscard]] Formula reports_absence(Integers& integers, const Linear& value) const;

private:
  [[nodiscard]] Linear argument(const Parameter& parameter, Register reg) const;
  [[nodiscard]] Formula has_entry() const;
  [[nodiscard]] Linear result_for(const Linear& index) const;

  const Search& search_;
  const Contract& contract_;
};

} // namespace sendcheck::proofs
