// One function that refers to nothing outside itself, so that a test can copy, change and run it.
#pragma once

#include "props/proofs/elf/code.h"
#include "props/proofs/elf/file.h"
#include "props/proofs/report/undecided.h"

namespace sendcheck::proofs {

struct MachineCode {
  unsigned machine = 0; ///< ELF's e_machine.
  std::uint64_t address = 0;
  std::vector<std::uint8_t> bytes;

  [[nodiscard]] Code alone() const {
    return {.machine = machine, .entry = address, .pieces = {{address, bytes}}};
  }
};

/// Throws as `read_code` does, and Undecided if that says that one of the bytes may change.
inline MachineCode read_function(const std::filesystem::path& file, const std::string& symbol) {
  const Code code = read_code(file, symbol);
  const std::span<const std::uint8_t> rest = code.bytes_from(code.entry);
  const elf::Range own{code.entry, *code.function_ends.upper_bound(code.entry) - code.entry};
  for (const Code::Unsettled& unsettled : code.unsettled) {
    if (own.overlaps({unsettled.start, unsettled.size})) {
      throw Undecided(unsettled.cause);
    }
  }
  for (const auto& [start, link] : code.links) {
    if (own.overlaps({start, link.size})) {
      throw Undecided("the linker patches an instruction");
    }
  }
  const auto bytes = rest.first(std::min(rest.size(), own.size));
  return {code.machine, code.entry, {bytes.begin(), bytes.end()}};
}

} // namespace sendcheck::proofs
