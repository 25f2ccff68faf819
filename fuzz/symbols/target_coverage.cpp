#include "fuzz/engine/target_coverage.h"

#include "fuzz/symbols/sections.h"

namespace sendcheck::fuzz {

// Section headers are not loaded, and the symbols around this section are hidden.
TargetCounters find_target_counters() {
  TargetCounters counters;
  for_each_loaded_library([&](const dl_phdr_info& library) {
    for_each_section(library.dlpi_name, "__sancov_cntrs", [&](Elf_Scn*, const GElf_Shdr& header) {
      counters.push_back(counters_at<std::uint8_t>(library, header.sh_addr, header.sh_size));
    });
  });
  return counters;
}

} // namespace sendcheck::fuzz
