#include "props/proofs/elf_file.h"

#include "props/proofs/undecided.h"
#include "support/errors.h"
#include "support/files.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <gelf.h>
#include <memory>
#include <optional>
#include <set>

namespace sendcheck::proofs {
namespace {

constexpr std::uint64_t max_library_size = std::uint64_t{1} << 28;

bool fits(std::uint64_t start, std::uint64_t size, std::uint64_t limit) {
  return start <= limit && size <= limit - start;
}

class ElfFile {
public:
  explicit ElfFile(const std::filesystem::path& file)
      : name_(file.string()), image_(read_file(file)) {
    elf_version(EV_CURRENT);
    elf_.reset(elf_memory(image_.data(), image_.size()));
    if (!elf_ || gelf_getehdr(elf_.get(), &header_) == nullptr) {
      throw InputError(name_ + ": not an ELF file");
    }
    if (header_.e_ident[EI_CLASS] != ELFCLASS64 || header_.e_ident[EI_DATA] != ELFDATA2LSB) {
      throw InputError(name_ + ": not a 64-bit little-endian ELF file");
    }
    require(fits(header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr), image_.size()),
            "it ends before its section table does");
    for (Elf_Scn* handle = nullptr; (handle = elf_nextscn(elf_.get(), handle)) != nullptr;) {
      Section& section = sections_.emplace_back(Section{handle, {}});
      require(gelf_getshdr(handle, &section.header) != nullptr, "a section header is unreadable");
    }
  }

  [[nodiscard]] MachineCode function(const std::string& name) const {
    const GElf_Sym symbol = find_symbol(name);
    MachineCode code = unlinked(symbol, name);
    for (const GElf_Rela& relocation : relocations(symbol.st_shndx)) {
      refuse_if_inside(relocation, symbol.st_value, symbol.st_size);
    }
    return code;
  }

  std::uint64_t link_into(Library& library, const std::string& name) const {
    const GElf_Sym symbol = find_symbol(name);
    const MachineCode code = unlinked(symbol, name);
    require(header_.e_type == ET_REL && code.machine == library.machine,
            "it is not an object file for the library");
    const std::uint64_t start = library.bytes.size();
    library.bytes.insert(library.bytes.end(), code.bytes.begin(), code.bytes.end());
    library.code[start] = library.bytes.size();
    for (const GElf_Rela& relocation : relocations(symbol.st_shndx)) {
      const std::uint64_t within = relocation.r_offset - symbol.st_value;
      const auto type = GELF_R_TYPE(relocation.r_info);
      if ((type != R_X86_64_GOTPCREL && type != R_X86_64_GOTPCRELX) ||
          !fits(within, 4, symbol.st_size)) {
        refuse_if_inside(relocation, symbol.st_value, symbol.st_size);
        continue;
      }
      const std::uint64_t cell = library.bytes.size();
      library.bytes.resize(cell + sizeof cell);
      library.imports.push_back(cell);
      library.pointers[cell] = library.address_of(imported_name(GELF_R_SYM(relocation.r_info)));
      const auto distance = static_cast<std::uint32_t>(
          cell - start - within + static_cast<std::uint64_t>(relocation.r_addend));
      std::memcpy(&library.bytes[start + within], &distance, sizeof distance);
    }
    return start;
  }

  [[nodiscard]] Library library() const {
    if (header_.e_type != ET_DYN) {
      throw InputError(name_ + ": not a shared object");
    }
    Library library{header_.e_machine};
    for (const GElf_Phdr& segment : loaded_segments()) {
      map(segment, library);
    }
    std::set<std::string> ambiguous;
    for (const auto& [name, symbol] : defined_symbols()) {
      if (library.symbols.emplace(name, symbol.st_value).first->second != symbol.st_value ||
          GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC) {
        ambiguous.insert(name);
      }
    }
    std::erase_if(library.symbols,
                  [&](const auto& each) { return ambiguous.contains(each.first); });
    for (const GElf_Rela& relocation : relocations(SHN_UNDEF)) {
      require(fits(relocation.r_offset, 8, library.bytes.size()), "a relocation is out of range");
      for (const auto& [start, end] : library.code) {
        refuse_if_inside(relocation, start, end - start);
      }
      const unsigned relative =
          header_.e_machine == EM_X86_64 ? R_X86_64_RELATIVE : R_AARCH64_RELATIVE;
      if (GELF_R_TYPE(relocation.r_info) == relative) {
        library.pointers[relocation.r_offset] = static_cast<std::uint64_t>(relocation.r_addend);
      }
    }
    return library;
  }

private:
  struct Section {
    Elf_Scn* handle;
    GElf_Shdr header;
  };

