#include "props/proofs/elf/object.h"

#include "props/proofs/elf/allowed.h"
#include "props/proofs/elf/relocations.h"
#include "props/proofs/report/undecided.h"

#include <fmt/format.h>

namespace sendcheck::proofs::elf {
namespace {

std::uint64_t unpacked_size(const File& file, const Section& section) {
  if ((section.sh_flags & SHF_COMPRESSED) == 0) {
    // The older form of compression has its size in big-endian order, after "ZLIB".
    if (section.name.starts_with(".zdebug")) {
      std::uint64_t size = 0;
      for (const char byte : file.bytes({section.sh_offset + 4, sizeof size})) {
        size = size << 8 | static_cast<std::uint8_t>(byte);
      }
      return size;
    }
    return section.sh_size;
  }
  const std::string_view header = file.bytes({section.sh_offset, sizeof(Elf64_Chdr)});
  return file.entries<Elf64_Chdr>(header, ELF_T_CHDR)[0].ch_size;
}

} // namespace

UnlinkedFunction unlinked_function(const File& file, const std::string& name) {
  for (const Section& section : file.sections()) {
    allow_unlinked_section(section);
  }
  const Symbol symbol = function_named(file, static_symbols(file), name);
  const Section& code = file.section(symbol.section);
  allow_code_section(file.machine(), code);
  file.require(fits(symbol.st_value, symbol.st_size, code.sh_size),
               "the function lies outside its section");
  return {symbol.st_value, file.contents(code).substr(symbol.st_value, symbol.st_size),
          relocations_of(file, code, {symbol.st_value, symbol.st_size})};
}

std::vector<Elf64_Rela> relocations_of(const File& file, const Section& code, Range part) {
  std::vector<Elf64_Rela> found;
  for (const Section& table : file.sections()) {
    if (table.sh_type != SHT_RELA && table.sh_type != SHT_REL) {
      continue;
    }
    const Section& target = file.section(table.sh_info);
    const Range whole{0, unpacked_size(file, target)};
    for (const Elf64_Rela& relocation : relocations_in(file, table)) {
      const Range changed = changed_by_linker(file.machine(), relocation);
      // Not every linker checks this, and the function may come to lie next to any section.
      if (changed.size > 0 && !whole.contains(changed)) {
        throw Undecided(fmt::format("the relocation at {:#x} reaches outside its section {}",
                                    relocation.r_offset, target.name));
      }
      if (&target == &code && changed.overlaps(part)) {
        if (table.sh_type == SHT_REL) {
          throw Undecided(fmt::format("the linker patches the code at {:#x}, by an SHT_REL section",
                                      relocation.r_offset));
        }
        found.push_back(relocation);
      }
    }
  }
  return found;
}

} // namespace sendcheck::proofs::elf
