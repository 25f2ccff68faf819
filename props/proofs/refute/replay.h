// Only the real code can refute: a failure of the lifted code is merely a suspect.
#pragma once

#include "props/proofs/check/specification.h"
#include "props/proofs/refute/emulator.h"
#include "props/proofs/run/lifted_run.h"
#include "props/proofs/run/memory.h"

namespace sendcheck::proofs {

/// Runs the file's own bytes in the emulator. It takes only their addresses from `program`.
class RealCode {
public:
  RealCode(const Code& code, const Program& program, const Contract& contract);

  /// For at most `limit` instructions.
  RunOutcome run(const SearchInput& input, std::size_t limit);

private:
  void start_emulator();

  const Code& code_;
  const Program& program_;
  const Contract& contract_;
  std::uint64_t base_;
  std::optional<Emulator> emulator_;
  std::optional<VirtualMemory> memory_;
};

/// If the lifted code and the real code both break the contract on `input`, and in the same way,
/// gives that or a simpler input on which they do. `limit` is as for `run_lifted`.
std::optional<Counterexample> refute_with(const Code& code, const Search& search,
                                          const SearchInput& input, std::size_t limit = 0);

} // namespace sendcheck::proofs
