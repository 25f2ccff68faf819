#pragma once

#include "support/loaded_libraries.h"

#include <algorithm>
#include <cstdio>
#include <gelf.h>
#include <memory>
#include <span>
#include <string_view>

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

/// Calls `visit(section, header)` on each section that has this name.
template <class Visit>
void for_each_section(const char* path, std::string_view name, Visit visit) {
  for_each_section(path, [&](Elf* elf, Elf_Scn* section, const GElf_Shdr& header) {
    std::size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    if (const char* own = elf_strptr(elf, names, header.sh_name); own != nullptr && own == name) {
      visit(section, header);
    }
  });
}

/// Calls `visit(name, symbol)` on the entries of both symbol tables.
template <class Visit>
void for_each_symbol(const char* path, Visit visit) {
  for_each_section(path, [&](Elf* elf, Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) {
      return;
    }
    GElf_Sym symbol{};
    for (int index = 0; gelf_getsym(elf_getdata(section, nullptr), index, &symbol); ++index) {
      if (const char* name = elf_strptr(elf, header.sh_link, symbol.st_name)) {
        visit(std::string_view(name), symbol);
      }
    }
  });
}

/// Empty unless the range is writable, as the file may have been rebuilt since it was loaded.
template <class Counter>
std::span<Counter> counters_at(const dl_phdr_info& library, GElf_Addr start, GElf_Xword size) {
  const bool is_writable = std::any_of(
      library.dlpi_phdr, library.dlpi_phdr + library.dlpi_phnum, [&](const auto& segment) {
        return segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0 &&
               segment.p_vaddr <= start && start + size <= segment.p_vaddr + segment.p_memsz;
      });
  return {reinterpret_cast<Counter*>(library.dlpi_addr + start),
          is_writable ? size / sizeof(Counter) : 0};
}

inline std::string_view file_name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

inline bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

inline bool is_sanitizer_library(std::string_view path) {
  return starts_with_any(file_name_of(path),
                         {"libclang_rt.", "libasan.so", "libtsan.so", "libubsan.so"});
}

inline bool is_system_library(std::string_view path) {
  return is_sanitizer_library(path) ||
         starts_with_any(file_name_of(path), {"libc.so", "libm.so", "libgcc_s.", "libstdc++.",
                                              "libc++", "ld-linux", "linux-vdso"});
}

} // namespace sendcheck::fuzz
