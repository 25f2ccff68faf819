#include "props/proofs/run/input.h"

#include "props/proofs/lift/ir.h"

#include <algorithm>

namespace sendcheck::proofs {

Integer SearchInput::key_at(std::uint64_t index) const {
  const Run& run = *std::prev(std::ranges::upper_bound(runs, index, {}, &Run::start));
  return run.key + run.step * (index - run.start);
}

std::uint64_t SearchInput::count_below(Integer limit) const {
  std::uint64_t low = 0;
  for (std::uint64_t high = count; low < high;) {
    if (const std::uint64_t middle = low + (high - low) / 2; key_at(middle) < limit) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Answers right_answers(Finds finds, const SearchInput& input) {
  const std::uint64_t lower = input.lower(), upper = input.upper();
  switch (finds) {
  case Finds::first:
    return {lower, std::min(lower + 1, upper)};
  case Finds::last:
    return {lower < upper ? upper - 1 : upper, upper};
  case Finds::any:
    return {lower, upper};
  case Finds::lower:
    return {lower, lower + 1};
  case Finds::upper:
    return {upper, upper + 1};
  case Finds::floor:
    break;
  }
  return {upper > 0 ? upper - 1 : 0, upper};
}

std::optional<Integer> index_in(std::uint64_t result, const Contract& contract,
                                const SearchInput& input, bool* is_between_entries) {
  const bool is_bound = contract.finds == Finds::lower || contract.finds == Finds::upper;
  if (const std::optional<IntegerType> type = contract.returns.index) {
    if (!is_bound && low_bits(~result, type->width) == 0) {
      return {};
    }
    return type->is_signed ? Integer{as_signed(result, type->width)}
                           : low_bits(result, type->width);
  }
  if (result == 0 && !(is_bound && input.first == 0)) {
    return {};
  }
  const auto offset = static_cast<std::int64_t>(result - input.first);
  if (is_between_entries != nullptr) {
    *is_between_entries = offset % contract.stride != 0;
  }
  return offset / contract.stride;
}

bool is_right(std::uint64_t result, const Contract& contract, const SearchInput& input) {
  bool is_between_entries = false;
  const std::optional<Integer> index = index_in(result, contract, input, &is_between_entries);
  const auto [first, end] = right_answers(contract.finds, input);
  return index ? !is_between_entries && first <= *index && *index < end : first == end;
}

} // namespace sendcheck::proofs
