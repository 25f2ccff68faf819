#include "props/proofs/elf/dynamic.h"

#include "props/proofs/elf/allowed.h"
#include "props/proofs/elf/relocations.h"
#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <bit>
#include <fmt/format.h>
#include <map>

namespace sendcheck::proofs::elf {
namespace {

constexpr std::uint64_t word_size = 8;

class Loader {
public:
  Loader(const File& file, const Segments& segments) : file_(file), segments_(segments) {}

  Loading load() && {
    if (segments_.dynamic()) {
      read_entries(*segments_.dynamic());
      read_symbols();
      read_relocations();
    }
    read_sections();
    for (const Patch& patch : result_.patches) {
      check(patch);
    }
    forget_overlapped_values();
    return std::move(result_);
  }

private:
  /// What a patch writes is known only if nothing else writes any of its bytes.
  void forget_overlapped_values() {
    std::vector<Patch>& patches = result_.patches;
    std::erase_if(patches, [](const Patch& patch) { return patch.size == 0; });
    std::ranges::sort(patches, {}, &Patch::start);
    std::uint64_t written_up_to = 0;
    for (auto patch = patches.begin(); patch != patches.end(); ++patch) {
      if (written_up_to > patch->start ||
          (patch + 1 != patches.end() && patch->overlaps(patch[1]))) {
        patch->target.reset();
        patch->bound_to.reset();
        patch->address_of.reset();
      }
      written_up_to = std::max(written_up_to, patch->start + patch->size);
    }
  }

  struct Table : Range {
    const char* name;
  };

  /// Notes the range too, since what is read here must not change while the file is loaded.
  std::string_view table(Range addresses, const char* name) {
    if (std::ranges::any_of(tables_, [&](const Table& each) { return each.contains(addresses); })) {
      // It is noted already.
    } else if (!tables_.empty() && tables_.back().name == name &&
               tables_.back().start + tables_.back().size == addresses.start) {
      tables_.back().size += addresses.size;
    } else {
      tables_.push_back({addresses, name});
    }
    return segments_.bytes(addresses, name);
  }

  std::vector<Elf64_Word> words(std::uint64_t address, std::uint64_t count, const char* name) {
    return file_.entries<Elf64_Word>(table({address, count * sizeof(Elf64_Word)}, name),
                                     ELF_T_WORD);
  }

  [[nodiscard]] bool has(Elf64_Sxword tag) const { return entries_.contains(tag); }

  [[nodiscard]] std::uint64_t value(Elf64_Sxword tag) const {
    file_.require(has(tag), "a dynamic entry lacks its companion");
    return entries_.at(tag);
  }

  void require_entry_size(Elf64_Sxword tag, std::uint64_t size) const {
    file_.require(!has(tag) || value(tag) == size, "a table's entries have the wrong size");
  }

  /// They end at DT_NULL, whatever size the segment claims.
  void read_entries(std::uint64_t address) {
    for (const char* name = "PT_DYNAMIC";; address += sizeof(Elf64_Dyn)) {
      const Elf64_Dyn entry =
          file_.entries<Elf64_Dyn>(table({address, sizeof(Elf64_Dyn)}, name), ELF_T_DYN)[0];
      if (entry.d_tag == DT_NULL) {
        return;
      }
      allow_dynamic_entry(file_.machine(), entry);
      if (!entries_.emplace(entry.d_tag, entry.d_un.d_val).second && entry.d_tag != DT_NEEDED) {
        throw Undecided(fmt::format("the dynamic tag {:#x} occurs twice", entry.d_tag));
      }
    }
  }

  // No entry gives the number of symbols. It is one more than the last that a hash table leads to.
  std::uint64_t count_by_hash() {
    const std::vector<Elf64_Word> counts = words(value(DT_HASH), 2, "DT_HASH");
    const std::uint64_t links = std::uint64_t{counts[0]} + counts[1];
    for (const Elf64_Word index : words(value(DT_HASH) + 8, links, "DT_HASH")) {
      file_.require(index == 0 || index < counts[1], "its hash table leads past its symbols");
    }
    return counts[1];
  }

