// The reader on linked files: it must see what the loader sees, whatever the sections say.
#include "props/proofs/report/prove.h"
#include "props/proofs/tests/elf/workshop.h"

#include <cstring>
#include <dlfcn.h>
#include <random>
#include <sys/resource.h>
#include <unistd.h>

namespace sendcheck::proofs {
namespace {

constexpr std::uint64_t pointer_count = 150; // More than two bitmaps of packed relocations.

class LinkedFile : public Workshop {
protected:
  [[nodiscard]] Image link(const Words& flags = {}, const std::string& target = targets[0],
                           const std::string& more = "") const {
    Words command = {CLANG,     target,      "-fuse-ld=lld",
                     "-shared", "-nostdlib", "-Wl,-soname,sample,--hash-style=both,--build-id"};
    command.insert(command.end(), flags.begin(), flags.end());
    return build("sample.s", source + more, command);
  }

  static std::uint64_t& address(Image& image, const char* name = "find") {
    return image.symbol(".dynsym", name).st_value;
  }
  static Elf64_Rela& relocation(Image& image) { return image.table<Elf64_Rela>(".rela.dyn")[0]; }

  const std::string source =
      ".zero 16\n" + function("find", "the code") + function("twin", "not this") + R"(
    .data
    .balign 8
    .globl pointers
    pointers: .Lpointers:
    .set index, 0
    .rept 150
    .quad .Lpointers + index, 0
    .set index, index + 1
    .endr
    .quad twin
    .section .note.GNU-stack, "", @progbits
  )";
};

TEST_F(LinkedFile, APackedRelocationInTheCodeIsNotOverlooked) {
  const std::filesystem::path file = run({GCC, "-shared", "-Wl,-z,pack-relative-relocs,-z,notext",
                                          SOURCE_DIR "/props/proofs/tests/elf/own_address.s"});
  const Report report = prove_search({file, "find", {24}});
  EXPECT_EQ(report.verdict, Verdict::undecided);
  EXPECT_NE(report.summary.find("the loader patches"), std::string::npos) << report.summary;

  Image image{read_file(file)};
  image.strip_sections();
  EXPECT_TRUE(gives(image, "undecided", "the loader patches"));
}

TEST_F(LinkedFile, PackedRelocationsGiveTheSamePointers) {
  for (const std::string& target : targets) {
    for (const char* packing : {"-Wl,--pack-dyn-relocs=none", "-Wl,--pack-dyn-relocs=relr"}) {
      const Library library =
          read_library(saved(link({packing}, target, ".data\n.quad absent, twin + 1")));
      const std::uint64_t first = library.address_of("pointers");
      std::map<std::uint64_t, std::uint64_t> expected;
      for (std::uint64_t index = 0; index < pointer_count; ++index) {
        expected[first + 16 * index] = first + index;
      }
      expected[first + 16 * pointer_count] = library.address_of("twin");
      EXPECT_EQ(library.pointers, expected) << packing;
      EXPECT_EQ(library.unresolved.size(), 2U);
    }
  }
}

TEST_F(LinkedFile, APointerThatIsWrittenTwiceIsNotKnown) {
  Image image = link();
  EXPECT_EQ(read_library(saved(image)).pointer_in("pointers"), address(image, "pointers"));
  image.table<Elf64_Rela>(".rela.dyn").back().r_offset = address(image, "pointers") + 4;
  EXPECT_THROW(static_cast<void>(read_library(saved(image)).pointer_in("pointers")), Undecided);
}

TEST_F(LinkedFile, ARelocationCountsAsFarAsItReachesWhateverTheSectionsSay) {
  for (const std::string& target : targets) {
    Image intact = link({}, target);
    for (std::uint64_t distance = 0; distance <= 16; ++distance) {
      Image image = intact;
      relocation(image).r_offset = address(image) - 8 + distance;
      image.section(".rela.dyn").sh_type = SHT_PROGBITS;
      EXPECT_TRUE(distance % 16 == 0 ? gives(image, "code", "the code")
                                     : gives(image, "undecided", "the loader patches"));
      EXPECT_THROW(read_library(saved(image)), Undecided);
    }
    // A copy relocation is as long as its symbol.
    Elf64_Rela& copy = intact.table<Elf64_Rela>(".rela.dyn").back();
    copy.r_offset = address(intact) - 16;
    copy.r_info = ELF64_R_INFO(ELF64_R_SYM(copy.r_info),
                               target == targets[0] ? R_X86_64_COPY : R_AARCH64_COPY);
    EXPECT_TRUE(gives(intact, "code", "the code"));
    intact.symbol(".dynsym", "twin").st_size = 17;
    EXPECT_TRUE(gives(intact, "undecided", "the loader patches"));
  }
}

TEST_F(LinkedFile, APltThatTheLoaderMayRewriteIsNotCode) {
  // What `-z mark-plt` adds, which not every linker knows.
  Image image = link({"-Wl,-z,now,-z,nodelete,-rpath,/"}, targets[0], ".text\ncall other@PLT");
  const Elf64_Shdr plt = image.section(".plt");
  image.dynamic(DT_SONAME) = {0x70000000, {plt.sh_addr}};
  image.dynamic(DT_RUNPATH) = {0x70000001, {plt.sh_size}};
  image.dynamic(DT_FLAGS_1) = {0x70000003, {16}};
  const auto point_slot_at = [](Image& i, std::uint64_t entry) {
    i.table<Elf64_Rela>(".rela.plt")[0].r_addend = static_cast<Elf64_Sxword>(entry);
  };
  point_slot_at(image, plt.sh_addr + 16);

  const Library library = read_library(saved(image));
  EXPECT_EQ(library.code_from(address(image)).size(), plt.sh_addr - address(image));
  EXPECT_THROW(static_cast<void>(library.code_from(plt.sh_addr + 16)), Undecided);
  expect_each(image, "undecided",
              {{"outside DT_X86_64_PLT", [&](Image& i) { point_slot_at(i, address(i)); }},
               {"lies in DT_X86_64_PLT", [&](Image& i) {
                  i.dynamic(0x70000000).d_un.d_ptr = address(i);
                  i.dynamic(0x70000001).d_un.d_val += plt.sh_addr - address(i);
                }}});
}

TEST_F(LinkedFile, TheLoadersSymbolsCount) {
  for (const char* style : {"-Wl,--hash-style=sysv", "-Wl,--hash-style=gnu"}) {
    Image image = link({style});
    // The section of dynamic symbols is hidden, and the loader's `find` is the other function.
    address(image) = address(image, "twin");
    image.section(".dynsym").sh_type = SHT_PROGBITS;
    EXPECT_TRUE(gives(image, "bad input", "more than once"));
    image.strip_sections();
    EXPECT_TRUE(gives(image, "code", "not this"));
  }
  expect_each(link(), "bad input",
              {{"leads past", [](Image& i) { i.table<Elf64_Word>(".hash")[2] = 99; }},
               {"more than once",
                [](Image& i) {
                  i.symbol(".dynsym", "find").st_shndx = SHN_UNDEF;
                  address(i) = address(i, "twin");
                }},
               {"inside an entry", [](Image& i) { --i.dynamic(DT_RELASZ).d_un.d_val; }},
               {"wrong size", [](Image& i) { i.dynamic(DT_RELAENT).d_un.d_val = 16; }},
               {"companion", [](Image& i) { i.dynamic(DT_RELASZ).d_tag = DT_DEBUG; }},
               {"ends before", [](Image& i) { i.segment(PT_LOAD, PF_X).p_offset += 1 << 20; }}});
}

TEST_F(LinkedFile, TwoVersionsOfANameAreNotTakenForOne) {
  write_file(folder.path() / "versions", "V1 {}; V2 {};");
  Image image = link({"-Wl,--version-script=" + (folder.path() / "versions").string()}, targets[0],
                     ".symver find, both@V1\n.symver twin, both@@V2");
  EXPECT_NE(outcome(image, "both").find("more than once"), std::string::npos);
  EXPECT_THROW(static_cast<void>(read_library(saved(image)).address_of("both")), Undecided);
}

TEST_F(LinkedFile, WhatIsNotListedIsUndecidedByName) {
  const auto code = [](Image& i) -> Elf64_Phdr& { return i.segment(PT_LOAD, PF_X); };
  const auto spare = [](Image& i) -> Elf64_Phdr& { return i.segment(PT_NOTE); };
  const auto tag = [](Elf64_Sxword name, std::uint64_t value = 0) {
    return [=](Image& i) { i.dynamic(DT_SONAME) = {name, {value}}; };
  };
  for (const std::string& target : targets) {
    expect_each(
        link({}, target), "undecided",
        {{"segment type 0x60000001", [&](Image& i) { spare(i).p_type = 0x60000001; }},
         {"writable", [&](Image& i) { code(i).p_flags |= PF_W; }},
         {"not executable", [&](Image& i) { code(i).p_flags = PF_R; }},
         {"from the file", [&](Image& i) { code(i).p_filesz = 20; }},
         {"not aligned", [&](Image& i) { code(i).p_offset += 8; }},
         {"overlaps", [&](Image& i) { spare(i) = code(i); }},
         {"overlaps the pages", // Its bytes lie after the code, and its page covers the code.
          [&](Image& i) {
            Elf64_Phdr& next = (&code(i))[1];
            next = code(i);
            next.p_vaddr += next.p_memsz;
            next.p_offset += next.p_memsz;
          }},
         {"PT_GNU_RELRO", [&](Image& i) { i.segment(PT_GNU_RELRO).p_vaddr = code(i).p_vaddr; }},
         {"PT_PHDR", [](Image& i) { i.segment(PT_PHDR).p_vaddr += 8; }},
         {"more than one PT_DYNAMIC", [&](Image& i) { spare(i) = i.segment(PT_DYNAMIC); }},
         {"DT_REL ", tag(DT_REL)},
         {"DT_CREL", tag(0x40000026)},
         {"DT_ANDROID_RELA", tag(0x60000011)},
         {"DT_FILTER", tag(DT_FILTER)},
         {"DT_AUDIT", tag(DT_AUDIT)},
         {"dynamic tag 0x63", tag(99)},
         {"DT_REL ", tag(DT_PLTREL, DT_REL)},
         {"DT_FLAGS bit 0x20", tag(DT_FLAGS, 0x20)},
         {"DF_1_LOADFLTR", tag(DT_FLAGS_1, DF_1_LOADFLTR)},
         {"occurs twice", tag(DT_RELA)},
         {"dynamic tag 0x63", // The loader reads on to DT_NULL, at the segment's address.
          [](Image& i) {
            i.dynamic(DT_HASH).d_tag = 99;
            i.segment(PT_DYNAMIC).p_offset = 0;
            i.segment(PT_DYNAMIC).p_filesz = i.segment(PT_DYNAMIC).p_memsz = 16;
          }},
         {"the loader patches", [&](Image& i) { tag(DT_TLSDESC_GOT, address(i))(i); }},
         {"DT_RELACOUNT", [](Image& i) { relocation(i).r_info = 0; }},
         {"relocation type 200",
          [](Image& i) { i.table<Elf64_Rela>(".rela.dyn").back().r_info = 200; }},
         {"in no segment", [](Image& i) { relocation(i).r_offset = 1 << 30; }},
         {"own table DT_RELA",
          [](Image& i) { relocation(i).r_offset = i.dynamic(DT_RELA).d_un.d_ptr + 24; }},
         {"own table DT_SYMTAB",
          [](Image& i) { relocation(i).r_offset = i.dynamic(DT_SYMTAB).d_un.d_ptr + 32; }},
         {"own table PT_DYNAMIC",
          [](Image& i) { relocation(i).r_offset = i.segment(PT_DYNAMIC).p_vaddr + 8; }},
         {"SHN_ABS", [](Image& i) { i.symbol(".dynsym", "find").st_shndx = SHN_ABS; }},
         {"STT_GNU_IFUNC",
          [](Image& i) { i.symbol(".dynsym", "find").st_info = STB_GLOBAL << 4 | STT_GNU_IFUNC; }},
         {"the loader patches", // As in a static program, which relocates itself.
          [](Image& i) {
            relocation(i).r_offset = address(i);
            i.segment(PT_DYNAMIC).p_type = PT_NULL;
          }}});
  }
  Image android = link({"-Wl,--pack-dyn-relocs=android"});
  EXPECT_TRUE(gives(android, "undecided", "SHT_ANDROID_RELA"));
  android.strip_sections();
  EXPECT_TRUE(gives(android, "undecided", "DT_ANDROID_RELA"));
  EXPECT_TRUE(gives(link({"-Wl,-z,rel"}), "undecided", "DT_REL "));
}

TEST_F(LinkedFile, WhatLinkersUsuallyWriteIsRead) {
  const std::string program = R"(
    #include <stdio.h>
    __thread int counter;
    int find(int x) { return x; }
    int (*pointer)(int) = find;
    int main(void) { return fprintf(stderr, "%d", pointer(counter)); }
  )";
  for (const Words& compiler : {Words{GCC},
                                {GCC, "-fuse-ld=gold"},
                                {CLANG, "-fuse-ld=lld"},
                                {AARCH64_GCC},
                                {CLANG, targets[1], "-fuse-ld=lld"}}) {
    for (const Words& flags : {Words{"-g", "-gz", "-fPIE", "-pie", "-Wl,-z,now,--emit-relocs"},
                               {"-fno-pic", "-no-pie", "-rdynamic", "-s"},
                               {"-fPIC", "-shared", "-Wl,--hash-style=sysv,--build-id"},
                               {"-static"}}) {
      Words command = compiler;
      command.insert(command.end(), flags.begin(), flags.end());
      EXPECT_TRUE(gives(build("usual.c", program, command), "code", ""))
          << testing::PrintToString(command);
    }
  }
}

