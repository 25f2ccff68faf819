#include "props/proofs/elf/allowed.h"

#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <fmt/format.h>
#include <initializer_list>

namespace sendcheck::proofs::elf {
namespace {

// Numbers that <elf.h> lacks, or has only in some versions.
constexpr std::uint64_t sht_relr = 19, sht_gnu_sframe = 0x6ffffff4,
                        sht_aarch64_attributes = 0x70000003, sht_llvm_linker_options = 0x6fff4c01,
                        sht_llvm_addrsig = 0x6fff4c03, sht_llvm_dependent_libraries = 0x6fff4c04,
                        sht_llvm_call_graph_profile = 0x6fff4c09, sht_llvm_bb_addr_map = 0x6fff4c0a;
constexpr std::uint64_t shf_gnu_retain = 1U << 21, shf_x86_64_large = 0x10000000,
                        shf_aarch64_purecode = 0x20000000;
constexpr std::uint64_t pt_gnu_sframe = 0x6474e554;

struct Named {
  std::uint64_t value;
  const char* name;
};
#define NAMED(constant)                                                                            \
  Named {                                                                                          \
    constant, #constant                                                                            \
  }

bool is_among(std::uint64_t value, std::initializer_list<std::uint64_t> allowed) {
  return std::ranges::find(allowed, value) != allowed.end();
}

/// `names` only words the message: it decides nothing.
[[noreturn]] void refuse(const char* kind, std::uint64_t value, std::initializer_list<Named> names,
                         std::string_view owner = "") {
  const auto* named = std::ranges::find(names, value, &Named::value);
  throw Undecided(fmt::format("unsupported {} {}{}{}", kind,
                              named == names.end() ? fmt::format("{:#x}", value)
                                                   : fmt::format("{} ({:#x})", named->name, value),
                              owner.empty() ? "" : ", on ", owner));
}

void allow_flags(const char* kind, std::uint64_t flags, std::uint64_t allowed,
                 std::initializer_list<Named> names, std::string_view owner = "") {
  if (const std::uint64_t others = flags & ~allowed; others != 0) {
    refuse(kind, others & -others, names, owner);
  }
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

bool is_in_any(std::string_view name, std::initializer_list<std::string_view> families) {
  return std::ranges::find(families, name.substr(0, name.find('.', 1))) != families.end();
}

} // namespace

void allow_header(const Elf64_Ehdr& header) {
  if (!is_among(header.e_machine, {EM_X86_64, EM_AARCH64})) {
    throw Undecided(fmt::format("unsupported architecture: ELF machine {}", header.e_machine));
  }
  if (!is_among(header.e_type, {ET_REL, ET_EXEC, ET_DYN})) {
    refuse("file type", header.e_type, {NAMED(ET_NONE), NAMED(ET_CORE)});
  }
  if (!is_among(header.e_ident[EI_OSABI], {ELFOSABI_SYSV, ELFOSABI_GNU})) {
    refuse("OS ABI", header.e_ident[EI_OSABI],
           {NAMED(ELFOSABI_FREEBSD), NAMED(ELFOSABI_OPENBSD), NAMED(ELFOSABI_SOLARIS)});
  }
  // On AArch64, a flag can select another instruction set.
  allow_flags("processor flag", header.e_flags, 0, {});
  if (header.e_phnum == PN_XNUM) {
    refuse("segment count", header.e_phnum, {NAMED(PN_XNUM)});
  }
}

void allow_section(unsigned machine, const Section& section) {
  const std::uint64_t type = section.sh_type;
  const bool is_content =
      is_among(type, {SHT_NULL, SHT_PROGBITS, SHT_NOBITS, SHT_NOTE, SHT_INIT_ARRAY, SHT_FINI_ARRAY,
                      SHT_PREINIT_ARRAY, sht_gnu_sframe, SHT_GNU_ATTRIBUTES,
                      machine == EM_X86_64 ? SHT_X86_64_UNWIND : sht_aarch64_attributes});
  const bool is_table =
      is_among(type, {SHT_SYMTAB, SHT_SYMTAB_SHNDX, SHT_STRTAB, SHT_GROUP, SHT_RELA, SHT_REL,
                      sht_relr, SHT_DYNAMIC, SHT_DYNSYM, SHT_HASH, SHT_GNU_HASH, SHT_GNU_verdef,
                      SHT_GNU_verneed, SHT_GNU_versym});
  const bool is_hint =
      is_among(type, {sht_llvm_linker_options, sht_llvm_addrsig, sht_llvm_dependent_libraries,
                      sht_llvm_call_graph_profile, sht_llvm_bb_addr_map});
  if (!is_content && !is_table && !is_hint) {
    refuse("section type", type,
           {{0x40000014, "SHT_CREL"},
            {0x60000001, "SHT_ANDROID_REL"},
            {0x60000002, "SHT_ANDROID_RELA"},
            {0x6fffff00, "SHT_ANDROID_RELR"},
            {0x6fff4c0c, "SHT_LLVM_LTO"},
            NAMED(SHT_GNU_LIBLIST)},
           section.name);
  }
}

void allow_unlinked_section(const Section& section) {
  if (section.sh_type == sht_relr) {
    refuse("section type", section.sh_type, {{sht_relr, "SHT_RELR"}}, section.name);
  }
  if (starts_with_any(section.name, {".gnu.lto_", ".llvm.lto", ".llvmbc"})) {
    throw Undecided(fmt::format("the linker may compile the code again from the LTO section {}; "
                                "prove the linked file",
                                section.name));
  }
}

void allow_code_section(unsigned machine, const Section& section) {
  if (section.sh_type != SHT_PROGBITS) {
    refuse("code section type", section.sh_type, {NAMED(SHT_NOBITS), NAMED(SHT_NOTE)},
           section.name);
  }
  constexpr std::uint64_t code = SHF_ALLOC | SHF_EXECINSTR;
  allow_flags("code section flag", section.sh_flags,
              code | SHF_GROUP | SHF_LINK_ORDER | shf_gnu_retain |
                  (machine == EM_X86_64 ? shf_x86_64_large : shf_aarch64_purecode),
              {NAMED(SHF_WRITE), NAMED(SHF_MERGE), NAMED(SHF_STRINGS), NAMED(SHF_TLS),
               NAMED(SHF_COMPRESSED), NAMED(SHF_EXCLUDE)},
              section.name);
  if ((section.sh_flags & code) != code) {
    throw Undecided(fmt::format("the section {} lacks SHF_ALLOC or SHF_EXECINSTR", section.name));
  }
  // A program may call its sections anything, so this one list has to name what is refused: the
  // sections that a linker reverses, rewrites, drops or makes writable, whatever their flags.
  if (is_in_any(section.name, {".ctors", ".dtors", ".init_array", ".fini_array", ".preinit_array",
                               ".eh_frame", ".eh_frame_hdr", ".sframe", ".stab", ".note", ".data",
                               ".data1", ".ldata", ".bss", ".lbss", ".tdata", ".tbss", ".got"}) ||
      starts_with_any(section.name, {".debug", ".zdebug", ".gnu.warning"})) {
    throw Undecided(fmt::format("a linker does not treat the section {} as code", section.name));
  }
}

void allow_segment(const Elf64_Phdr& segment) {
  if (!is_among(segment.p_type,
                {PT_NULL, PT_LOAD, PT_DYNAMIC, PT_INTERP, PT_NOTE, PT_PHDR, PT_TLS, PT_GNU_EH_FRAME,
                 PT_GNU_STACK, PT_GNU_RELRO, PT_GNU_PROPERTY, pt_gnu_sframe})) {
    refuse("segment type", segment.p_type, {NAMED(PT_SHLIB), {0x65a3dbe6, "PT_OPENBSD_RANDOMIZE"}});
  }
  if (segment.p_type == PT_LOAD) {
    allow_flags("segment flag", segment.p_flags, PF_R | PF_W | PF_X, {});
  }
}

void allow_dynamic_entry(unsigned machine, const Elf64_Dyn& entry) {
  const auto tag = static_cast<std::uint64_t>(entry.d_tag);
  const bool is_about_relocations =
      is_among(tag, {DT_RELA, DT_RELASZ, DT_RELAENT, DT_RELACOUNT, DT_RELR, DT_RELRSZ, DT_RELRENT,
                     DT_JMPREL, DT_PLTRELSZ, DT_PLTREL, DT_PLTGOT, DT_TLSDESC_PLT, DT_TLSDESC_GOT,
                     DT_TEXTREL, DT_BIND_NOW});
  const bool is_about_symbols =
      is_among(tag, {DT_SYMTAB, DT_SYMENT, DT_STRTAB, DT_STRSZ, DT_HASH, DT_GNU_HASH, DT_VERSYM,
                     DT_VERDEF, DT_VERDEFNUM, DT_VERNEED, DT_VERNEEDNUM, DT_SYMBOLIC});
  const bool is_about_starting =
      is_among(tag, {DT_NEEDED, DT_SONAME, DT_RPATH, DT_RUNPATH, DT_INIT, DT_FINI, DT_INIT_ARRAY,
                     DT_INIT_ARRAYSZ, DT_FINI_ARRAY, DT_FINI_ARRAYSZ, DT_PREINIT_ARRAY,
                     DT_PREINIT_ARRAYSZ, DT_DEBUG, DT_FLAGS, DT_FLAGS_1});
  const bool is_about_the_plt =
      machine == EM_X86_64
          ? is_among(tag, {dt_x86_64_plt, dt_x86_64_pltsz, dt_x86_64_pltent})
          : is_among(tag, {DT_AARCH64_BTI_PLT, DT_AARCH64_PAC_PLT, DT_AARCH64_VARIANT_PCS});
  if (!is_about_relocations && !is_about_symbols && !is_about_starting && !is_about_the_plt) {
    refuse("dynamic tag", tag,
           {NAMED(DT_REL),
            NAMED(DT_RELSZ),
            NAMED(DT_FILTER),
            NAMED(DT_AUXILIARY),
            NAMED(DT_AUDIT),
            NAMED(DT_DEPAUDIT),
            NAMED(DT_GNU_PRELINKED),
            NAMED(DT_GNU_CONFLICT),
            {0x40000026, "DT_CREL"},
            {0x6000000f, "DT_ANDROID_REL"},
            {0x60000011, "DT_ANDROID_RELA"},
            {0x6fffe000, "DT_ANDROID_RELR"}});
  }
  if (tag == DT_PLTREL && entry.d_un.d_val != DT_RELA) {
    refuse("form of PLT relocations", entry.d_un.d_val, {NAMED(DT_REL)});
  }
  if (tag == DT_FLAGS) {
    allow_flags("DT_FLAGS bit", entry.d_un.d_val,
                DF_ORIGIN | DF_SYMBOLIC | DF_TEXTREL | DF_BIND_NOW | DF_STATIC_TLS, {});
  }
  if (tag == DT_FLAGS_1) {
    allow_flags("DT_FLAGS_1 bit", entry.d_un.d_val,
                DF_1_NOW | DF_1_GLOBAL | DF_1_GROUP | DF_1_NODELETE | DF_1_INITFIRST | DF_1_NOOPEN |
                    DF_1_ORIGIN | DF_1_INTERPOSE | DF_1_NODEFLIB | DF_1_NODUMP | DF_1_PIE,
                {NAMED(DF_1_LOADFLTR), NAMED(DF_1_CONFALT), NAMED(DF_1_ENDFILTEE)});
  }
}

void allow_symbol(std::string_view name, const Elf64_Sym& symbol) {
  const unsigned type = ELF64_ST_TYPE(symbol.st_info);
  const unsigned binding = ELF64_ST_BIND(symbol.st_info);
  if (type == STT_GNU_IFUNC) {
    throw Undecided(
        fmt::format("{} is an STT_GNU_IFUNC symbol: its code is chosen when it is loaded", name));
  }
  if (symbol.st_shndx >= SHN_LORESERVE && symbol.st_shndx != SHN_XINDEX) {
    refuse("section index", symbol.st_shndx, {NAMED(SHN_ABS), NAMED(SHN_COMMON)}, name);
  }
  if (!is_among(type, {STT_NOTYPE, STT_OBJECT, STT_FUNC})) {
    refuse("symbol type", type, {NAMED(STT_COMMON), NAMED(STT_TLS)}, name);
  }
  if (!is_among(binding, {STB_LOCAL, STB_GLOBAL, STB_WEAK, STB_GNU_UNIQUE})) {
    refuse("symbol binding", binding, {}, name);
  }
}

} // namespace sendcheck::proofs::elf
