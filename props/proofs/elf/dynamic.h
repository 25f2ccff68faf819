// What the dynamic loader does to a linked file. It is all found as the loader finds it: from the
// dynamic entries, at their addresses in memory.
#pragma once

#include "props/proofs/elf/segments.h"
#include "props/proofs/elf/symbols.h"

namespace sendcheck::proofs::elf {

/// Bytes that are written while the file is loaded.
struct Patch : Range {
  std::optional<std::uint64_t> target = {}; ///< If they become a pointer into the file itself.
  std::optional<Symbol> bound_to = {};      ///< If they are an entry of the global offset table.
  std::optional<Symbol> address_of = {};    ///< If they are any other plain pointer to a symbol.
};

struct Loading {
  std::vector<Symbol> symbols; ///< Every one that a lookup can reach.
  std::vector<Patch> patches;
  Range rewritable_plt{0, 0}; ///< Code that the loader may replace by direct jumps.
};

struct LinkedFile {
  explicit LinkedFile(const File& file);

  Segments segments;
  Loading loading;
  std::vector<Symbol> symbols; ///< Of both tables, which must agree on any name that is used.
};

} // namespace sendcheck::proofs::elf