  std::uint64_t count_by_gnu_hash() {
    const char* name = "DT_GNU_HASH";
    const std::vector<Elf64_Word> header = words(value(DT_GNU_HASH), 4, name);
    const std::uint64_t bucket_count = header[0], first = header[1], filter_size = header[2];
    const std::uint64_t buckets = value(DT_GNU_HASH) + 16 + word_size * filter_size;
    std::uint64_t last = 0;
    for (const Elf64_Word index : words(buckets, bucket_count, name)) {
      file_.require(index == 0 || index >= first, "its hash table leads before its chains");
      last = std::max<std::uint64_t>(last, index);
    }
    if (last == 0) {
      return 0;
    }
    const std::uint64_t chains = buckets + 4 * bucket_count;
    words(chains, last - first, name);
    while (words(chains + 4 * (last - first), 1, name)[0] % 2 == 0) {
      ++last;
    }
    return last + 1;
  }

  std::vector<Elf64_Sym> symbols(std::uint64_t first, std::uint64_t count) {
    require_entry_size(DT_SYMENT, sizeof(Elf64_Sym));
    const Range addresses{value(DT_SYMTAB) + first * sizeof(Elf64_Sym), count * sizeof(Elf64_Sym)};
    return file_.entries<Elf64_Sym>(table(addresses, "DT_SYMTAB"), ELF_T_SYM);
  }

  void read_symbols() {
    const std::uint64_t count =
        std::max(has(DT_HASH) ? count_by_hash() : 0, has(DT_GNU_HASH) ? count_by_gnu_hash() : 0);
    if (count == 0) {
      return;
    }
    const std::string_view names = table({value(DT_STRTAB), value(DT_STRSZ)}, "DT_STRTAB");
    for (const Elf64_Sym& entry : symbols(0, count)) {
      result_.symbols.push_back({entry, file_.string_at(names, entry.st_name)});
    }
  }

  std::vector<Elf64_Rela> relocations(Elf64_Sxword start, Elf64_Sxword size, const char* name) {
    return has(start)
               ? file_.entries<Elf64_Rela>(table({value(start), value(size)}, name), ELF_T_RELA)
               : std::vector<Elf64_Rela>{};
  }

  void apply(const Elf64_Rela& relocation) {
    const std::optional<Range> changed = changed_by_loader(file_.machine(), relocation);
    Patch patch{changed ? *changed
                        : Range{relocation.r_offset,
                                symbols(ELF64_R_SYM(relocation.r_info), 1)[0].st_size}};
    if (is_relative(file_.machine(), relocation)) {
      patch.target = relocation.r_addend;
    } else if (const bool is_entry = fills_offset_table(file_.machine(), relocation);
               is_entry || is_plain_pointer(file_.machine(), relocation)) {
      const Elf64_Sym entry = symbols(ELF64_R_SYM(relocation.r_info), 1)[0];
      const std::string_view names = table({value(DT_STRTAB), value(DT_STRSZ)}, "DT_STRTAB");
      (is_entry ? patch.bound_to : patch.address_of) = {entry,
                                                        file_.string_at(names, entry.st_name)};
    }
    result_.patches.push_back(patch);
  }