TEST_F(LinkedFile, WhateverIsReadFromAMutatedFileIsWhatTheLoaderGives) {
  const Image intact = link({"-Wl,--pack-dyn-relocs=relr,-z,notext,-s"});
  Image layout = intact;
  const std::uint64_t tables_end = layout.segment(PT_LOAD, PF_X).p_offset;
  const Elf64_Phdr dynamic = layout.segment(PT_DYNAMIC);
  constexpr int agrees = 0, differs = 10, does_not_load = 11;
  const auto compare = [&](const std::string& expected) {
    return Child([&] {
             constexpr rlimit second{1, 1};
             setrlimit(RLIMIT_CPU, &second);
             close(STDERR_FILENO);
             void* library = dlopen((folder.path() / "saved").c_str(), RTLD_NOW);
             const void* code = library == nullptr ? nullptr : dlsym(library, "find");
             return code == nullptr                                            ? does_not_load
                    : std::memcmp(code, expected.data(), expected.size()) == 0 ? agrees
                                                                               : differs;
           })
        .wait();
  };
  ASSERT_EQ(outcome(intact), "code: the code");
  ASSERT_EQ(compare("not this").exit_code, differs);

  std::mt19937_64 random;
  int compared = 0;
  for (int round = 0; round < 600; ++round) {
    Image image = intact;
    image.strip_sections();
    const std::uint64_t place =
        round % 4 == 0 ? dynamic.p_offset + random() % dynamic.p_filesz : random() % tables_end;
    if (round % 2 == 0) {
      image.at<std::uint8_t>(place) ^= static_cast<std::uint8_t>(1U << random() % 8);
    } else {
      image.at<std::uint64_t>(place / 8 * 8) = address(layout) + random() % 24 - 8;
    }
    if (const std::string text = outcome(image); text.starts_with("code: ")) {
      const Ending ending = compare(text.substr(6));
      EXPECT_FALSE(ending.signal == 0 && ending.exit_code == differs) << "at offset " << place;
      compared += ending.succeeded() ? 1 : 0;
    }
  }
  EXPECT_GT(compared, 100);
}

TEST_F(LinkedFile, ATruncatedFileIsBadInput) {
  const Image intact = link();
  for (std::size_t size = 0; size < intact.bytes.size(); size += 61) {
    EXPECT_TRUE(gives({intact.bytes.substr(0, size)}, "bad input", "")) << size;
  }
}

} // namespace
} // namespace sendcheck::proofs
