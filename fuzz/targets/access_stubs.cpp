// What a library built with -fsanitize-coverage=trace-loads,trace-stores imports. In a concurrent
// block, fuzz/threads/meeting_places.cpp takes their place.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the compiler's names.
extern "C" {

void __sanitizer_cov_load1() {}
void __sanitizer_cov_load2() {}
void __sanitizer_cov_load4() {}
void __sanitizer_cov_load8() {}
void __sanitizer_cov_load16() {}
void __sanitizer_cov_store1() {}
void __sanitizer_cov_store2() {}
void __sanitizer_cov_store4() {}
void __sanitizer_cov_store8() {}
void __sanitizer_cov_store16() {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
