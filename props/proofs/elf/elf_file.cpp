#include "props/proofs/elf/elf_file.h"

#include "props/proofs/elf/allowed.h"
#include "props/proofs/elf/dynamic.h"
#include "props/proofs/elf/object.h"
#include "props/proofs/report/undecided.h"
#include "support/errors.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

using elf::LinkedFile;
using elf::Range;

constexpr std::uint64_t pointer_size = 8;
/// The emulator reserves addresses for all of a library, gaps included.
constexpr std::uint64_t max_library_span = std::uint64_t{1} << 36;
constexpr std::uint64_t highest_library_address = std::uint64_t{1} << 62;

[[noreturn]] void refuse_patch(const char* agent, std::uint64_t place) {
  throw Undecided(fmt::format("the {} patches the code at {:#x}, by a relocation", agent, place));
}

std::string_view unpatched_code(const LinkedFile& linked, Range addresses) {
  const std::string_view bytes = linked.segments.code(addresses);
  for (const elf::Patch& patch : linked.loading.patches) {
    if (patch.overlaps(addresses)) {
      refuse_patch("loader", patch.start);
    }
  }
  return bytes;
}

void add_segments(const LinkedFile& linked, Library& library) {
  for (const Elf64_Phdr& segment : linked.segments.loaded()) {
    if (segment.p_memsz == 0) {
      continue;
    }
    if ((segment.p_flags & PF_R) == 0) {
      throw Undecided(fmt::format("the segment at {:#x} is not readable", segment.p_vaddr));
    }
    const Range in_file{segment.p_vaddr, segment.p_filesz};
    const bool is_code = (segment.p_flags & PF_X) != 0 && in_file.size > 0;
    const std::string_view bytes =
        is_code ? unpatched_code(linked, in_file) : linked.segments.bytes(in_file, "a segment");
    library.segments[segment.p_vaddr] = {
        segment.p_memsz, {bytes.begin(), bytes.end()}, is_code, (segment.p_flags & PF_W) != 0};
  }
  if (library.segments.empty() || library.end() - library.start() > max_library_span ||
      library.end() > highest_library_address) {
    throw Undecided(
        fmt::format("the library's segments are missing, too high, or over {} GiB apart",
                    max_library_span >> 30));
  }
}

/// Makes a part of one segment a segment of its own, with contents that no proof can rely on.
void cut_out(Range changing, Library& library) {
  if (changing.size == 0) {
    return;
  }
  const auto [start, whole] = *std::prev(library.segments.upper_bound(changing.start));
  const auto part = [&, &from = whole](std::uint64_t offset, std::uint64_t end) {
    const auto bytes =
        std::span(from.bytes).first(std::min(end, from.bytes.size())).subspan(offset);
    return Library::Segment{
        end - offset, {bytes.begin(), bytes.end()}, from.is_code, from.is_writable};
  };
  const std::uint64_t before = changing.start - start, after = before + changing.size;
  library.segments[start] = part(0, before);
  Library::Segment& middle = library.segments[changing.start] = part(before, after);
  middle.is_code = false;
  middle.is_writable = true;
  if (after < whole.size) {
    library.segments[start + after] = part(after, whole.size);
  }
}

void add_symbols(const LinkedFile& linked, Library& library) {
  for (const elf::Symbol& symbol : linked.symbols) {
    if (!symbol.has_place()) {
      continue;
    }
    const std::string name(symbol.unversioned_name());
    try {
      elf::allow_symbol(name, symbol);
    } catch (const Undecided& obstacle) {
      library.unusable.emplace(name, obstacle.what());
    }
    if (library.symbols.emplace(name, symbol.st_value).first->second != symbol.st_value) {
      library.unusable.emplace(name, name + " is defined more than once");
    }
    if (linked.segments.holding({symbol.st_value, std::max(symbol.st_size, 1UL)}) == nullptr) {
      library.unusable.emplace(name, name + " is in no segment");
    }
  }
  std::erase_if(library.symbols,
                [&](const auto& each) { return library.unusable.contains(each.first); });
  for (const elf::Symbol& symbol : linked.loading.symbols) {
    if (symbol.st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL) {
      library.exports.emplace(symbol.name);
    }
  }
}

