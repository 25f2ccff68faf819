// The cache probe's proof, on the runtime's own assembly and on copies with a fault planted.
#include "props/proofs/cache/probe.h"
#include "props/proofs/cache/runs.h"
#include "props/proofs/check/categories.h"
#include "props/proofs/report/prove.h"
#include "props/proofs/report/undecided.h"
#include "support/child.h"
#include "support/errors.h"
#include "support/files.h"

#include <algorithm>
#include <gtest/gtest.h>

namespace sendcheck::proofs {
namespace {

/// Stand-ins for what the assembly takes from the rest of the runtime.
constexpr const char* rest_of_runtime = R"(
        .text
        .irp name, sendcheck_lookup_for_send, sendcheck_forwarding_target
\name:  .zero 16
        .endr
        .bss
        .irp name, sendcheck_forward_handler, sendcheck_forward_stret_handler, sendcheck_vector_state_enabled, sendcheck_cpu_reports_state_in_use
\name:  .zero 8
        .endr
)";

struct Fault {
  const char* entry;
  EntryClaim broken;
  std::string before, after;
  bool shows_in_a_run = true;
};

class Planted : public testing::Test {
protected:
  /// Throws if `before` is no longer in the source.
  std::filesystem::path build(const std::string& architecture, const std::string& before,
                              const std::string& after) const {
    std::string source = read_file(SOURCE_DIR "/runtime/asm/" + architecture + ".S");
    source.replace(source.find(before), before.size(), after);
    write_file(folder.path() / "fault.S", source + rest_of_runtime);
    const std::filesystem::path library = folder.path() / "fault.so";
    const Command link{{CLANG, "--target=" + architecture + "-linux-gnu", "-shared", "-nostdlib",
                        "-Wl,-Bsymbolic-functions", "-I", std::string(SOURCE_DIR "/runtime/asm"),
                        folder.path() / "fault.S", "-o", library}};
    EXPECT_TRUE(Child(link).wait().succeeded());
    return library;
  }

  void expect_rejected(const std::string& architecture, const std::vector<Fault>& faults) {
    const Library intact = read_library(build(architecture, "", ""));
    const std::vector<Entry>& entries = convention_of(intact).entries;
    ASSERT_EQ(find_failing_run(intact, entries), std::nullopt);
    ASSERT_TRUE(prove_entry(intact, entries[0], solver).holds());
    for (const Fault& fault : faults) {
      SCOPED_TRACE(fault.before + " => " + fault.after);
      const Library library = read_library(build(architecture, fault.before, fault.after));
      const auto entry = std::ranges::find(entries, std::string_view(fault.entry), &Entry::name);
      ASSERT_NE(entry, entries.end());
      EXPECT_NE(
          prove_entry(library, *entry, solver).obstacles[static_cast<std::size_t>(fault.broken)],
          "");
      EXPECT_EQ(find_failing_run(library, {entry, 1}).has_value(), fault.shows_in_a_run);
    }
  }

