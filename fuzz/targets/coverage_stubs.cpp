// What a library built with -fsanitize=fuzzer-no-link imports, for a program that has no libFuzzer
// and must load it all the same. The callbacks ignore their arguments, so they declare none.
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the compiler's names.
extern "C" {

thread_local std::uintptr_t __sancov_lowest_stack;

void __sanitizer_cov_8bit_counters_init() {}
void __sanitizer_cov_pcs_init() {}
void __sanitizer_cov_trace_pc_indir() {}
void __sanitizer_cov_trace_switch() {}
void __sanitizer_cov_trace_cmp1() {}
void __sanitizer_cov_trace_cmp2() {}
void __sanitizer_cov_trace_cmp4() {}
void __sanitizer_cov_trace_cmp8() {}
void __sanitizer_cov_trace_const_cmp1() {}
void __sanitizer_cov_trace_const_cmp2() {}
void __sanitizer_cov_trace_const_cmp4() {}
void __sanitizer_cov_trace_const_cmp8() {}
void __sanitizer_cov_trace_div4() {}
void __sanitizer_cov_trace_div8() {}
void __sanitizer_cov_trace_gep() {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
