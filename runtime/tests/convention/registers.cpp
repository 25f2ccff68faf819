#include "registers.h"

#define NEAR_SEND "near_send"
#include "runtime/image/near_send.h"

#include <unwind.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <sstream>

namespace sendcheck::convention {

static_assert(offsetof(Snapshot, vectors) == SNAPSHOT_VECTORS);
static_assert(offsetof(Snapshot, integers) == SNAPSHOT_INTEGERS);
static_assert(offsetof(Snapshot, preserved) == SNAPSHOT_PRESERVED);
static_assert(offsetof(Snapshot, stack) == SNAPSHOT_STACK);
static_assert(offsetof(Snapshot, stack_pointer) == SNAPSHOT_STACK_POINTER);

extern "C" {
Snapshot convention_passed, convention_seen, convention_results, convention_returned;
Snapshot convention_garbage;
std::size_t convention_cpu_width, convention_width_in_use;
extern const char convention_return_address[];
}

namespace {

struct Preserved {
  const char* name;
  int dwarf_number;
};

#ifdef __x86_64__
constexpr std::array integer_names{"rdi", "rsi", "rdx", "rcx", "r8", "r9", "rax"};
constexpr Preserved preserved[] = {{"rbx", 3},  {"rbp", 6},  {"r12", 12},
                                   {"r13", 13}, {"r14", 14}, {"r15", 15}};
constexpr std::size_t integer_results[] = {6, 2};
constexpr std::size_t vector_results = 2;
#else
constexpr std::array integer_names{"x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8"};
constexpr Preserved preserved[] = {{"x19", 19}, {"x20", 20}, {"x21", 21}, {"x22", 22}, {"x23", 23},
                                   {"x24", 24}, {"x25", 25}, {"x26", 26}, {"x27", 27}, {"x28", 28},
                                   {"x29", 29}, {"d8", 72},  {"d9", 73},  {"d10", 74}, {"d11", 75},
                                   {"d12", 76}, {"d13", 77}, {"d14", 78}, {"d15", 79}};
constexpr std::size_t integer_results[] = {0, 1};
constexpr std::size_t vector_results = 4;
#endif

Snapshot random_snapshot(std::mt19937_64& random, std::size_t width) {
  Snapshot snapshot{};
  const auto fill = [&](auto& words, std::size_t count) {
    std::generate_n(words.begin(), count, std::ref(random));
  };
  fill(snapshot.integers, integer_names.size());
  fill(snapshot.preserved, std::size(preserved));
  fill(snapshot.stack, snapshot.stack.size());
  for (Vector& vector : snapshot.vectors) {
    fill(vector, width / sizeof(Word));
  }
  return snapshot;
}

// The miss path saves less when upper halves are zero, so leave at most one word set in them.
void thin_upper_halves(Snapshot& snapshot, std::mt19937_64& random, std::size_t width) {
  Word& kept = snapshot.vectors[random() % 8][random() % (width / sizeof(Word))];
  const Word value = kept;
  for (Vector& vector : snapshot.vectors) {
    std::fill(vector.begin() + 2, vector.end(), 0);
  }
  kept = value;
}

class Differences {
public:
  explicit Differences(const char* observer) : observer_(observer) {}

  void word(const std::string& name, Word expected, Word actual) {
    if (expected != actual) {
      text_ << observer_ << ' ' << name << " = 0x" << std::hex << actual << ", not 0x" << expected
            << '\n';
    }
  }

  void words(const std::string& name, std::span<const Word> expected,
             std::span<const Word> actual) {
    for (std::size_t index = 0; index < expected.size(); ++index) {
      if (expected[index] != actual[index]) {
        word(name + " word " + std::to_string(index), expected[index], actual[index]);
      }
    }
  }

  void vectors(std::size_t count, const Snapshot& expected, const Snapshot& actual) {
    for (std::size_t index = 0; index < count; ++index) {
      words("vector " + std::to_string(index), expected.vectors[index], actual.vectors[index]);
    }
  }

  void caller_state(const Snapshot& expected, const Snapshot& actual) {
    for (std::size_t index = 0; index < std::size(preserved); ++index) {
      word(preserved[index].name, expected.preserved[index], actual.preserved[index]);
    }
    words("stack", expected.stack, actual.stack);
    word("the stack pointer", convention_passed.stack_pointer, actual.stack_pointer);
  }

  std::string text() const { return text_.str(); }

private:
  const char* observer_;
  std::ostringstream text_;
};

_Unwind_Reason_Code compare_at_caller(_Unwind_Context* frame, void* report) {
  if (_Unwind_GetIP(frame) != reinterpret_cast<Word>(convention_return_address)) {
    return _URC_NO_REASON;
  }
  Snapshot unwound = convention_passed;
  for (std::size_t index = 0; index < std::size(preserved); ++index) {
    unwound.preserved[index] = _Unwind_GetGR(frame, preserved[index].dwarf_number);
  }
  unwound.stack_pointer = _Unwind_GetCFA(frame);
  Differences differences("unwinding gave");
  differences.caller_state(convention_passed, unwound);
  *static_cast<std::string*>(report) = differences.text();
  return _URC_END_OF_STACK;
}

} // namespace

std::vector<std::size_t> vector_widths() {
  std::vector<std::size_t> widths{16};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx")) {
    widths.push_back(32);
  }
  if (__builtin_cpu_supports("avx512f")) {
    widths.push_back(64);
  }
#endif
  return widths;
}

void randomize(std::mt19937_64& random, std::size_t width) {
  convention_cpu_width = vector_widths().back();
  convention_width_in_use = width;
  convention_passed = random_snapshot(random, width);
  if (random() % 2 == 0) {
    thin_upper_halves(convention_passed, random, width);
  }
  convention_results = random_snapshot(random, width);
  convention_garbage = random_snapshot(random, convention_cpu_width);
  convention_seen = convention_returned = {};
}

std::string wrong_arguments(const Snapshot& expected) {
  Differences differences("the method saw");
  for (std::size_t index = 0; index < integer_names.size(); ++index) {
    differences.word(integer_names[index], expected.integers[index],
                     convention_seen.integers[index]);
  }
  differences.vectors(expected.vectors.size(), expected, convention_seen);
  differences.caller_state(expected, convention_seen);
  return differences.text();
}

std::string wrong_results(const Snapshot& expected) {
  Differences differences("the caller got");
  for (const std::size_t index : integer_results) {
    differences.word(integer_names[index], expected.integers[index],
                     convention_returned.integers[index]);
  }
  differences.vectors(vector_results, expected, convention_returned);
  return differences.text();
}

std::string wrong_caller_state() {
  Differences differences("the caller was left with");
  differences.caller_state(convention_passed, convention_returned);
  return differences.text();
}

std::string wrong_unwound_state() {
  std::string report = "unwinding never reached the caller\n";
  _Unwind_Backtrace(compare_at_caller, &report);
  return report;
}

} // namespace sendcheck::convention