  TemporaryFolder folder;
  Solver solver;
};

TEST_F(Planted, FaultsInX86AssemblyAreRejected) {
  expect_rejected(
      "x86_64",
      {{"objc_msgSend", EntryClaim::order, "and     CLASS_CACHE_MASK(%r10), %r11", ""},
       {"objc_msgSend", EntryClaim::order, "add     $BUCKET_SIZE", "add $2 * BUCKET_SIZE"},
       {"objc_msgSend", EntryClaim::order, "cmpq    $0, BUCKET_SELECTOR(%r11)", "test %r11, %r11"},
       {"objc_msgSend", EntryClaim::hit, "cmpq    $0, BUCKET_SELECTOR", "cmpl $0, BUCKET_SELECTOR"},
       {"objc_msgSend", EntryClaim::reads, "mov     BUCKET_SLOT(%r11)",
        "mov BUCKET_SLOT + BUCKET_SIZE(%r11)"},
       {"objc_msgSend", EntryClaim::registers, "jmp     *(%r11)", "mov (%r11), %rax; jmp *%rax"},
       {"objc_msgSend", EntryClaim::miss, "jmp     *(%r11)", "mov (%r11), %r10; jmp *%r10"},
       {"objc_msgSend", EntryClaim::nil, "xor     %edx, %edx", ""},
       {"objc_msgLookup_fp2ret", EntryClaim::nil, "jmp     .Lreturn_zero_fpret",
        "jmp .Lreturn_zero"},
       {"objc_msgSendSuper2", EntryClaim::reads, "mov     CLASS_SUPERCLASS(%r10), %r10", ""},
       {"objc_msgSend_stret", EntryClaim::hit, "je      .Lforward_stret", ""},
       {"objc_msgLookup", EntryClaim::miss, "%rax\n        je      \\miss", "%rax"},
       // This tells only the flushed slot from a method, and not one that was vacated.
       {"objc_msgLookup", EntryClaim::miss, "cmp     sendcheck_flushed_slot(%rip), %rax",
        "lea sendcheck_flushed_slot(%rip), %rdx; cmp %rdx, %r11"},
       {"objc_msgSend", EntryClaim::reads, "jbe     \\unusual", "jz \\unusual"},
       {"objc_msgSend_stret", EntryClaim::reads, "add     $TAG_BASIC_SLOTS, %r11", ""},
       {"objc_msgLookup", EntryClaim::reads, "$TAG_EXTENDED_SLOTS - 1", "$127"},
       // These need a table of over 4 GiB, a processor with AVX, and a slow path that uses its
       // stack.
       {"objc_msgSend", EntryClaim::order, "and     CLASS_CACHE_MASK(%r10), %r11",
        "and CLASS_CACHE_MASK(%r10), %r11d", false},
       {"objc_msgSend", EntryClaim::nil, "vzeroupper", "", false},
       {"objc_msgLookup_stret", EntryClaim::registers, "call    \\lookup",
        "sub $8, %rsp; call \\lookup; add $8, %rsp", false}});
}

TEST_F(Planted, FaultsInAArch64AssemblyAreRejected) {
  expect_rejected(
      "aarch64",
      {{"objc_msgSend", EntryClaim::reads, "and     x12, x12, x11", ""},
       {"objc_msgSend", EntryClaim::order, "x12, x12, #BUCKET_SIZE", "x12, x12, #2 * BUCKET_SIZE"},
       {"objc_msgSend", EntryClaim::order, "mov     x12, x1", "mov x12, #0"},
       {"objc_msgSend", EntryClaim::order, "cbz     x9, \\miss", ""},
       {"objc_msgSend", EntryClaim::hit, "cbnz    x14", "cbnz w14"},
       {"objc_msgSend", EntryClaim::hit, "ldar    x17, [x17]", ""},
       {"objc_msgSend", EntryClaim::registers, "br      x17", "mov x8, x17; br x8"},
       {"objc_msgSend", EntryClaim::nil, "n, 0, 1, 2, 3", "n, 0, 1, 2"},
       {"objc_msgSendSuper", EntryClaim::registers, "ldr     x0, [x0, #SUPER_RECEIVER]", ""},
       {"objc_msgLookup", EntryClaim::miss, "mov     x0, x15", ""},
       {"objc_msgLookup", EntryClaim::registers, "LOAD_IMP \\miss", "LOAD_IMP \\miss; mov x19, x0"},
       {"objc_msgSend", EntryClaim::reads, "b.le    \\unusual", "b.eq \\unusual"},
       {"objc_msgSend", EntryClaim::reads, "x9, lsl #3]", "x9]"},
       {"objc_msgLookup", EntryClaim::reads, "#AARCH64_TAG_EXTENDED_SHIFT", "#54"},
       // This needs a table of over 4 GiB.
       {"objc_msgSend", EntryClaim::order, "add     x12, x12", "add w12, w12", false}});
}

class PlantedInImage : public Planted {
protected:
  void start(const std::string& architecture) {
    target = "--target=" + architecture + "-linux-gnu";
    file = build(architecture, "", "");
  }

