// What a name stands for.
#pragma once

#include "props/proofs/elf/file.h"

#include <span>

namespace sendcheck::proofs::elf {

struct Symbol : Elf64_Sym {
  std::string_view name;
  /// Its section's number, even if that is too large for `st_shndx`. Zero in a linked file, where
  /// the address says it all.
  std::uint64_t section = 0;

  /// The loader also hands out the address of an undefined symbol, if it has one.
  [[nodiscard]] bool has_place() const {
    return (st_shndx != SHN_UNDEF || st_value != 0) && type() != STT_FILE && type() != STT_SECTION;
  }
  [[nodiscard]] unsigned type() const { return ELF64_ST_TYPE(st_info); }
  [[nodiscard]] std::string_view unversioned_name() const { return name.substr(0, name.find('@')); }
};

/// The SHT_SYMTAB section's, by their indices. Empty if the file was stripped.
std::vector<Symbol> static_symbols(const File& file);

/// The one function of this name, in any version. Throws InputError if there is none or several.
Symbol function_named(const File& file, std::span<const Symbol> symbols, const std::string& name);

} // namespace sendcheck::proofs::elf
