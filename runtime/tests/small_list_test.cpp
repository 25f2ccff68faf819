// Lists of relative entries, which clang does not emit for ELF.

#include "fixture.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <random>

namespace {

constexpr std::size_t most = 40;

// In the test's own file, so that every offset fits. The list is on a page of its own.
struct alignas(65536) Pages {
  alignas(65536) const void* references[most];
  alignas(65536) sendcheck_method_list list;
  std::int32_t words[4 * most];
} pages;

template <std::size_t... Indices>
std::array<IMP, most> numbered_imps(std::index_sequence<Indices...> /*all*/) {
  return {imp(returns<Indices>)...};
}

const std::array<IMP, most> imps = numbered_imps(std::make_index_sequence<most>());

class SmallList : public Runtime {
protected:
  ~SmallList() override { protect(PROT_READ | PROT_WRITE); }

  static void protect(int protection) { mprotect(&pages.list, 65536, protection); }

  // Entry `i` has `names[i]`, and returns `i`.
  static sendcheck_method_list* write(const std::vector<const void*>& names, std::uint32_t stride) {
    protect(PROT_READ | PROT_WRITE);
    pages.list = {stride | SENDCHECK_LIST_SMALL, static_cast<std::uint32_t>(names.size())};
    for (std::size_t index = 0; index < names.size(); ++index) {
      pages.references[index] = names[index];
      std::int32_t* field = &pages.words[index * stride / 4];
      for (const void* target :
           {static_cast<const void*>(&pages.references[index]), static_cast<const void*>("q@:"),
            reinterpret_cast<const void*>(imps.at(index))}) {
        *field = static_cast<std::int32_t>(static_cast<const char*>(target) -
                                           reinterpret_cast<char*>(field));
        ++field;
      }
    }
    protect(PROT_READ);
    return &pages.list;
  }
};

TEST_F(SmallList, TheEarliestEntryWinsInAnyOrder) {
  constexpr std::array texts = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    sendcheck_reset();
    std::ranges::for_each(texts, sel);
    std::vector<std::size_t> chosen(random() % most);
    std::ranges::generate(chosen, [&] { return random() % texts.size(); });
    if (round % 2 == 0) {
      std::ranges::sort(chosen);
    }
    std::vector<const void*> names;
    for (const std::size_t each : chosen) {
      names.push_back(random() % 2 == 0 ? static_cast<const void*>(texts[each]) : sel(texts[each]));
    }
    objc_object object{load(compile_root(write(names, round % 5 == 0 ? 16 : 12)))};
    objc_setForwardHandler(reinterpret_cast<void*>(returns<-1>), nullptr);
    for (std::size_t name = 0; name < texts.size(); ++name) {
      const auto first = std::ranges::find(chosen, name);
      ASSERT_EQ(send(&object, sel(texts[name])),
                first == chosen.end() ? -1 : first - chosen.begin());
    }
  }
}

TEST_F(SmallList, ASwizzleLeavesTheListAsItIs) {
  objc_object object{load(compile_root(write({"n", "m"}, 12)))};
  ASSERT_EQ(send(&object, sel("m")), 1);
  unsigned count = 0;
  Method* methods = class_copyMethodList(object.isa, &count);
  ASSERT_EQ(count, 2U);
  EXPECT_EQ(methods[1], class_getInstanceMethod(object.isa, sel("m")));
  EXPECT_STREQ(method_getTypeEncoding(methods[1]), "q@:");
  method_exchangeImplementations(methods[0], methods[1]);
  EXPECT_EQ(send(&object, sel("m")), 0);
  EXPECT_EQ(class_replaceMethod(object.isa, sel("n"), imps[7], ""), imps[1]);
  EXPECT_EQ(send(&object, sel("n")), 7);
  std::free(static_cast<void*>(methods));
}

TEST_F(SmallList, ACategoryMayHaveOne) {
  objc_object object{allocate("Root")};
  class_addMethod(object.isa, sel("m"), imps[9], "");
  ASSERT_EQ(send(&object, sel("m")), 9);
  sendcheck_category category{"Small", object.isa, write({"n", "m"}, 12), {}, {}, {}};
  void* table = &category;
  sendcheck_image image{};
  image.size = sizeof image;
  image.categories = {&table, &table + 1};
  sendcheck_load_image(&image);
  EXPECT_EQ(send(&object, sel("m")), 1);
}

TEST_F(SmallList, AnEntrySizeThatCannotBeAborts) {
  EXPECT_DEATH(load(compile_root(write({}, 8))), "unsupported entry size");
}

} // namespace
