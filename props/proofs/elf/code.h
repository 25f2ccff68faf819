// A function, with the code of its file that it may call.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace sendcheck::proofs {

/// A linked file keeps its addresses. An object file is linked here as far as calls and the stack
/// protector need: its function's section starts at 0, and the rest is placed after that.
struct Code {
  /// The whole of one instruction, which a linker completes.
  struct Link {
    std::uint64_t size;
    bool may_be_bound_lazily;
  };
  /// Bytes that may not run as they stand in the file.
  struct Unsettled {
    std::uint64_t start, size;
    std::string cause;
  };

  unsigned machine = 0; ///< ELF's e_machine.
  std::uint64_t entry = 0;
  bool is_linked = false; ///< Otherwise the distance between two pieces means nothing.
  std::map<std::uint64_t, std::vector<std::uint8_t>> pieces = {}; ///< By their addresses.
  std::set<std::uint64_t> function_ends = {};
  std::map<std::uint64_t, Link> links = {};
  std::vector<Unsettled> unsettled = {};
  /// The entries of the global offset table, by their places.
  std::map<std::uint64_t, std::uint64_t> pointers = {};
  /// Made-up addresses for what is defined in other files, with room for a stand-in at each.
  std::map<std::uint64_t, std::string> foreign = {};
  std::optional<std::uint64_t> stack_guard = {}; ///< The address of `__stack_chk_guard`.

  /// From `address` to the end of its piece. Empty if no piece has it.
  [[nodiscard]] std::span<const std::uint8_t> bytes_from(std::uint64_t address) const;
  [[nodiscard]] bool is_memset(std::uint64_t address) const;
};

inline constexpr std::uint64_t stand_in_size = 32;
inline constexpr std::string_view stack_guard_symbol = "__stack_chk_guard";

/// Throws InputError if the file is damaged or lacks the function, and Undecided if it has a part
/// that elf/allowed.h does not list.
Code read_code(const std::filesystem::path& file, const std::string& symbol);

} // namespace sendcheck::proofs
