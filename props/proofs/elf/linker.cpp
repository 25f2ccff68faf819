#include "props/proofs/elf/linker.h"

#include "props/proofs/elf/allowed.h"
#include "props/proofs/elf/object.h"
#include "props/proofs/elf/relocations.h"
#include "props/proofs/report/undecided.h"

#include <cstring>
#include <fmt/format.h>
#include <utility>

namespace sendcheck::proofs::elf {
namespace {

constexpr std::uint64_t page = 0x1000;

class Linker {
public:
  explicit Linker(const File& file) : file_(file), symbols_(static_symbols(file)) {}

  Code link(const std::string& name) && {
    code_.machine = file_.machine();
    code_.entry = unlinked_function(file_, name).offset;
    place(function_named(file_, symbols_, name).section);
    // Grows as calls lead to more sections.
    for (std::size_t done = 0; done < placed_.size();) {
      relocate(placed_[done++]);
    }
    for (const Symbol& symbol : symbols_) {
      if (symbol.type() == STT_FUNC && symbol.st_size > 0 && addresses_.contains(symbol.section)) {
        code_.function_ends.insert(addresses_[symbol.section] + symbol.st_value + symbol.st_size);
      }
    }
    return std::move(code_);
  }

private:
  /// A relocation, and the bytes of its section.
  struct Site {
    const Elf64_Rela& relocation;
    const Symbol& symbol;
    std::uint64_t address;
    std::span<std::uint8_t> bytes;

    [[nodiscard]] auto type() const { return ELF64_R_TYPE(relocation.r_info); }
    [[nodiscard]] int byte_before(std::uint64_t distance) const {
      return distance <= relocation.r_offset ? bytes[relocation.r_offset - distance] : -1;
    }
    [[nodiscard]] std::uint32_t word() const {
      std::uint32_t value = 0;
      std::memcpy(&value, &bytes[relocation.r_offset], sizeof value);
      return value;
    }
    void set_field(unsigned start, unsigned size, std::uint64_t value) const {
      const auto mask = static_cast<std::uint32_t>(((std::uint64_t{1} << size) - 1) << start);
      const std::uint32_t changed =
          (word() & ~mask) | (static_cast<std::uint32_t>(value << start) & mask);
      std::memcpy(&bytes[relocation.r_offset], &changed, sizeof changed);
    }
  };

  /// With a gap after it, so that nothing runs on into the next.
  std::uint64_t allocate(std::uint64_t size, std::uint64_t alignment = 16) {
    const std::uint64_t start = (unused_ + alignment - 1) / alignment * alignment;
    unused_ = start + size + 16;
    return start;
  }

  std::uint64_t place(std::uint64_t number) {
    if (!addresses_.contains(number)) {
      const Section& section = file_.section(number);
      allow_code_section(file_.machine(), section);
      const std::string_view bytes = file_.contents(section);
      code_.pieces[addresses_[number] = allocate(bytes.size())].assign(bytes.begin(), bytes.end());
      placed_.push_back(number);
    }
    return addresses_[number];
  }

  /// Throws Undecided unless the place is code, or is in another file.
  std::uint64_t destination(const Symbol& symbol, std::int64_t offset) {
    if (symbol.st_shndx == SHN_UNDEF) {
      const std::uint64_t address = allocate(stand_in_size);
      code_.foreign[address] = symbol.name;
      return address;
    }
    const bool is_section = symbol.type() == STT_SECTION;
    if (!is_section) {
      allow_symbol(symbol.name, symbol);
    }
    const std::uint64_t start = symbol.st_value + static_cast<std::uint64_t>(offset);
    if ((offset != 0 && !is_local(symbol)) || start >= file_.section(symbol.section).sh_size) {
      throw Undecided("it leads to no function's start");
    }
    return place(symbol.section) + start;
  }

  static bool is_local(const Symbol& symbol) { return ELF64_ST_BIND(symbol.st_info) == STB_LOCAL; }

  bool add_link(const Site& site, std::uint64_t opcode_size, bool may_be_bound_lazily) {
    return code_.links
        .emplace(site.address - opcode_size, Code::Link{opcode_size + 4, may_be_bound_lazily})
        .second;
  }

  /// Of a symbol plus an addend, or of the table entry that holds that. Each has a page and an
  /// offset of its own, so that halves of two addresses make nothing.
  std::uint64_t made_up_address(const Site& site, bool is_of_table_entry) {
    const auto [found, is_new] =
        made_up_.try_emplace({&site.symbol, site.relocation.r_addend, is_of_table_entry});
    if (is_new) {
      found->second = allocate(page, page) + 8 * made_up_.size() % page;
      if (is_of_table_entry) {
        code_.pointers[found->second] = made_up_address(site, false);
      } else if (site.symbol.name == stack_guard_symbol && site.relocation.r_addend == 0) {
        code_.stack_guard = found->second;
      }
    }
    return found->second;
  }

