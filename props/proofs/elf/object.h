// An object file, as a linker reads it.
#pragma once

#include "props/proofs/elf/symbols.h"

namespace sendcheck::proofs::elf {

struct UnlinkedFunction {
  std::uint64_t offset; ///< In its section.
  std::string_view bytes;
  std::vector<Elf64_Rela> relocations; ///< Every one that can change any of the bytes.
};

UnlinkedFunction unlinked_function(const File& file, const std::string& name);

/// Every relocation that can change any of the bytes in `part` of `code`.
std::vector<Elf64_Rela> relocations_of(const File& file, const Section& code, Range part);

} // namespace sendcheck::proofs::elf