  void read_relocations() {
    require_entry_size(DT_RELAENT, sizeof(Elf64_Rela));
    require_entry_size(DT_RELRENT, word_size);
    const std::vector<Elf64_Rela> general = relocations(DT_RELA, DT_RELASZ, "DT_RELA");
    // The loader takes that many for relative ones, without a look at their types.
    const std::uint64_t counted = has(DT_RELACOUNT) ? value(DT_RELACOUNT) : 0;
    const auto other = std::ranges::find_if(
        general, [&](const Elf64_Rela& each) { return !is_relative(file_.machine(), each); });
    if (counted > static_cast<std::uint64_t>(other - general.begin())) {
      throw Undecided("DT_RELACOUNT counts a relocation that is not relative");
    }
    for (const Elf64_Rela& relocation : general) {
      apply(relocation);
    }
    file_.require(has(DT_JMPREL) == has(DT_PLTREL), "a dynamic entry lacks its companion");
    const std::vector<Elf64_Rela> of_plt = relocations(DT_JMPREL, DT_PLTRELSZ, "DT_JMPREL");
    for (const Elf64_Rela& relocation : of_plt) {
      apply(relocation);
    }
    if (file_.machine() == EM_X86_64 && has(dt_x86_64_plt)) {
      read_marked_plt(of_plt);
    }
    if (has(DT_RELR)) {
      const std::string_view packed = table({value(DT_RELR), value(DT_RELRSZ)}, "DT_RELR");
      for (const std::uint64_t place : unpack_relative(file_, packed)) {
        const Range field{place, word_size};
        const std::string_view addend = segments_.bytes(field, "a packed relocation's addend");
        result_.patches.push_back({field, file_.entries<Elf64_Addr>(addend, ELF_T_ADDR)[0]});
      }
    }
    // For lazy binding, the loader stores pointers to itself.
    if (has(DT_JMPREL) && has(DT_PLTGOT)) {
      result_.patches.push_back({{value(DT_PLTGOT) + word_size, 2 * word_size}});
    }
    if (has(DT_TLSDESC_GOT)) {
      result_.patches.push_back({{value(DT_TLSDESC_GOT), word_size}});
    }
  }

  /// The addend of each jump slot then points into the entry that the loader may rewrite.
  void read_marked_plt(const std::vector<Elf64_Rela>& relocations) {
    const Range plt{value(dt_x86_64_plt), value(dt_x86_64_pltsz)};
    const std::uint64_t size = value(dt_x86_64_pltent);
    file_.require(std::has_single_bit(size), "a table's entries have the wrong size");
    static_cast<void>(segments_.bytes(plt, "DT_X86_64_PLT"));
    for (const Elf64_Rela& relocation : relocations) {
      if (ELF64_R_TYPE(relocation.r_info) == R_X86_64_JUMP_SLOT &&
          !plt.contains({static_cast<std::uint64_t>(relocation.r_addend) & -size, size})) {
        throw Undecided(fmt::format("the jump slot at {:#x} has its entry outside DT_X86_64_PLT",
                                    relocation.r_offset));
      }
    }
    check({plt});
    result_.rewritable_plt = plt;
  }

  /// A static program applies its own relocations, and only its sections tell of them.
  void read_sections() {
    std::vector<std::uint64_t> known;
    for (const Patch& patch : result_.patches) {
      known.push_back(patch.start);
    }
    std::ranges::sort(known);
    const auto add = [&](Range changed) {
      if (!std::ranges::binary_search(known, changed.start)) {
        result_.patches.push_back({changed});
      }
    };
    for (const Section& section : file_.sections()) {
      if ((section.sh_flags & SHF_ALLOC) == 0) {
        continue;
      }
      if (section.sh_type == SHT_RELA || section.sh_type == SHT_REL) {
        for (const Elf64_Rela& relocation : relocations_in(file_, section)) {
          add(changed_by_loader(file_.machine(), relocation).value_or(Range{0, 0}));
        }
      } else if (section.sh_type == SHT_RELR) {
        for (const std::uint64_t place : unpack_relative(file_, file_.contents(section))) {
          add({place, word_size});
        }
      }
    }
  }

  void check(const Patch& patch) const {
    if (patch.size > 0 && segments_.holding(patch) == nullptr) {
      throw Undecided(fmt::format("the relocation at {:#x} is in no segment", patch.start));
    }
    for (const Table& each : tables_) {
      if (each.overlaps(patch)) {
        throw Undecided(fmt::format("the relocation at {:#x} changes the loader's own table {}",
                                    patch.start, each.name));
      }
    }
  }

  const File& file_;
  const Segments& segments_;
  std::map<Elf64_Sxword, std::uint64_t> entries_;
  std::vector<Table> tables_;
  Loading result_;
};

} // namespace

LinkedFile::LinkedFile(const File& file)
    : segments(file), loading(Loader(file, segments).load()), symbols(loading.symbols) {
  const std::vector<Symbol> others = static_symbols(file);
  symbols.insert(symbols.end(), others.begin(), others.end());
}

} // namespace sendcheck::proofs::elf
