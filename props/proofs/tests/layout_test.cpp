// The cache probe's verdict on the runtime, linked in other ways. ci/link-layouts has many more.
#include "props/proofs/report/prove.h"
#include "props/proofs/tests/elf/workshop.h"

#include <sstream>

namespace sendcheck::proofs {
namespace {

class Relinked : public Workshop {
protected:
  [[nodiscard]] std::filesystem::path link(const char* linker, const std::string& flags) const {
    Words command = {CLANG, "-shared", std::string("-fuse-ld=") + linker, "-Wl," + flags};
    std::istringstream objects(read_file(RUNTIME_OBJECTS));
    for (std::string object; std::getline(objects, object);) {
      command.push_back(object);
    }
    return run(std::move(command));
  }
};

TEST_F(Relinked, TheSolverIsAskedTheSameInEveryLayout) {
  const Report first =
      prove_cache_probe(link("bfd", "-Bsymbolic-functions,-Ttext-segment=0x1000"), true);
  ASSERT_EQ(first.verdict, Verdict::proved) << render(first);
  ASSERT_FALSE(first.queries.empty());
  for (const auto& [linker, flags] :
       {std::pair{"bfd", "-Bsymbolic-functions,-z,pack-relative-relocs"},
        {"lld", "-Bsymbolic-functions,-z,pack-relative-relocs,--image-base=0x123456780000"}}) {
    const Report report = prove_cache_probe(link(linker, flags), true);
    EXPECT_EQ(report.verdict, Verdict::proved) << render(report);
    EXPECT_TRUE(report.queries == first.queries) << flags;
  }
}

TEST_F(Relinked, WhatOnlyTheLoaderKnowsRefutesNothing) {
  // Without -Bsymbolic-functions, the forward slot is filled by name. It is then taken to be the
  // library's own function, as every call is.
  EXPECT_EQ(prove_cache_probe(link("lld", "-O1")).verdict, Verdict::proved);
  Image foreign{read_file(RUNTIME_LIBRARY)};
  foreign.symbol(".dynsym", "_objc_msgForward").st_shndx = SHN_UNDEF;
  const Report unbound = prove_cache_probe(saved(foreign));
  EXPECT_EQ(unbound.verdict, Verdict::undecided) << render(unbound);
  EXPECT_NE(unbound.summary.find("sendcheck_forward_slot"), std::string::npos) << render(unbound);

  Image image{read_file(RUNTIME_LIBRARY)};
  image.symbol(".symtab", "sendcheck_lookup_for_send").st_name = 0;
  const Report nameless = prove_cache_probe(saved(image));
  EXPECT_EQ(nameless.verdict, Verdict::undecided) << render(nameless);
  EXPECT_NE(nameless.summary.find("no symbol sendcheck_lookup_for_send"), std::string::npos);
}

} // namespace
} // namespace sendcheck::proofs
