#include "fuzz/engine/target_coverage.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <gelf.h>
#include <link.h>
#include <memory>
#include <optional>
#include <string_view>

namespace sendcheck::fuzz {
namespace {

// Section headers are not loaded, and the symbols around this section are hidden.
std::optional<GElf_Shdr> counter_section(const char* path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path, "re"), std::fclose);
  if (!file) {
    return {};
  }
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(fileno(file.get()), ELF_C_READ, nullptr),
                                                elf_end);
  std::size_t names = 0;
  if (!elf || elf_getshdrstrndx(elf.get(), &names) != 0) {
    return {};
  }
  for (Elf_Scn* section = elf_nextscn(elf.get(), nullptr); section != nullptr;
       section = elf_nextscn(elf.get(), section)) {
    GElf_Shdr header{};
    const char* name = gelf_getshdr(section, &header) == nullptr
                           ? nullptr
                           : elf_strptr(elf.get(), names, header.sh_name);
    if (name != nullptr && std::string_view(name) == "__sancov_cntrs") {
      return header;
    }
  }
  return {};
}

// The file may have been rebuilt since it was loaded.
bool is_writable(const dl_phdr_info& library, const GElf_Shdr& section) {
  return std::any_of(
      library.dlpi_phdr, library.dlpi_phdr + library.dlpi_phnum, [&](const auto& segment) {
        return segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0 &&
               segment.p_vaddr <= section.sh_addr &&
               section.sh_addr + section.sh_size <= segment.p_vaddr + segment.p_memsz;
      });
}

int collect(dl_phdr_info* library, std::size_t /*size*/, void* counters) {
  const std::optional<GElf_Shdr> section = counter_section(library->dlpi_name);
  if (section && is_writable(*library, *section)) {
    static_cast<TargetCounters*>(counters)->emplace_back(
        std::bit_cast<std::uint8_t*>(library->dlpi_addr + section->sh_addr), section->sh_size);
  }
  return 0;
}

} // namespace

TargetCounters find_target_counters() {
  elf_version(EV_CURRENT);
  TargetCounters counters;
  dl_iterate_phdr(collect, &counters);
  return counters;
}

} // namespace sendcheck::fuzz
