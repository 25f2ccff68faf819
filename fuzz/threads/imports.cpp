#include "fuzz/threads/imports.h"

#include "support/loaded_libraries.h"

#include <csignal>
#include <map>
#include <set>
#include <span>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

namespace sendcheck::fuzz {
namespace {

// The dynamic linker has made the addresses among them absolute.
std::map<Elf64_Sxword, Elf64_Xword> dynamic_entries(const dl_phdr_info& library) {
  std::map<Elf64_Sxword, Elf64_Xword> entries;
  for (const auto& segment : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
    const auto* entry = reinterpret_cast<const Elf64_Dyn*>(library.dlpi_addr + segment.p_vaddr);
    for (; segment.p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; ++entry) {
      entries[entry->d_tag] = entry->d_un.d_val;
    }
  }
  return entries;
}

void for_each_import(const dl_phdr_info& library, auto visit) {
  auto entries = dynamic_entries(library);
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(entries[DT_SYMTAB]);
  const auto* names = reinterpret_cast<const char*>(entries[DT_STRTAB]);
  for (const auto& [start, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}}) {
    for (const Elf64_Rela& relocation :
         std::span(reinterpret_cast<const Elf64_Rela*>(entries[start]),
                   entries[size] / sizeof(Elf64_Rela))) {
      const auto index = ELF64_R_SYM(relocation.r_info);
      if (index != 0 && symbols[index].st_shndx == SHN_UNDEF && relocation.r_addend == 0) {
        visit(names + symbols[index].st_name,
              reinterpret_cast<void**>(library.dlpi_addr + relocation.r_offset));
      }
    }
  }
}

const std::set<std::string, std::less<>> libraries_at_start = [] {
  std::set<std::string, std::less<>> names;
  for_each_loaded_library([&](const dl_phdr_info& library) { names.emplace(library.dlpi_name); });
  return names;
}();

} // namespace

bool was_loaded_at_start(std::string_view library) {
  return libraries_at_start.contains(library);
}

Imports::Imports(const Choice& choose) {
  for_each_loaded_library([&](const dl_phdr_info& library) {
    // This program has no name here, and the kernel's library has no path.
    if (std::string_view(library.dlpi_name).find('/') != std::string_view::npos) {
      for_each_import(library, [&](const char* symbol, void** slot) {
        if (void* replacement = choose(library.dlpi_name, symbol)) {
          slots_.emplace_back(slot, replacement);
        }
      });
    }
  });
}

void Imports::redirect() const {
  const auto page_size = static_cast<std::uintptr_t>(getpagesize());
  std::uintptr_t writable = 0;
  for (const auto& [slot, replacement] : slots_) {
    const std::uintptr_t page = reinterpret_cast<std::uintptr_t>(slot) / page_size * page_size;
    if (page != writable &&
        mprotect(reinterpret_cast<void*>(page), 1, PROT_READ | PROT_WRITE) != 0) {
      std::raise(SIGKILL); // As for a lack of memory: the machine's fault, not the runtime's.
    }
    writable = page;
    *slot = replacement;
  }
}

} // namespace sendcheck::fuzz
