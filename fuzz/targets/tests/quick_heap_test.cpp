#include "support/quick_heap.h"

#include <gtest/gtest.h>

#include <sanitizer/asan_interface.h>

namespace sendcheck {
namespace {

bool is_guarded(std::size_t size) {
  auto* const volatile object = static_cast<char*>(operator new(size));
  const bool has_redzone = __asan_address_is_poisoned(object + size) != 0;
  operator delete(object);
  return has_redzone && __asan_address_is_poisoned(object) != 0;
}

TEST(QuickHeap, OnlyTheCheckersOwnObjectsEscapeTheSanitizer) {
  EXPECT_TRUE(is_guarded(24));
  {
    const QuickHeap quick_heap;
    EXPECT_FALSE(is_guarded(24));
    EXPECT_TRUE(is_guarded(std::size_t{8} << 20));
  }
  EXPECT_TRUE(is_guarded(24));
}

} // namespace
} // namespace sendcheck
