#include "fuzz/engine/target_coverage.h"

#include "fuzz/symbols/sections.h"

#include <algorithm>
#include <bit>
#include <link.h>
#include <string_view>

namespace sendcheck::fuzz {
namespace {

// The file may have been rebuilt since it was loaded.
bool is_writable(const dl_phdr_info& library, const GElf_Shdr& section) {
  return std::any_of(
      library.dlpi_phdr, library.dlpi_phdr + library.dlpi_phnum, [&](const auto& segment) {
        return segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0 &&
               segment.p_vaddr <= section.sh_addr &&
               section.sh_addr + section.sh_size <= segment.p_vaddr + segment.p_memsz;
      });
}

// Section headers are not loaded, and the symbols around this section are hidden.
int collect(dl_phdr_info* library, std::size_t /*size*/, void* counters) {
  for_each_section(
      library->dlpi_name, [&](Elf* elf, Elf_Scn* /*section*/, const GElf_Shdr& header) {
        std::size_t names = 0;
        elf_getshdrstrndx(elf, &names);
        const char* name = elf_strptr(elf, names, header.sh_name);
        if (name != nullptr && std::string_view(name) == "__sancov_cntrs" &&
            is_writable(*library, header)) {
          static_cast<TargetCounters*>(counters)->emplace_back(
              std::bit_cast<std::uint8_t*>(library->dlpi_addr + header.sh_addr), header.sh_size);
        }
      });
  return 0;
}

} // namespace

TargetCounters find_target_counters() {
  TargetCounters counters;
  dl_iterate_phdr(collect, &counters);
  return counters;
}

} // namespace sendcheck::fuzz
