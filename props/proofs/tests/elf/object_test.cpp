// The reader on object files: whatever a linker could change must stop it.
#include "props/proofs/report/prove.h"
#include "props/proofs/tests/elf/workshop.h"

namespace sendcheck::proofs {
namespace {

class ObjectFile : public Workshop {
protected:
  [[nodiscard]] Image assemble(const std::string& source,
                               const std::string& target = targets[0]) const {
    return build("sample.s", source, {CLANG, target, "-c"});
  }

  const std::string find = function("find", "the code");
};

TEST_F(ObjectFile, CompactRelocationsAreNotOverlooked) {
  Words command = {CLANG, "-O2", "-c", SOURCE_DIR "/props/proofs/tests/elf/long_lists.c"};
  const Report plain = prove_search({run(command), "find", {24}});
  EXPECT_EQ(plain.verdict, Verdict::refuted) << plain.summary;
  if (__clang_major__ < 19) {
    GTEST_SKIP() << "this clang cannot write SHT_CREL";
  }
  command.emplace_back("-Wa,--crel,--allow-experimental-crel");
  const Report compact = prove_search({run(command), "find", {24}});
  EXPECT_EQ(compact.verdict, Verdict::undecided);
  EXPECT_NE(compact.summary.find("SHT_CREL"), std::string::npos) << compact.summary;
}

TEST_F(ObjectFile, ExtendedSectionNumbersAreFollowed) {
  // The scan in section 0xffff is right, and the one after it is off by an entry.
  std::string source;
  for (int index = 0; index < 65532; ++index) {
    source += ".section .text.f" + std::to_string(index) + ",\"ax\"\n";
  }
  source += R"(
    .macro scan name, offset
    .section .text.\name, "ax"
    .type \name, @function
    \name: xor %eax, %eax; mov %edx, %edx; test %rdx, %rdx; jz 2f
    1: cmp %rdi, (%rsi); je 3f; add $24, %rsi; dec %rdx; jnz 1b
    2: ret
    3: {disp8} lea \offset(%rsi), %rax; ret
    .size \name, . - \name
    .endm
    scan good, 0
    scan find, 24
  )";
  const std::filesystem::path file = saved(assemble(source));
  EXPECT_EQ(prove_search({file, "good", {24}}).verdict, Verdict::proved);
  EXPECT_EQ(prove_search({file, "find", {24}}).verdict, Verdict::refuted);
}

TEST_F(ObjectFile, ARelocationCountsAsFarAsItReaches) {
  struct Case {
    const std::string& target;
    std::string type;
    int last_before, first_after; ///< The nearest offsets from `find` at which it is harmless.
  };
  const std::string &x86 = targets[0], &arm = targets[1];
  for (const auto& [target, type, last_before, first_after] :
       {Case{x86, "R_X86_64_64", -8, 8}, Case{x86, "R_X86_64_PLT32", -4, 8},
        Case{x86, "R_X86_64_REX_GOTPCRELX", -4, 11}, Case{x86, "R_X86_64_TLSGD", -12, 12},
        Case{arm, "R_AARCH64_ABS64", -8, 8}, Case{arm, "R_AARCH64_CALL26", -4, 8},
        Case{arm, "R_AARCH64_TLSGD_ADD_LO12_NC", -12, 8}}) {
    SCOPED_TRACE(type);
    Image image = assemble(".zero 32\n" + find + ".zero 32\n.reloc 0, " + type + ", other", target);
    for (int offset = last_before; offset <= first_after; ++offset) {
      image.table<Elf64_Rela>(".rela.text")[0].r_offset = static_cast<std::uint64_t>(32L + offset);
      EXPECT_TRUE(offset == last_before || offset == first_after
                      ? gives(image, "code", "the code")
                      : gives(image, "undecided", "the linker patches"))
          << offset;
    }
  }
}

TEST_F(ObjectFile, WhatIsNotListedIsUndecidedByName) {
  for (const std::string& target : targets) {
    const Image intact = assemble(find + ".quad other\n.data\n.quad other", target);
    const auto symbol = [](Image& image) -> Elf64_Sym& { return image.symbol(".symtab", "find"); };
    expect_each(
        intact, "undecided",
        {{"ELF machine 243", [](Image& i) { i.header().e_machine = EM_RISCV; }},
         {"ET_CORE", [](Image& i) { i.header().e_type = ET_CORE; }},
         {"ELFOSABI_SOLARIS", [](Image& i) { i.header().e_ident[EI_OSABI] = ELFOSABI_SOLARIS; }},
         {"processor flag 0x10000", [](Image& i) { i.header().e_flags = 0x10000; }},
         {"SHT_CREL", [](Image& i) { i.section(".rela.text").sh_type = 0x40000014; }},
         {"SHT_RELR", [](Image& i) { i.section(".rela.text").sh_type = 19; }},
         {"section type 0x14, on .rela.data",
          [](Image& i) { i.section(".rela.data").sh_type = 20; }},
         {"SHT_REL section",
          [](Image& i) {
            i.table<Elf64_Rela>(".rela.text")[0].r_offset = 0;
            Elf64_Shdr& table = i.section(".rela.text");
            table.sh_type = SHT_REL;
            table.sh_size = table.sh_entsize = sizeof(Elf64_Rel);
          }},
         {"relocation type 200",
          [](Image& i) { i.table<Elf64_Rela>(".rela.text")[0].r_info = 200; }},
         {"outside its section .data",
          [](Image& i) { i.table<Elf64_Rela>(".rela.data")[0].r_offset = 1; }},
         {"SHF_COMPRESSED", [](Image& i) { i.section(".rela.text").sh_flags |= SHF_COMPRESSED; }},
         {"SHF_COMPRESSED", [](Image& i) { i.section(".text").sh_flags |= SHF_COMPRESSED; }},
         {"SHF_WRITE", [](Image& i) { i.section(".text").sh_flags |= SHF_WRITE; }},
         {"SHF_MERGE", [](Image& i) { i.section(".text").sh_flags |= SHF_MERGE; }},
         {"lacks SHF_ALLOC", [](Image& i) { i.section(".text").sh_flags = SHF_EXECINSTR; }},
         {"SHT_NOBITS", [](Image& i) { i.section(".text").sh_type = SHT_NOBITS; }},
         {"SHN_ABS", [&](Image& i) { symbol(i).st_shndx = SHN_ABS; }},
         {"SHN_COMMON", [&](Image& i) { symbol(i).st_shndx = SHN_COMMON; }},
         {"section index 0xff02", [&](Image& i) { symbol(i).st_shndx = 0xff02; }},
         {"STT_GNU_IFUNC", [&](Image& i) { symbol(i).st_info = STB_GLOBAL << 4 | STT_GNU_IFUNC; }},
         {"STT_TLS", [&](Image& i) { symbol(i).st_info = STB_GLOBAL << 4 | STT_TLS; }},
         {"symbol binding 0xd", [&](Image& i) { symbol(i).st_info = 13 << 4 | STT_FUNC; }}});
  }
  EXPECT_TRUE(gives(assemble(".section .ctors, \"ax\"\n" + find), "undecided", ".ctors"));
}

TEST_F(ObjectFile, CodeThatTheLinkerMayCompileAgainIsUndecided) {
  for (const char* form : {"-ffat-lto-objects", "-fno-fat-lto-objects"}) {
    EXPECT_TRUE(gives(build("lto.c", "void find(void) {}", {GCC, "-c", "-flto", form}), "undecided",
                      "LTO section"));
  }
}

TEST_F(ObjectFile, DamageAndDoubtfulNamesAreBadInput) {
  const auto symbol = [](Image& image) -> Elf64_Sym& { return image.symbol(".symtab", "find"); };
  expect_each(
      assemble(find + function("twin", "not this") + ".quad other"), "bad input",
      {{"not an ELF file", [](Image& i) { i.bytes[0] = 'B'; }},
       {"64-bit little-endian", [](Image& i) { i.header().e_ident[EI_CLASS] = ELFCLASS32; }},
       {"64-bit little-endian", [](Image& i) { i.header().e_ident[EI_DATA] = ELFDATA2MSB; }},
       {"section table", [](Image& i) { i.bytes.pop_back(); }},
       {"wrong size", [](Image& i) { i.header().e_shentsize = 72; }},
       {"wrong size", [](Image& i) { i.section(".rela.text").sh_entsize = 16; }},
       {"inside an entry", [](Image& i) { --i.section(".rela.text").sh_size; }},
       {"missing section", [](Image& i) { i.section(".rela.text").sh_info = 99; }},
       {"two symbol tables", [](Image& i) { i.section(".rela.text").sh_type = SHT_SYMTAB; }},
       {"section number is missing", [&](Image& i) { symbol(i).st_shndx = SHN_XINDEX; }},
       {"outside its section", [&](Image& i) { symbol(i).st_size = UINT64_MAX; }},
       {"no symbol find", [&](Image& i) { symbol(i).st_shndx = SHN_UNDEF; }},
       {"not a function with a size", [&](Image& i) { symbol(i).st_size = 0; }},
       {"more than once",
        [&](Image& i) { i.symbol(".symtab", "twin").st_name = symbol(i).st_name; }}});
  EXPECT_TRUE(gives(assemble(find + function("twin", "not this") + ".symver twin, find@@V2"),
                    "bad input", "more than once"));
}

TEST_F(ObjectFile, WhatCompilersUsuallyWriteIsRead) {
  const std::string source = R"(
    extern __thread int counter;
    extern "C" int other(int);
    int before(int x) { return other(x + counter); }
    extern "C" __attribute__((used)) ATTRIBUTE int find(int x) { return x; }
    int after(int x) { try { return other(x); } catch (...) { return counter; } }
  )";
  for (const Words& compiler : {Words{CLANG}, {CLANG, targets[1]}, {GCC}, {AARCH64_GCC}}) {
    for (const Words& flags :
         {Words{"-DATTRIBUTE=", "-Os", "-fPIC", "-fno-plt", "-g3", "-gz"},
          {"-DATTRIBUTE=inline", "-O2", "-ffunction-sections", "-fpatchable-function-entry=2"},
          {"-DATTRIBUTE=__attribute__((weak, section(\".hot\")))", "-fno-pic"}}) {
      Words command = compiler;
      command.insert(command.end(), flags.begin(), flags.end());
      command.emplace_back("-c");
      EXPECT_TRUE(gives(build("usual.cpp", source, command), "code", "")) << compiler.back();
    }
  }
}

} // namespace
} // namespace sendcheck::proofs
