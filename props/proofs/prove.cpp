#include "props/proofs/prove.h"

namespace sendcheck::proofs {

SearchTarget shipped_search(const std::filesystem::path& runtime_library) {
  return {runtime_library, "sendcheck_find_method", 24, 0};
}

Report prove_search(const SearchTarget& target) {
  return {target.symbol, Verdict::undecided, "no machine code can be lifted yet"};
}

} // namespace sendcheck::proofs