  /// `lea reg, [rip + symbol]`, or `mov reg, [rip + its table entry]`.
  bool link_x86_64_address(const Site& site) {
    const bool is_of_table =
        site.type() == R_X86_64_GOTPCREL || site.type() == R_X86_64_REX_GOTPCRELX;
    if ((!is_of_table && site.type() != R_X86_64_PC32) || (site.byte_before(3) & 0xfb) != 0x48 ||
        site.byte_before(2) != (is_of_table ? 0x8b : 0x8d) || (site.byte_before(1) & 0xc7) != 5 ||
        (is_of_table && site.relocation.r_addend != -4)) {
      return false;
    }
    site.set_field(0, 32, made_up_address(site, is_of_table) - site.address - 4);
    return add_link(site, 3, false);
  }

  bool link_x86_64(const Site& site) {
    const int last = site.byte_before(1), before = site.byte_before(2);
    const bool is_branch = before == 0x0f && (last & 0xf0) == 0x80;
    const bool is_direct = (site.type() == R_X86_64_PC32 || site.type() == R_X86_64_PLT32) &&
                           (last == 0xe8 || last == 0xe9 || is_branch);
    const bool is_through_table =
        (site.type() == R_X86_64_GOTPCREL || site.type() == R_X86_64_GOTPCRELX) && before == 0xff &&
        (last == 0x15 || last == 0x25) && site.relocation.r_addend == -4;
    if (!is_direct && !is_through_table) {
      return link_x86_64_address(site);
    }
    std::uint64_t target = destination(site.symbol, site.relocation.r_addend + 4);
    if (is_through_table) {
      const std::uint64_t cell = allocate(8);
      code_.pointers[cell] = std::exchange(target, cell);
    }
    site.set_field(0, 32, target - site.address - 4);
    return add_link(site, is_branch || is_through_table ? 2 : 1, !is_local(site.symbol));
  }

  bool link_aarch64(const Site& site) {
    const std::uint32_t opcode = site.word() & 0xfc000000;
    if ((site.type() == R_AARCH64_CALL26 && opcode == 0x94000000) ||
        (site.type() == R_AARCH64_JUMP26 && opcode == 0x14000000)) {
      constexpr std::uint64_t reach = 1 << 27;
      const std::uint64_t distance =
          destination(site.symbol, site.relocation.r_addend) - site.address;
      site.set_field(0, 26, distance >> 2);
      return distance % 4 == 0 && unused_ < reach && add_link(site, 0, !is_local(site.symbol));
    }
    return link_aarch64_address(site) && add_link(site, 0, false);
  }

  bool link_aarch64_address(const Site& site) {
    const auto type = site.type();
    const std::uint64_t target =
        made_up_address(site, type == R_AARCH64_ADR_GOT_PAGE || type == R_AARCH64_LD64_GOT_LO12_NC);
    const std::uint32_t opcode = site.word() & 0xffc00000;
    if ((type == R_AARCH64_ADR_GOT_PAGE || type == R_AARCH64_ADR_PREL_PG_HI21) &&
        (opcode & 0x9f000000) == 0x90000000) {
      const std::uint64_t pages = target / page - site.address / page;
      site.set_field(29, 2, pages);
      site.set_field(5, 19, pages >> 2);
    } else if ((type == R_AARCH64_LD64_GOT_LO12_NC || type == R_AARCH64_LDST64_ABS_LO12_NC) &&
               opcode == 0xf9400000) {
      site.set_field(10, 12, target % page / 8);
    } else if (type == R_AARCH64_ADD_ABS_LO12_NC && opcode == 0x91000000) {
      site.set_field(10, 12, target % page);
    } else {
      return false;
    }
    return true;
  }

  void relocate(std::uint64_t number) {
    const Section& section = file_.section(number);
    const std::uint64_t start = addresses_[number];
    for (const Elf64_Rela& relocation : relocations_of(file_, section, {0, section.sh_size})) {
      const std::uint64_t index = ELF64_R_SYM(relocation.r_info);
      file_.require(index < symbols_.size(), "a relocation has no symbol");
      const Site site{relocation, symbols_[index], start + relocation.r_offset,
                      code_.pieces[start]};
      const Range changed = changed_by_linker(file_.machine(), relocation);
      std::string cause;
      try {
        if (fits(relocation.r_offset, 4, section.sh_size) &&
            (file_.machine() == EM_X86_64 ? link_x86_64(site) : link_aarch64(site))) {
          continue;
        }
      } catch (const Undecided& obstacle) {
        cause = std::string(": ") + obstacle.what();
      }
      code_.unsettled.push_back(
          {start + changed.start, changed.size,
           fmt::format("the linker patches the code at {:#x}, by a relocation{}", site.address,
                       cause)});
    }
  }

  const File& file_;
  std::vector<Symbol> symbols_;
  std::map<std::uint64_t, std::uint64_t> addresses_; ///< Of sections, by their numbers.
  std::vector<std::uint64_t> placed_;
  std::map<std::tuple<const Symbol*, std::int64_t, bool>, std::uint64_t> made_up_;
  std::uint64_t unused_ = 0;
  Code code_;
};

} // namespace

Code link_alone(const File& file, const std::string& symbol) {
  return Linker(file).link(symbol);
}

} // namespace sendcheck::proofs::elf
