// Stops a thread before a chosen instruction of the runtime's, by the processor's trap flag.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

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

/// While it exists, its thread is watched wherever a Stepping scope says so.
class Stepper {
public:
  /// Runs in a signal handler before each instruction in `code`, with its offset there.
  /// Watching ends for good once it returns false.
  using Visit = std::function<bool(std::uint32_t offset)>;

  /// A trap takes microseconds. With `only`, a breakpoint spares those of all other instructions.
  /// It is set in the code itself, so one thread must run at a time, and one Stepper have it.
  Stepper(CodeRange code, std::optional<std::uint32_t> only, Visit visit);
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

  void visit(std::uintptr_t address);
  void end();

  CodeRange code_;
  bool has_breakpoint_;
  Visit visit_;
  std::size_t traps_elsewhere_ = 0;
};

/// Turns watching on or off for a scope, which leaves out the executor's own work.
/// It does nothing in a thread without a Stepper.
class Stepping {
public:
  explicit Stepping(bool is_on);
  Stepping(const Stepping&) = delete;
  Stepping& operator=(const Stepping&) = delete;
  ~Stepping();

private:
  static void turn(bool is_on);

  bool was_on_;
};

} // namespace sendcheck::fuzz
