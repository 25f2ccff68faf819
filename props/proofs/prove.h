// Proves, from its machine code, that a function with this signature finds the first entry whose
// 64-bit unsigned key equals `key` in a sorted list, and otherwise returns null:
//
//     const Entry* find(uintptr_t key, const Entry* first, uint32_t count);
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sendcheck::proofs {

enum class Verdict { proved, refuted, undecided };

struct SearchTarget {
  std::filesystem::path binary;
  std::string symbol;
  std::uint32_t stride;
  std::uint32_t key_offset = 0;
};

struct Obligation {
  std::string claim;
  bool proved = false;
  std::string obstacle = {}; ///< Why it was not proved.
};

struct Assumption {
  std::string claim;
  std::string discharged_by;
};

struct LoopInvariant {
  std::string location;
  std::vector<std::string> registers; ///< What the names in `facts` stand for.
  std::vector<std::string> facts;
  std::string rank = {};
};

struct Counterexample {
  std::vector<std::uint64_t> keys;
  std::uint64_t key = 0;
  std::string expected = {};
  std::string actual = {};   ///< What the real code did.
  bool ran_natively = false; ///< Otherwise in the emulator.
};

struct Report {
  std::string subject;
  Verdict verdict = Verdict::undecided;
  std::string summary = {}; ///< One line.
  double seconds = 0;
  std::vector<Obligation> obligations = {};
  std::vector<Assumption> assumptions = {};
  std::vector<LoopInvariant> invariants = {};
  std::optional<Counterexample> counterexample = {};
  std::vector<std::string> queries = {}; ///< SMT-LIB scripts, if they were asked for.
};

SearchTarget shipped_search(const std::filesystem::path& runtime_library);

/// Throws InputError if the file is missing or damaged, lacks the symbol, or if the key does not
/// fit in the stride. Forks to replay a counterexample.
Report prove_search(const SearchTarget& target, bool keep_queries = false);

/// Plain text for a terminal.
std::string render(const Report& report);

} // namespace sendcheck::proofs
