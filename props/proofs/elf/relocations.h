// Which bytes a relocation can change. A type that is not listed is Undecided, wherever it applies.
#pragma once

#include "props/proofs/elf/file.h"

#include <optional>

namespace sendcheck::proofs::elf {

/// Of an SHT_RELA or SHT_REL section. The addends of the latter are left at zero.
std::vector<Elf64_Rela> relocations_in(const File& file, const Section& table);

/// In an object file. A linker may rewrite the instructions around a relocation, so this can be
/// more than its field, and can wrap around below the section's start.
Range changed_by_linker(unsigned machine, const Elf64_Rela& relocation);

/// In a linked file. Empty for a copy relocation, whose size is its symbol's.
std::optional<Range> changed_by_loader(unsigned machine, const Elf64_Rela& relocation);

/// Whether the loader stores its addend plus the load address.
bool is_relative(unsigned machine, const Elf64_Rela& relocation);

/// Whether the loader stores its symbol's address, and nothing else.
bool fills_offset_table(unsigned machine, const Elf64_Rela& relocation);
bool is_plain_pointer(unsigned machine, const Elf64_Rela& relocation);

/// The addresses of the words that a table of packed relative relocations (RELR) names.
std::vector<std::uint64_t> unpack_relative(const File& file, std::string_view table);

} // namespace sendcheck::proofs::elf
