#pragma once

#include <cstdio>
#include <gelf.h>
#include <memory>

namespace sendcheck::fuzz {

/// Calls `visit(elf, section, header)` on each section of the file, if that can be read.
template <class Visit>
void for_each_section(const char* path, Visit visit) {
  elf_version(EV_CURRENT);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path, "re"), std::fclose);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(
      file ? elf_begin(fileno(file.get()), ELF_C_READ, nullptr) : nullptr, elf_end);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    visit(elf.get(), section, header);
  }
}

} // namespace sendcheck::fuzz
