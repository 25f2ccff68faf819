// Runs of the lifted code. They only suggest: nothing is proved or refuted from them alone.
#pragma once

#include "props/proofs/lift/semantics.h"
#include "props/proofs/run/input.h"

namespace sendcheck::proofs {

struct RunOutcome {
  enum class Ending : std::uint8_t {
    returned,    ///< `value` is the result.
    bad_read,    ///< `value` is the address.
    endless,     ///< It came back to a state that it had been in.
    stuck,       ///< `value` is the node.
    unspecified, ///< It read what the contract leaves open, so it may rely on more than that.
    unfinished,
  };

  Ending ending;
  std::uint64_t value = 0;
  std::size_t instructions = 0;

  [[nodiscard]] bool breaks(const Contract& contract, const SearchInput& input) const;
};

using Observer = std::function<void(const State<std::uint64_t>&)>;

/// `observe` is called before each instruction. With a `limit` of 0, it runs long enough to halve
/// any list, and to scan a short one.
RunOutcome run_lifted(const Program& program, const Contract& contract, const SearchInput& input,
                      const Observer& observe = {}, std::size_t limit = 0);

} // namespace sendcheck::proofs
