#include "props/proofs/report/contract.h"

#include <algorithm>

namespace sendcheck::proofs {

const Parameter* Contract::parameter(Parameter::Kind kind) const {
  const auto found = std::ranges::find(parameters, kind, &Parameter::kind);
  return found == parameters.end() ? nullptr : &*found;
}

std::uint64_t Contract::longest() const {
  // A list starts at 4096 or above, after any header, and ends below 2^63.
  const Parameter* header = parameter(Parameter::Kind::header);
  __int128 most = (INT64_MAX - 4096 - (header != nullptr ? header->entries_offset : 0)) / stride;
  if (const Parameter* counted = header != nullptr ? header : parameter(Parameter::Kind::count)) {
    most = std::min(most, counted->count_type.highest());
  }
  most = std::min(most, returns.index.value_or(IntegerType{}).highest());
  return std::min(static_cast<std::uint64_t>(most), max_count.value_or(UINT64_MAX));
}

Contract ContractFlags::applied_to(Contract contract) const {
  return {stride.value_or(contract.stride),
          key_offset.value_or(contract.key_offset),
          parameters.value_or(std::move(contract.parameters)),
          key.value_or(contract.key),
          finds.value_or(contract.finds),
          returns.value_or(contract.returns),
          max_count ? max_count : contract.max_count};
}

} // namespace sendcheck::proofs
