// A whole library, as it runs. elf/allowed.h lists what its file may contain.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace sendcheck::proofs {

/// A shared object as the loader maps it, at the addresses that it was linked for.
struct Library {
  struct Segment {
    std::uint64_t size;              ///< In memory, where zeros follow the bytes.
    std::vector<std::uint8_t> bytes; ///< Before relocation.
    bool is_code = false;
    bool is_writable = false;
    bool is_of_another_image = false; ///< So its distance from the rest means nothing.
  };

  unsigned machine = 0;
  std::map<std::uint64_t, Segment> segments = {};       ///< By their addresses.
  std::map<std::string, std::uint64_t> symbols = {};    ///< Those whose name has one meaning.
  std::map<std::string, std::string> unusable = {};     ///< The other names, each with the reason.
  std::set<std::string> exports = {};                   ///< The names that other images can use.
  std::map<std::uint64_t, std::uint64_t> pointers = {}; ///< Into the library, by their place.
  /// The size of each range that the loader fills with something else, by its start.
  std::multimap<std::uint64_t, std::uint64_t> unresolved = {};
  /// The place of each pointer that `link_function` added, by the address of the jump through it.
  std::map<std::uint64_t, std::uint64_t> imports = {};
  [[nodiscard]] std::uint64_t import_jump_size() const;

  // These throw Undecided if there is none.
  [[nodiscard]] std::uint64_t address_of(const std::string& symbol) const;
  [[nodiscard]] std::uint64_t pointer_in(const std::string& symbol) const;
  [[nodiscard]] std::span<const std::uint8_t> code_from(std::uint64_t address) const;
  [[nodiscard]] std::uint8_t& code_at(std::uint64_t address);

  [[nodiscard]] const Segment* segment_at(std::uint64_t address) const;
  /// Whether the file alone says what these bytes hold in a running program. It does not for
  /// variables, or for what the loader takes from other files.
  [[nodiscard]] bool is_settled(std::uint64_t address, std::uint64_t size) const;
  /// The first page, and the end of the last segment.
  [[nodiscard]] std::uint64_t start() const;
  [[nodiscard]] std::uint64_t end() const;
};

/// Throws InputError if the file is damaged, and Undecided if the bytes that run may differ from
/// those in the file.
Library read_library(const std::filesystem::path& file);

/// Appends a function of an object file, and gives its address. It may jump to what the library
/// exports, on x86-64 through the global offset table, and refer to nothing else. Throws as
/// `read_library` does.
std::uint64_t link_function(Library& library, const std::filesystem::path& object,
                            const std::string& symbol);

} // namespace sendcheck::proofs
