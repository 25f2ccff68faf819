// One call of a search. The list is a function of the index, so it may be of any length.
#pragma once

#include "props/proofs/report/contract.h"
#include "props/proofs/smt/linear.h"

namespace sendcheck::proofs {

struct SearchInput {
  /// From entry `start` up to the next run, keys rise from `key` by `step`.
  struct Run {
    std::uint64_t start;
    Integer key;
    Integer step = 0;
  };

  static constexpr std::uint64_t usual_first = std::uint64_t{1} << 40;

  std::uint64_t count = 0;
  std::vector<Run> runs = {};
  Integer key = 0;
  std::uint64_t first = usual_first; ///< The list's address.
  std::uint64_t noise = 0;           ///< Unless it is 0, it fills other fields and registers.
  bool has_dirty_arguments = false;  ///< The bits above a narrow argument are not zero.

  [[nodiscard]] Integer key_at(std::uint64_t index) const;
  [[nodiscard]] std::uint64_t count_below(Integer limit) const;
  [[nodiscard]] std::uint64_t lower() const { return count_below(key); }
  [[nodiscard]] std::uint64_t upper() const { return count_below(key + 1); }
};

/// The indices that a search may give: from `first` up to, but without, `end`. If there are none,
/// it must say so.
struct Answers {
  std::uint64_t first, end;
};

Answers right_answers(Finds finds, const SearchInput& input);

/// The index that a result stands for. Nothing if it says that there is none.
std::optional<Integer> index_in(std::uint64_t result, const Contract& contract,
                                const SearchInput& input, bool* is_between_entries = nullptr);

bool is_right(std::uint64_t result, const Contract& contract, const SearchInput& input);

} // namespace sendcheck::proofs
