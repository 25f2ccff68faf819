// The runtime's method search against a linear scan.
#include <fuzzer/FuzzedDataProvider.h>
#include <objc/sendcheck.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  FuzzedDataProvider input(data, size);
  std::vector<std::uintptr_t> keys;
  while (input.remaining_bytes() > 0) {
    // A byte at any height gives neighbours as well as keys on both sides of the sign bit.
    const auto key = std::uintptr_t{input.ConsumeIntegral<std::uint8_t>()}
                     << input.ConsumeIntegralInRange(0, 56);
    keys.insert(keys.end(), input.ConsumeIntegralInRange<std::size_t>(1, 20), key);
  }
  std::sort(keys.begin(), keys.end());

  // Exactly sized, so that AddressSanitizer sees a read past either end.
  std::vector<sendcheck_method> methods(keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    methods[index].name = reinterpret_cast<const void*>(keys[index]);
  }
  std::vector<std::uintptr_t> wanted = keys;
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  wanted.push_back(0);

  for (const std::uintptr_t near : wanted) {
    for (const std::uintptr_t key : {near - 1, near, near + 1}) {
      const auto first = std::find(keys.begin(), keys.end(), key);
      const sendcheck_method* expected =
          first == keys.end() ? nullptr : methods.data() + (first - keys.begin());
      const auto count = static_cast<std::uint32_t>(keys.size());
      if (sendcheck_find_method(key, methods.data(), count) != expected ||
          sendcheck_find_method_branchless(key, methods.data(), count) != expected) {
        std::printf("The search differs from a linear scan for key %zu in:", key);
        for (const std::uintptr_t entry : keys) {
          std::printf(" %zu", entry);
        }
        std::printf("\n");
        std::fflush(stdout);
        std::abort();
      }
    }
  }
  return 0;
}