void add_patches(const std::vector<elf::Patch>& patches, Library& library) {
  for (const elf::Patch& patch : patches) {
    const std::optional<elf::Symbol>& named = patch.address_of;
    if (patch.target) {
      library.pointers[patch.start] = *patch.target;
    } else if (named && named->type() == STT_FUNC && named->st_shndx != SHN_UNDEF &&
               named->st_shndx < SHN_LORESERVE) {
      library.pointers[patch.start] = named->st_value; // A call reaches the file's definition.
    } else {
      library.unresolved.emplace(patch.start, patch.size);
    }
  }
}

/// `jmp *symbol@GOTPCREL(%rip)` or `b symbol`, which starts at `jump`.
bool is_import_jump(const Library& library, const elf::UnlinkedFunction& function,
                    const Elf64_Rela& relocation, std::uint64_t jump) {
  const auto type = ELF64_R_TYPE(relocation.r_info);
  if (!elf::fits(jump, library.import_jump_size(), function.bytes.size())) {
    return false;
  }
  return library.machine == EM_X86_64
             ? (type == R_X86_64_GOTPCREL || type == R_X86_64_GOTPCRELX) &&
                   relocation.r_addend == -4 && function.bytes.substr(jump, 2) == "\xff\x25"
             : type == R_AARCH64_JUMP26 && relocation.r_addend == 0 && jump % 4 == 0 &&
                   (function.bytes[jump + 3] & 0xfc) == 0x14;
}

/// The last four bytes of such a jump, which ends at `end`.
std::uint32_t linked_field(const Library& library, std::uint64_t end, std::uint64_t cell) {
  if (library.machine == EM_X86_64) {
    return static_cast<std::uint32_t>(cell - end);
  }
  constexpr std::uint64_t reach = 1 << 27;
  const std::uint64_t distance = library.pointers.at(cell) - (end - 4);
  if (distance + reach >= 2 * reach || distance % 4 != 0) {
    throw Undecided("an image's jump cannot be placed within reach of the library's code");
  }
  return 0x14000000 | (static_cast<std::uint32_t>(distance >> 2) & 0x3ffffff);
}

} // namespace

Library read_library(const std::filesystem::path& file) {
  const elf::File opened(file);
  if (opened.header().e_type != ET_DYN) {
    throw InputError(opened.name() + ": not a shared object");
  }
  const LinkedFile linked(opened);
  Library library{opened.machine()};
  add_segments(linked, library);
  cut_out(linked.loading.rewritable_plt, library);
  add_symbols(linked, library);
  add_patches(linked.loading.patches, library);
  return library;
}

std::uint64_t link_function(Library& library, const std::filesystem::path& object,
                            const std::string& symbol) {
  const elf::File opened(object);
  opened.require(opened.header().e_type == ET_REL && opened.machine() == library.machine,
                 "it is not an object file for the library");
  const elf::UnlinkedFunction function = elf::unlinked_function(opened, symbol);
  const std::vector<elf::Symbol> symbols = elf::static_symbols(opened);
  // The gap keeps the library's last instruction from running on into the function.
  const std::uint64_t start = (library.end() / pointer_size + 2) * pointer_size;
  const std::uint64_t jump_size = library.import_jump_size();
  const std::uint64_t cells = start + function.bytes.size();
  std::vector<std::uint8_t> bytes(function.bytes.begin(), function.bytes.end());
  std::uint64_t cell = cells;
  for (const Elf64_Rela& relocation : function.relocations) {
    const std::uint64_t field = relocation.r_offset - function.offset, jump = field + 4 - jump_size;
    const auto next = library.imports.lower_bound(start + jump - (jump_size - 1));
    if (!is_import_jump(library, function, relocation, jump) ||
        (next != library.imports.end() && next->first < start + jump + jump_size)) {
      refuse_patch("linker", relocation.r_offset);
    }
    const std::uint64_t index = ELF64_R_SYM(relocation.r_info);
    opened.require(index < symbols.size(), "a relocation has no symbol");
    const std::string name(symbols[index].name);
    if (symbols[index].st_shndx != SHN_UNDEF || !library.exports.contains(name)) {
      throw Undecided(fmt::format("{}: {} refers to {}, which the library does not export to it",
                                  opened.name(), symbol, name));
    }
    library.imports[start + jump] = cell;
    library.pointers[cell] = library.address_of(name);
    const std::uint32_t linked = linked_field(library, start + jump + jump_size, cell);
    std::memcpy(&bytes[field], &linked, sizeof linked);
    cell += pointer_size;
  }
  library.segments[start] = {.size = cell - start,
                             .bytes = std::move(bytes),
                             .is_code = true,
                             .is_of_another_image = true};
  return start;
}

} // namespace sendcheck::proofs