  void require(bool holds, const char* damage) const {
    if (!holds) {
      throw InputError(fmt::format("{}: damaged ELF file: {}", name_, damage));
    }
  }

  [[nodiscard]] Elf_Data* data_of(const Section& section) const {
    Elf_Data* data = elf_getdata(section.handle, nullptr);
    require(data != nullptr, "a section is unreadable");
    return data;
  }

  [[nodiscard]] std::vector<std::pair<const char*, GElf_Sym>> defined_symbols() const {
    std::vector<std::pair<const char*, GElf_Sym>> symbols;
    for (const Section& section : sections_) {
      if (section.header.sh_type != SHT_DYNSYM && section.header.sh_type != SHT_SYMTAB) {
        continue;
      }
      Elf_Data* data = data_of(section);
      GElf_Sym symbol;
      for (int index = 0; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
        const char* text = elf_strptr(elf_.get(), section.header.sh_link, symbol.st_name);
        require(text != nullptr, "a symbol's name is unreadable");
        if (symbol.st_shndx != SHN_UNDEF) {
          symbols.emplace_back(text, symbol);
        }
      }
    }
    return symbols;
  }

  [[nodiscard]] GElf_Sym find_symbol(const std::string& name) const {
    std::optional<GElf_Sym> found;
    for (const auto& [text, symbol] : defined_symbols()) {
      if (name != text) {
        continue;
      }
      if (found && (found->st_value != symbol.st_value || found->st_shndx != symbol.st_shndx)) {
        throw InputError(fmt::format("{}: {} is defined more than once", name_, name));
      }
      found = found.value_or(symbol);
    }
    if (!found) {
      throw InputError(fmt::format("{}: no symbol {} is defined", name_, name));
    }
    return *found;
  }

  /// Of an object file's undefined symbol.
  [[nodiscard]] std::string imported_name(std::uint64_t index) const {
    const auto table = std::ranges::find_if(
        sections_, [](const Section& each) { return each.header.sh_type == SHT_SYMTAB; });
    GElf_Sym symbol;
    require(table != sections_.end() &&
                gelf_getsym(data_of(*table), static_cast<int>(index), &symbol) != nullptr,
            "a relocation has no symbol");
    const char* name = elf_strptr(elf_.get(), table->header.sh_link, symbol.st_name);
    if (name == nullptr || symbol.st_shndx != SHN_UNDEF) {
      throw Undecided(name_ + ": the function refers to more than the library");
    }
    return name;
  }

  [[nodiscard]] MachineCode unlinked(const GElf_Sym& symbol, const std::string& name) const {
    if (GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC) {
      throw Undecided("the function's code is chosen when it is loaded");
    }
    if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0) {
      throw InputError(fmt::format("{}: {} is not a function with a size", name_, name));
    }
    const std::uint64_t offset =
        header_.e_type == ET_REL ? offset_in_section(symbol) : offset_in_segment(symbol);
    require(fits(offset, symbol.st_size, image_.size()), "it ends before the function does");
    const auto* start = reinterpret_cast<const std::uint8_t*>(image_.data()) + offset;
    return {header_.e_machine, symbol.st_value, {start, start + symbol.st_size}};
  }

  [[nodiscard]] std::uint64_t offset_in_section(const GElf_Sym& symbol) const {
    require(symbol.st_shndx <= sections_.size(), "the function's section is missing");
    const GElf_Shdr& section = sections_[symbol.st_shndx - 1U].header;
    require(section.sh_type == SHT_PROGBITS && (section.sh_flags & SHF_EXECINSTR) != 0 &&
                fits(section.sh_offset, section.sh_size, image_.size()) &&
                fits(symbol.st_value, symbol.st_size, section.sh_size),
            "the function lies outside its code section");
    return section.sh_offset + symbol.st_value;
  }

  // The loader maps segments and ignores sections, so segments say which bytes run.
  [[nodiscard]] std::vector<GElf_Phdr> loaded_segments() const {
    std::vector<GElf_Phdr> segments;
    for (int index = 0; index < header_.e_phnum; ++index) {
      GElf_Phdr segment;
      require(gelf_getphdr(elf_.get(), index, &segment) != nullptr, "a segment is unreadable");
      if (segment.p_type == PT_LOAD) {
        segments.push_back(segment);
      }
    }
    return segments;
  }

