// The proofs. With `keep_queries`, a report also holds what the solver was asked.
#pragma once

#include "props/proofs/report/contract.h"
#include "props/proofs/report/report.h"

#include <filesystem>

namespace sendcheck::proofs {

/// The first words of their reports' subjects. A search's is its symbol.
inline constexpr const char* cache_probe_subject = "cache-probe";
inline constexpr const char* categories_subject = "categories";

struct SearchTarget {
  std::filesystem::path binary;
  std::string symbol; ///< As in the symbol table, or a C++ name.
  ContractFlags flags = {};
  std::string sorted_by = "trusted: the caller's duty"; ///< What vouches for the list's order.
};

std::vector<SearchTarget> shipped_searches(const std::filesystem::path& runtime_library);

/// Proves from its machine code that a function keeps a contract. What the flags leave out comes
/// from the file's debug information, or else is the default. Throws InputError if the file is
/// missing or damaged, lacks the symbol, or if the flags do not make a contract that fits its
/// types.
Report prove_search(const SearchTarget& target, bool keep_queries = false);

/// Proves every send and lookup entry of a build of the runtime. Throws InputError if the file is
/// missing or damaged.
Report prove_cache_probe(const std::filesystem::path& runtime_library, bool keep_queries = false);

/// Proves that searching a class's lists, newest first, gives the method that the model picks.
Report prove_categories(bool keep_queries = false);

} // namespace sendcheck::proofs
