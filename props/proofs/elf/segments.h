// A linked file's memory, as the loader maps it. The loader ignores sections, and so does this.
// Each page belongs to one segment at most, so an address has one content and one protection.
#pragma once

#include "props/proofs/elf/file.h"

#include <optional>

namespace sendcheck::proofs::elf {

class Segments {
public:
  explicit Segments(const File& file);

  /// The PT_LOAD segments, in ascending order.
  [[nodiscard]] const std::vector<Elf64_Phdr>& loaded() const { return loaded_; }
  /// The address of the dynamic entries.
  [[nodiscard]] std::optional<std::uint64_t> dynamic() const { return dynamic_; }

  [[nodiscard]] const Elf64_Phdr* holding(Range addresses) const;
  /// Throws Undecided, about `what`, unless one segment takes them all from the file.
  [[nodiscard]] std::string_view bytes(Range addresses, std::string_view what) const;
  /// The same, and they must be executable and not writable.
  [[nodiscard]] std::string_view code(Range addresses) const;

private:
  [[nodiscard]] Range pages_of(const Elf64_Phdr& segment) const;
  void check_layout() const;

  const File& file_;
  std::vector<Elf64_Phdr> loaded_, made_read_only_;
  std::optional<std::uint64_t> dynamic_;
  std::uint64_t page_size_;
};

} // namespace sendcheck::proofs::elf
