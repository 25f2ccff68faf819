#include "props/proofs/elf/symbols.h"

#include "props/proofs/elf/allowed.h"
#include "support/errors.h"

#include <algorithm>
#include <fmt/format.h>

namespace sendcheck::proofs::elf {
namespace {

const Section* only_section(const File& file, unsigned type) {
  const Section* found = nullptr;
  for (const Section& section : file.sections()) {
    if (section.sh_type == type) {
      file.require(found == nullptr, "it has two symbol tables");
      found = &section;
    }
  }
  return found;
}

std::vector<Elf64_Word> extended_section_numbers(const File& file, const Section& table) {
  const Section* numbers = only_section(file, SHT_SYMTAB_SHNDX);
  if (numbers == nullptr) {
    return {};
  }
  file.require(&file.section(numbers->sh_link) == &table,
               "its extended section numbers belong to no symbol table");
  return file.entries<Elf64_Word>(file.contents(*numbers), ELF_T_WORD);
}

} // namespace

std::vector<Symbol> static_symbols(const File& file) {
  const Section* table = only_section(file, SHT_SYMTAB);
  if (table == nullptr) {
    return {};
  }
  const bool is_linked = file.header().e_type != ET_REL;
  const std::string_view names = file.contents(file.section(table->sh_link));
  const std::vector<Elf64_Word> extended = extended_section_numbers(file, *table);
  std::vector<Symbol> symbols;
  for (const Elf64_Sym& entry : file.entries<Elf64_Sym>(*table, ELF_T_SYM)) {
    std::uint64_t section = entry.st_shndx;
    if (section == SHN_XINDEX) {
      file.require(symbols.size() < extended.size(), "a symbol's section number is missing");
      section = extended[symbols.size()];
    }
    symbols.push_back({entry, file.string_at(names, entry.st_name), is_linked ? 0 : section});
  }
  return symbols;
}

Symbol function_named(const File& file, std::span<const Symbol> symbols, const std::string& name) {
  std::vector<Symbol> found;
  for (const Symbol& symbol : symbols) {
    if (!name.empty() && symbol.has_place() &&
        (symbol.name == name || symbol.unversioned_name() == name)) {
      allow_symbol(name, symbol);
      found.push_back(symbol);
    }
  }
  if (std::ranges::all_of(found, [](const Symbol& each) { return each.st_shndx == SHN_UNDEF; })) {
    throw InputError(fmt::format("{}: no symbol {} is defined", file.name(), name));
  }
  for (const Symbol& other : found) {
    if (other.st_value != found[0].st_value || other.section != found[0].section) {
      throw InputError(fmt::format("{}: {} is defined more than once", file.name(), name));
    }
    if (other.type() != STT_FUNC || other.st_size == 0) {
      throw InputError(fmt::format("{}: {} is not a function with a size", file.name(), name));
    }
  }
  return found[0];
}

} // namespace sendcheck::proofs::elf
