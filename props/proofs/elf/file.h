// An ELF file's headers and tables, through libelf. Whatever contradicts the file's own size or
// structure is an InputError. Whatever is well formed but not on a list in allowed.h is Undecided.
#pragma once

#include <cstdint>
#include <filesystem>
#include <libelf.h>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sendcheck::proofs::elf {

constexpr bool fits(std::uint64_t start, std::uint64_t size, std::uint64_t limit) {
  return start <= limit && size <= limit - start;
}

struct Range {
  std::uint64_t start, size;

  [[nodiscard]] bool contains(const Range& inner) const {
    return inner.start >= start && fits(inner.start - start, inner.size, size);
  }
  [[nodiscard]] bool overlaps(const Range& other) const {
    return size > 0 && other.size > 0 &&
           (other.start - start < size || start - other.start < other.size);
  }
};

struct Section : Elf64_Shdr {
  std::string_view name;
};

class File {
public:
  explicit File(const std::filesystem::path& path);
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Elf64_Ehdr& header() const { return header_; }
  [[nodiscard]] unsigned machine() const { return header_.e_machine; }
  /// By their numbers, so with the null section. Empty if the section table was stripped.
  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  [[nodiscard]] const Section& section(std::uint64_t number) const;

  [[nodiscard]] std::string_view bytes(Range in_file) const;
  /// Throws Undecided if the section is compressed.
  [[nodiscard]] std::string_view contents(const Section& section) const;
  [[nodiscard]] std::string_view string_at(std::string_view strings, std::uint64_t offset) const;

  template <class Entry>
  [[nodiscard]] std::vector<Entry> entries(std::string_view table, Elf_Type type) const {
    require(table.size() % sizeof(Entry) == 0, "a table ends inside an entry");
    std::vector<Entry> result(table.size() / sizeof(Entry));
    translate(table, type, result.data());
    return result;
  }

  template <class Entry>
  [[nodiscard]] std::vector<Entry> entries(const Section& table, Elf_Type type) const {
    require(table.sh_entsize == sizeof(Entry), "a table's entries have the wrong size");
    return entries<Entry>(contents(table), type);
  }

  void require(bool holds, const char* damage) const;

private:
  void read_sections();
  void translate(std::string_view table, Elf_Type type, void* entries) const;

  std::string name_;
  std::string image_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  Elf64_Ehdr header_{};
  std::vector<Section> sections_;
};

} // namespace sendcheck::proofs::elf
