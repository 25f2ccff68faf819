#include "props/proofs/elf/file.h"

#include "props/proofs/elf/allowed.h"
#include "props/proofs/report/undecided.h"
#include "support/errors.h"
#include "support/files.h"

#include <fmt/format.h>
#include <gelf.h>

namespace sendcheck::proofs::elf {

File::File(const std::filesystem::path& path) : name_(path.string()), image_(read_file(path)) {
  elf_version(EV_CURRENT);
  elf_.reset(elf_memory(image_.data(), image_.size()));
  if (!elf_ || gelf_getehdr(elf_.get(), &header_) == nullptr) {
    throw InputError(name_ + ": not an ELF file");
  }
  if (header_.e_ident[EI_CLASS] != ELFCLASS64 || header_.e_ident[EI_DATA] != ELFDATA2LSB) {
    throw InputError(name_ + ": not a 64-bit little-endian ELF file");
  }
  allow_header(header_);
  if (header_.e_shoff != 0) {
    read_sections();
  }
}

void File::read_sections() {
  require(header_.e_shentsize == sizeof(Elf64_Shdr), "its section headers have the wrong size");
  // libelf counts no sections in a table that is cut short.
  std::size_t count = 0;
  require(elf_getshdrnum(elf_.get(), &count) == 0 && count > 0 &&
              fits(header_.e_shoff, count * sizeof(Elf64_Shdr), image_.size()),
          "it ends before its section table does");
  for (const Elf64_Shdr& header :
       entries<Elf64_Shdr>(bytes({header_.e_shoff, count * sizeof(Elf64_Shdr)}), ELF_T_SHDR)) {
    sections_.push_back({header, {}});
  }
  std::size_t names = 0;
  require(elf_getshdrstrndx(elf_.get(), &names) == 0, "its section names are missing");
  for (Section& each : sections_) {
    if (names != SHN_UNDEF) {
      each.name = string_at(contents(section(names)), each.sh_name);
    }
    allow_section(machine(), each);
  }
}

const Section& File::section(std::uint64_t number) const {
  require(number != SHN_UNDEF && number < sections_.size(), "it refers to a missing section");
  return sections_[number];
}

std::string_view File::bytes(Range in_file) const {
  require(fits(in_file.start, in_file.size, image_.size()), "it ends before its contents do");
  return std::string_view(image_).substr(in_file.start, in_file.size);
}

std::string_view File::contents(const Section& section) const {
  if ((section.sh_flags & SHF_COMPRESSED) != 0) {
    throw Undecided(fmt::format("unsupported section flag SHF_COMPRESSED, on {}", section.name));
  }
  require(section.sh_type != SHT_NOBITS, "a table has no contents");
  return bytes({section.sh_offset, section.sh_size});
}

std::string_view File::string_at(std::string_view strings, std::uint64_t offset) const {
  const std::size_t end = strings.find('\0', offset);
  require(end != std::string_view::npos, "a name lies outside its table");
  return strings.substr(offset, end - offset);
}

void File::translate(std::string_view table, Elf_Type type, void* entries) const {
  const Elf_Data from{const_cast<char*>(table.data()), type, EV_CURRENT, table.size(), 0, 1};
  Elf_Data to{entries, type, EV_CURRENT, table.size(), 0, 1};
  require(table.empty() || elf64_xlatetom(&to, &from, ELFDATA2LSB) != nullptr,
          "a table is unreadable");
}

void File::require(bool holds, const char* damage) const {
  if (!holds) {
    throw InputError(fmt::format("{}: damaged ELF file: {}", name_, damage));
  }
}

} // namespace sendcheck::proofs::elf
