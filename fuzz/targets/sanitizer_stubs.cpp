// What libFuzzer asks of a sanitizer, in a program that links none so that it can host any.
// Scenarios run in forks, whose death is a result and must not make libFuzzer write an artifact.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the sanitizers' names.
extern "C" {

int __sanitizer_acquire_crash_state() {
  return 1;
}
void __sanitizer_print_stack_trace() {}
void __sanitizer_set_death_callback(void (* /*callback*/)()) {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
