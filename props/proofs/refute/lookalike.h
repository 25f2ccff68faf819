// Which contracts a function seems to keep. That comes from runs, and proves nothing.
#pragma once

#include "props/proofs/lift/program.h"
#include "props/proofs/report/contract.h"

namespace sendcheck::proofs {

class Lookalikes {
public:
  explicit Lookalikes(Program program);

  /// Whether no sample breaks the contract, and the short ones run to their end.
  [[nodiscard]] bool seems_to_keep(const Contract& contract) const;
  /// Whether it does so for some `finds`, on short lists.
  [[nodiscard]] bool seems_to_search(Contract contract) const;
  /// The one that it seems to keep and that is nearest to `broken`, with the flags as they are.
  [[nodiscard]] std::optional<Contract> nearest(const Contract& broken,
                                                const ContractFlags& given) const;

private:
  [[nodiscard]] std::vector<Contract> kept_on_short_lists(const std::vector<Contract>& alike) const;

  Program program_;
};

} // namespace sendcheck::proofs
