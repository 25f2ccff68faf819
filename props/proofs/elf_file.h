#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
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

/// A shared object as the loader maps it, at address 0.
struct Library {
  unsigned machine = 0;
  std::vector<std::uint8_t> bytes = {};
  std::map<std::uint64_t, std::uint64_t> code = {};     ///< The end of each range, by its start.
  std::map<std::string, std::uint64_t> symbols = {};    ///< Those whose name has one meaning.
  std::map<std::uint64_t, std::uint64_t> pointers = {}; ///< Into the library, by their place.
  std::vector<std::uint64_t> imports = {}; ///< The places of those that `link_function` added.

  // These throw Undecided if there is none.
  [[nodiscard]] std::uint64_t address_of(const std::string& symbol) const;
  [[nodiscard]] std::uint64_t pointer_in(const std::string& symbol) const;
  [[nodiscard]] std::span<const std::uint8_t> code_from(std::uint64_t address) const;
};

/// Throws as `read_function` does.
Library read_library(const std::filesystem::path& file);

/// Appends a function of an x86-64 object file, and gives its address. It may refer to the
/// library's symbols through the global offset table, and to nothing else. Throws as
/// `read_function` does.
std::uint64_t link_function(Library& library, const std::filesystem::path& object,
                            const std::string& symbol);

} // namespace sendcheck::proofs
