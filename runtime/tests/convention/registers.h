// Calls a function with every register under control, and tells which ones changed on the way.
#pragma once

#include "layout.h"

#include <objc/objc.h>

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace sendcheck::convention {

using Word = std::uint64_t;
using Vector = std::array<Word, VECTOR_STRIDE / sizeof(Word)>;

// Sized for either architecture. Entries that this one lacks stay zero.
struct alignas(16) Snapshot {
  std::array<Vector, 8> vectors;
  std::array<Word, 9> integers; // In argument order, then rax (x86-64) or x8 (arm64).
  std::array<Word, 19> preserved;
  std::array<Word, STACK_WORDS> stack;
  Word stack_pointer; // At the call, before any return address is pushed.
};

extern "C" {
extern Snapshot convention_passed, convention_seen, convention_results, convention_returned;

// Calls `function` with convention_passed, and records what comes back in convention_returned.
void convention_call(IMP function);
// An IMP that records its arguments in convention_seen, and returns convention_results.
void convention_method();
// Overwrites the registers that a function is free to change, vector arguments at full width.
void convention_trash();
}

// The widths in bytes at which this CPU can pass a vector, narrowest first.
std::vector<std::size_t> vector_widths();

// Chooses new arguments and results, with vectors `width` bytes wide, and forgets the last call.
void randomize(std::mt19937_64& random, std::size_t width);

// These give one line for each register that is wrong, so nothing if all is well.

// Compares what the method saw with `expected`.
std::string wrong_arguments(const Snapshot& expected);
// Compares the result registers with `expected`.
std::string wrong_results(const Snapshot& expected);
// Compares the stack and the callee-saved registers after the call with those before it.
std::string wrong_caller_state();
// During a call: compares the callee-saved registers that unwinding to the caller would restore.
std::string wrong_unwound_state();

} // namespace sendcheck::convention