  bool is_proved(const std::string& before, const std::string& after) {
    std::string source = read_file(SOURCE_DIR "/runtime/image/near_send.h");
    write_file(folder.path() / "image.c",
               source.replace(source.find(before), before.size(), after));
    const Command compile{{CLANG, target, "-c", "-I", std::string(SOURCE_DIR "/runtime/image"),
                           folder.path() / "image.c", "-o",
                           folder.path() / "sendcheck-objc-image.o"}};
    EXPECT_TRUE(Child(compile).wait().succeeded());
    try {
      const Library changed = read_runtime(file);
      return prove_entry(changed, entries_of(changed).back(), solver, Obstacles::first).holds();
    } catch (const Undecided&) {
      return false;
    }
  }

  std::string target;
  std::filesystem::path file;
};

TEST_F(PlantedInImage, FaultsOnAArch64AreRejected) {
  start("aarch64");
  ASSERT_TRUE(is_proved("", ""));
  EXPECT_FALSE(is_proved("b.le 1f", "b.eq 1f"));
  EXPECT_FALSE(is_proved("cbnz x14", "cbnz w14"));
  EXPECT_FALSE(is_proved("br x17", "mov x8, x17; br x8"));
  EXPECT_FALSE(is_proved("b sendcheck_send_layout_1", "b objc_msgSendSuper"));
  EXPECT_FALSE(is_proved("b sendcheck_send_layout_1", "b sendcheck_send_layout_1 + 4"));
}

TEST_F(PlantedInImage, FaultsOnX86AreRejected) {
  start("x86_64");
  ASSERT_TRUE(is_proved("", ""));
  const Library library = read_runtime(file);
  EXPECT_FALSE(is_proved("jbe 1f", "jz 1f"));
  EXPECT_FALSE(is_proved("jne 1f", "ja 1f"));
  EXPECT_FALSE(is_proved("and %rsi, %r11", "or %rsi, %r11"));
  EXPECT_FALSE(is_proved("*sendcheck_send_layout_1", "*objc_msgSendSuper"));

  // The linked jump is judged by its bytes, like any other.
  Library damaged = library;
  damaged.code_at(damaged.imports.begin()->first + 2) ^= 8;
  EXPECT_FALSE(prove_entry(damaged, entries_of(damaged).back(), solver).holds());

  // A jump that no linker fills in, to where the library happens to lie during the proof.
  const auto distance = static_cast<std::int64_t>(library.address_of("objc_msgSend") -
                                                  library.imports.begin()->first);
  const char* import = "jmp *sendcheck_send_layout_1@GOTPCREL(%rip)";
  EXPECT_FALSE(is_proved(import, ".byte 0xe9; .long " + std::to_string(distance - 5)));
  EXPECT_FALSE(
      is_proved(import, "lea " + std::to_string(distance - 7) + "(%rip), %r11; jmp *%r11"));
  EXPECT_FALSE(is_proved("@GOTPCREL", "@GOTPCREL + 8"));
  EXPECT_FALSE(is_proved("*sendcheck_send_layout_1", "*sendcheck_cache_find"));
}

TEST_F(Planted, TheVerdictSaysWhatIsWrong) {
  const auto expect = [&](Verdict verdict, const char* words, const char* before,
                          const char* after) {
    const Report report = prove_cache_probe(build("aarch64", before, after));
    EXPECT_EQ(report.verdict, verdict) << render(report);
    EXPECT_NE(report.summary.find(words), std::string::npos) << render(report);
  };
  expect(Verdict::refuted, "objc_msgSend changes x8", "br      x17", "mov x8, x17; br x8");
  expect(Verdict::undecided, "unsupported instruction", "ldar    x17", "ldxr x17");
  expect(Verdict::undecided, "objc_msgSend_fast", "FUNCTION method_invoke",
         "objc_msgSend_fast: FUNCTION method_invoke");
  expect(Verdict::undecided, "objc_msgSend_chosen", "FUNCTION method_invoke",
         ".type objc_msgSend_chosen, @gnu_indirect_function\n"
         "objc_msgSend_chosen: FUNCTION method_invoke");
}

TEST_F(Planted, ARunThatTheEmulatorCannotJudgeRefutesNothing) {
  const auto expect_undecided = [&](const char* words, const char* before, const char* after) {
    const Report report = prove_cache_probe(build("x86_64", before, after));
    EXPECT_EQ(report.verdict, Verdict::undecided) << render(report);
    EXPECT_NE(report.summary.find(words), std::string::npos) << render(report);
  };
  expect_undecided("unsupported instruction", "xorps   %xmm1, %xmm1", "vpxord %zmm1, %zmm1, %zmm1");
  expect_undecided("known only at run time", "jmp     sendcheck_lookup_for_send",
                   "jmp *sendcheck_forward_handler(%rip)");
}

TEST_F(Planted, TheAssumptionsAreThoseOfTheArchitecture) {
  const std::string x86 = render(prove_cache_probe(build("x86_64", "", "")));
  const std::string arm = render(prove_cache_probe(build("aarch64", "", "")));
  for (const char* words : {"has AVX", "x87 stack", "endbr64"}) {
    EXPECT_NE(x86.find(words), std::string::npos) << words;
    EXPECT_EQ(arm.find(words), std::string::npos) << words;
  }
  EXPECT_NE(arm.find("NOT PROVED: there is no"), std::string::npos);
  for (const char* words : {"multiple of 8", "multiple of 16", "bti"}) {
    EXPECT_NE(arm.find(words), std::string::npos) << words;
    EXPECT_EQ(x86.find(words), std::string::npos) << words;
  }
}

TEST_F(Planted, FaultsInTheSearchOfSmallListsAreRefuted) {
  SearchTarget search = shipped_searches(RUNTIME_LIBRARY).at(2);
  search.binary = folder.path() / "search.o";
  const auto verdict = [&](const char* target, const std::string& before, const char* after) {
    std::string source = read_file(SOURCE_DIR "/runtime/method_search.cpp");
    write_file(folder.path() / "search.cpp",
               source.replace(source.rfind(before), before.size(), after));
    const Command compile{{CLANG, target, "-O2", "-c", "-I",
                           std::string(SOURCE_DIR "/runtime/include"), folder.path() / "search.cpp",
                           "-o", search.binary}};
    EXPECT_TRUE(Child(compile).wait().succeeded());
    return prove_search(search).verdict;
  };
  for (const char* target : {"--target=x86_64-linux-gnu", "--target=aarch64-linux-gnu"}) {
    EXPECT_EQ(verdict(target, "", ""), Verdict::proved);
    EXPECT_EQ(verdict(target, "name_of(probe) < key", "name_of(probe) <= key"), Verdict::refuted);
    EXPECT_EQ(verdict(target, "base != first + count && ", ""), Verdict::refuted);
    EXPECT_EQ(verdict(target, "method->name", "uint32_t(method->name)"), Verdict::refuted);
  }
}

TEST(CacheProbe, ADamagedLibraryIsRefused) {
  const TemporaryFolder folder;
  const std::string image = read_file(RUNTIME_LIBRARY);
  write_file(folder.path() / "half.so", image.substr(0, image.size() / 2));
  EXPECT_THROW(prove_cache_probe(folder.path() / "half.so"), InputError);
  EXPECT_THROW(prove_cache_probe(SAMPLES "/x86_64-gcc-O2.o"), InputError);
  EXPECT_EQ(prove_cache_probe(SAMPLES "/aarch64.so").verdict, Verdict::undecided);
}

TEST(Categories, TheStepNeedsEveryPremise) {
  const std::vector<Premise> all = category_premises();
  EXPECT_TRUE(std::ranges::all_of(prove_category_step(all, nullptr), &Obligation::proved));
  for (std::size_t dropped = 0; dropped < all.size(); ++dropped) {
    std::vector<Premise> rest = all;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(dropped));
    EXPECT_FALSE(prove_category_step(rest, nullptr)[0].proved) << all[dropped].assumption.claim;
  }
}

} // namespace
} // namespace sendcheck::proofs
