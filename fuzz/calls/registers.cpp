#include "fuzz/calls/registers.h"

namespace sendcheck::fuzz {

extern "C" {
void (*sendcheck_on_entry)(Registers&, std::uint32_t) = nullptr;
std::uint64_t sendcheck_vector_bytes = 16;
}

std::size_t widest_vector() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx512f") ? 64 : __builtin_cpu_supports("avx") ? 32 : 16;
#else
  return 16;
#endif
}

} // namespace sendcheck::fuzz
