// Tells the miss path how wide this CPU's vector argument registers can be.

#include "offsets.h"

#include <cpuid.h>

#include <cstdint>

extern "C" {
std::uint32_t sendcheck_vector_state_enabled = 0;
bool sendcheck_cpu_reports_state_in_use = false;
}

namespace {

constexpr unsigned xsave_leaf = 0xd;
constexpr unsigned xgetbv_reads_xinuse = 1U << 2;

__attribute__((constructor(101))) void detect_vector_registers() {
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  if (__get_cpuid(1, &eax, &ebx, &ecx, &edx) == 0 || (ecx & bit_OSXSAVE) == 0) {
    return;
  }
  __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
  sendcheck_vector_state_enabled = eax & (VECTOR_STATE_YMM | VECTOR_STATE_ZMM);
  sendcheck_cpu_reports_state_in_use =
      __get_cpuid_count(xsave_leaf, 1, &eax, &ebx, &ecx, &edx) != 0 &&
      (eax & xgetbv_reads_xinuse) != 0;
}

} // namespace
