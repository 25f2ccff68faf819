#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace sendcheck::proofs {

struct MachineCode {
  unsigned machine = 0; ///< ELF's e_machine.
  std::uint64_t address = 0;
  std::vector<std::uint8_t> bytes;
};

/// Reads from a shared object, executable or object file. Throws InputError if the file is damaged
/// or lacks the function, and Undecided if the bytes that run may differ from those in the file.
MachineCode read_function(const std::filesystem::path& file, const std::string& symbol);

} // namespace sendcheck::proofs
