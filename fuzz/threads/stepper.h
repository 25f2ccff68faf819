// Stops a thread before a chosen instruction of the runtime's, by the processor's trap flag.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace sendcheck::fuzz {

#if defined(__x86_64__)
constexpr bool can_single_step = true;
#else
constexpr bool can_single_step = false;
#endif

/// A place on a step's path: the instruction at `offset`, on its `visit`th run, counted from 1.
struct Waypoint {
  std::uint32_t offset, visit;
};

/// The machine code of one library.
struct CodeRange {
  std::uintptr_t begin = 0, end = 0;
  static CodeRange around(const void* address);
};

/// A thread before one of its instructions.
struct Glimpse {
  enum class Kind : std::uint8_t {
    in_code,
    elsewhere,
    unseen, ///< In its place: the thread goes on unwatched, and may do anything.
    lock, ///< In its place: the thread takes or frees the lock whose address is the first register.
  };
  Kind kind;
  std::uint8_t code_size = 0;
  std::array<std::uint8_t, 15> code = {};
  std::array<std::uintptr_t, 17> registers = {}; ///< As a signal's context starts.
  std::uintptr_t thread_pointer = 0;
};

/// While it exists, its thread is watched wherever a Stepping scope says so.
class Stepper {
public:
  /// Runs in a signal handler before each instruction in `code`, with its offset there.
  /// Watching ends for good once it returns false.
  using Visit = std::function<bool(std::uint32_t offset)>;
  /// The same, for each instruction anywhere. It comes first.
  using Witness = std::function<bool(const Glimpse&)>;

  /// A trap takes microseconds. With `only`, a breakpoint spares those of all other instructions.
  /// It is set in the code itself, so one thread must run at a time, and one Stepper have it.
  Stepper(CodeRange code, std::optional<std::uint32_t> only, Visit visit, Witness witness = {});
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  ~Stepper();

  /// Asks of the kernel now what any Stepper for that code would.
  static void prepare(CodeRange code);

  /// Counts the watched instructions of all threads, in `code` or elsewhere.
  static std::uint64_t instructions();

private:
  friend class Stepping;
  friend struct TrapHandler;

  void visit(std::span<const std::uintptr_t, 17> registers);
  void end();

  CodeRange code_;
  bool has_breakpoint_;
  Visit visit_;
  Witness witness_;
  std::size_t traps_elsewhere_ = 0;
};

/// Turns watching on or off for a scope, which leaves out the executor's own work.
/// It does nothing in a thread without a Stepper.
class Stepping {
public:
  explicit Stepping(bool is_on);
  /// Off, for a scope that does no more than it says by note_lock().
  static constexpr struct AtLock {
  } at_lock{};
  explicit Stepping(AtLock /*at_lock*/);
  Stepping(const Stepping&) = delete;
  Stepping& operator=(const Stepping&) = delete;
  ~Stepping();

  /// No other thread can tell that a lock is taken again, or freed but for the last time.
  static void note_lock(const void* lock, bool is_outermost);

private:
  static void turn(bool is_on);
  static void tell(const Glimpse& glimpse);

  bool was_on_;
};

} // namespace sendcheck::fuzz
