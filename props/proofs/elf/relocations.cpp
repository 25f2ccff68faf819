#include "props/proofs/elf/relocations.h"

#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <fmt/format.h>
#include <span>

namespace sendcheck::proofs::elf {
namespace {

/// The types from `first` to `last` change that many bytes before their offset, and from it on.
struct Reach {
  unsigned first, last;
  std::uint64_t before, after;
};

constexpr Reach only(unsigned type, std::uint64_t before, std::uint64_t after) {
  return {type, type, before, after};
}

constexpr Reach x86_64_linker[] = {
    only(R_X86_64_NONE, 0, 0),
    only(R_X86_64_64, 0, 8),
    {R_X86_64_PC32, R_X86_64_PLT32, 0, 4},
    {R_X86_64_32, R_X86_64_32S, 0, 4},
    {R_X86_64_16, R_X86_64_PC16, 0, 2},
    {R_X86_64_8, R_X86_64_PC8, 0, 1},
    {R_X86_64_DTPOFF64, R_X86_64_TPOFF64, 0, 8},
    only(R_X86_64_DTPOFF32, 0, 4),
    only(R_X86_64_TPOFF32, 0, 4),
    {R_X86_64_PC64, R_X86_64_GOTOFF64, 0, 8},
    only(R_X86_64_GOTPC32, 0, 4),
    {R_X86_64_GOT64, R_X86_64_GOTPLT64, 0, 8},
    only(R_X86_64_SIZE32, 0, 4),
    only(R_X86_64_SIZE64, 0, 8),
    // A load from the GOT may become another instruction.
    only(R_X86_64_GOTPCREL, 2, 4),
    only(R_X86_64_GOTPCRELX, 2, 4),
    only(R_X86_64_REX_GOTPCRELX, 3, 4),
    // So may a whole sequence that finds a thread-local variable. In the large code model, it ends
    // five bytes after a PLTOFF64.
    only(R_X86_64_TLSGD, 4, 12),
    only(R_X86_64_TLSLD, 3, 9),
    only(R_X86_64_PLTOFF64, 0, 13),
    only(R_X86_64_GOTTPOFF, 3, 4),
    only(R_X86_64_GOTPC32_TLSDESC, 3, 4),
    only(R_X86_64_TLSDESC_CALL, 0, 2),
};

constexpr unsigned r_aarch64_plt32 = 314, r_aarch64_gotpcrel32 = 315;

// The first row that has a type counts.
constexpr Reach aarch64_linker[] = {
    only(R_AARCH64_NONE, 0, 0),
    only(R_AARCH64_ABS64, 0, 8),
    only(R_AARCH64_PREL64, 0, 8),
    only(R_AARCH64_GOTREL64, 0, 8),
    only(R_AARCH64_TLS_DTPREL, 0, 8),
    only(R_AARCH64_ABS16, 0, 2),
    only(R_AARCH64_PREL16, 0, 2),
    {R_AARCH64_ABS32, R_AARCH64_CONDBR19, 0, 4},
    {R_AARCH64_JUMP26, R_AARCH64_MOVW_PREL_G3, 0, 4},
    {R_AARCH64_LDST128_ABS_LO12_NC, R_AARCH64_LD64_GOTPAGE_LO15, 0, 4},
    {r_aarch64_plt32, r_aarch64_gotpcrel32, 0, 4},
    // The call of __tls_get_addr and the instructions around it may be rewritten too.
    only(R_AARCH64_TLSGD_MOVW_G1, 0, 20),
    {R_AARCH64_TLSGD_ADR_PREL21, R_AARCH64_TLSLD_ADD_LO12_NC, 0, 12},
    {R_AARCH64_TLSLD_MOVW_G1, R_AARCH64_TLSLD_LDST128_DTPREL_LO12_NC, 0, 4},
};

constexpr Reach x86_64_loader[] = {
    only(R_X86_64_NONE, 0, 0),
    only(R_X86_64_64, 0, 8),
    only(R_X86_64_PC32, 0, 4),
    only(R_X86_64_32, 0, 4),
    {R_X86_64_GLOB_DAT, R_X86_64_RELATIVE, 0, 8},
    {R_X86_64_DTPMOD64, R_X86_64_TPOFF64, 0, 8},
    only(R_X86_64_TLSDESC, 0, 16),
    only(R_X86_64_IRELATIVE, 0, 8),
};

constexpr Reach aarch64_loader[] = {
    only(R_AARCH64_NONE, 0, 0),
    only(R_AARCH64_ABS64, 0, 8),
    {R_AARCH64_GLOB_DAT, R_AARCH64_TLS_TPREL, 0, 8},
    only(R_AARCH64_TLSDESC, 0, 16),
    only(R_AARCH64_IRELATIVE, 0, 8),
};

Range changed_by(std::span<const Reach> allowed, const Elf64_Rela& relocation) {
  const auto type = ELF64_R_TYPE(relocation.r_info);
  const auto reach = std::ranges::find_if(
      allowed, [&](const Reach& each) { return each.first <= type && type <= each.last; });
  if (reach == allowed.end()) {
    throw Undecided(
        fmt::format("unsupported relocation type {}, at {:#x}", type, relocation.r_offset));
  }
  return {relocation.r_offset - reach->before, reach->before + reach->after};
}

} // namespace

std::vector<Elf64_Rela> relocations_in(const File& file, const Section& table) {
  if (table.sh_type == SHT_RELA) {
    return file.entries<Elf64_Rela>(table, ELF_T_RELA);
  }
  std::vector<Elf64_Rela> relocations;
  for (const Elf64_Rel& relocation : file.entries<Elf64_Rel>(table, ELF_T_REL)) {
    relocations.push_back({relocation.r_offset, relocation.r_info, 0});
  }
  return relocations;
}

Range changed_by_linker(unsigned machine, const Elf64_Rela& relocation) {
  return machine == EM_X86_64 ? changed_by(x86_64_linker, relocation)
                              : changed_by(aarch64_linker, relocation);
}

std::optional<Range> changed_by_loader(unsigned machine, const Elf64_Rela& relocation) {
  const bool is_x86 = machine == EM_X86_64;
  if (ELF64_R_TYPE(relocation.r_info) == (is_x86 ? R_X86_64_COPY : R_AARCH64_COPY)) {
    return std::nullopt;
  }
  return is_x86 ? changed_by(x86_64_loader, relocation) : changed_by(aarch64_loader, relocation);
}

bool is_relative(unsigned machine, const Elf64_Rela& relocation) {
  return ELF64_R_TYPE(relocation.r_info) ==
         (machine == EM_X86_64 ? R_X86_64_RELATIVE : R_AARCH64_RELATIVE);
}

bool fills_offset_table(unsigned machine, const Elf64_Rela& relocation) {
  const auto type = ELF64_R_TYPE(relocation.r_info);
  return machine == EM_X86_64 ? type == R_X86_64_GLOB_DAT || type == R_X86_64_JUMP_SLOT
                              : (type == R_AARCH64_GLOB_DAT || type == R_AARCH64_JUMP_SLOT) &&
                                    relocation.r_addend == 0;
}

bool is_plain_pointer(unsigned machine, const Elf64_Rela& relocation) {
  return ELF64_R_TYPE(relocation.r_info) ==
             (machine == EM_X86_64 ? R_X86_64_64 : R_AARCH64_ABS64) &&
         relocation.r_addend == 0;
}

// libelf gives only the words. An even one is an address, and an odd one is a bitmap of the 63
// words that come next.
std::vector<std::uint64_t> unpack_relative(const File& file, std::string_view table) {
  constexpr std::uint64_t word = 8, bitmap_length = 63;
  std::vector<std::uint64_t> places;
  std::uint64_t next = 0;
  for (const std::uint64_t entry : file.entries<Elf64_Xword>(table, ELF_T_XWORD)) {
    if (entry % 2 == 0) {
      places.push_back(entry);
      next = entry + word;
      continue;
    }
    file.require(!places.empty(), "its packed relocations start with a bitmap");
    for (std::uint64_t bit = 0; bit < bitmap_length; ++bit) {
      if ((entry >> (bit + 1) & 1) != 0) {
        places.push_back(next + bit * word);
      }
    }
    next += bitmap_length * word;
  }
  return places;
}

} // namespace sendcheck::proofs::elf