  void map(const GElf_Phdr& segment, Library& library) const {
    if (!fits(segment.p_vaddr, segment.p_memsz, max_library_size)) {
      throw InputError(fmt::format("{}: it loads as over {} MiB", name_, max_library_size >> 20));
    }
    require(segment.p_vaddr >= library.bytes.size() && segment.p_filesz <= segment.p_memsz &&
                fits(segment.p_offset, segment.p_filesz, image_.size()),
            "a segment is out of order or out of range");
    library.bytes.resize(segment.p_vaddr + segment.p_memsz);
    std::copy_n(image_.data() + segment.p_offset, segment.p_filesz,
                library.bytes.data() + segment.p_vaddr);
    if ((segment.p_flags & (PF_X | PF_W)) == PF_X) {
      library.code[segment.p_vaddr] = segment.p_vaddr + segment.p_filesz;
    }
  }

  [[nodiscard]] std::uint64_t offset_in_segment(const GElf_Sym& symbol) const {
    std::optional<std::uint64_t> offset;
    for (const GElf_Phdr& segment : loaded_segments()) {
      if (segment.p_vaddr >= symbol.st_value + symbol.st_size ||
          segment.p_vaddr + segment.p_memsz <= symbol.st_value) {
        continue;
      }
      const std::uint64_t within = symbol.st_value - segment.p_vaddr;
      require(!offset && (segment.p_flags & PF_X) != 0 &&
                  fits(segment.p_offset, segment.p_filesz, image_.size()) &&
                  fits(within, symbol.st_size, segment.p_filesz),
              "the function does not lie in one code segment");
      offset = segment.p_offset + within;
    }
    require(offset.has_value(), "the function lies in no segment");
    return *offset;
  }

  static void refuse_if_inside(const GElf_Rela& relocation, std::uint64_t start,
                               std::uint64_t size) {
    if (relocation.r_offset - start < size) {
      throw Undecided(fmt::format("the linker patches the code at {:#x}", relocation.r_offset));
    }
  }

  /// In an object file, only those of one section.
  [[nodiscard]] std::vector<GElf_Rela> relocations(unsigned section_index) const {
    std::vector<GElf_Rela> found;
    const bool linked = header_.e_type != ET_REL;
    for (const Section& section : sections_) {
      // Of a linked file's relocations, only those that are loaded are still to be applied.
      const bool applies = linked ? (section.header.sh_flags & SHF_ALLOC) != 0
                                  : section.header.sh_info == section_index;
      if (section.header.sh_type != SHT_RELA || !applies) {
        continue;
      }
      Elf_Data* data = data_of(section);
      GElf_Rela relocation;
      for (int index = 0; gelf_getrela(data, index, &relocation) != nullptr; ++index) {
        found.push_back(relocation);
      }
    }
    return found;
  }

  std::string name_;
  std::string image_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  GElf_Ehdr header_{};
  std::vector<Section> sections_; ///< Without the null section at index 0.
};

} // namespace

MachineCode read_function(const std::filesystem::path& file, const std::string& symbol) {
  return ElfFile(file).function(symbol);
}

Library read_library(const std::filesystem::path& file) {
  return ElfFile(file).library();
}

std::uint64_t link_function(Library& library, const std::filesystem::path& object,
                            const std::string& symbol) {
  return ElfFile(object).link_into(library, symbol);
}

std::uint64_t Library::address_of(const std::string& symbol) const {
  if (!symbols.contains(symbol)) {
    throw Undecided("the library has no symbol " + symbol + "; it may have been stripped");
  }
  return symbols.at(symbol);
}

std::uint64_t Library::pointer_in(const std::string& symbol) const {
  if (!pointers.contains(address_of(symbol))) {
    throw Undecided("no relocation says what " + symbol + " holds");
  }
  return pointers.at(address_of(symbol));
}

std::span<const std::uint8_t> Library::code_from(std::uint64_t address) const {
  for (const auto& [start, end] : code) {
    if (start <= address && address < end) {
      return std::span(bytes).subspan(address, end - address);
    }
  }
  throw Undecided(fmt::format("there is no code at {:#x}", address));
}

} // namespace sendcheck::proofs
