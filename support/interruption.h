#pragma once

#include <csignal>

namespace sendcheck {

/// Turns Ctrl-C and SIGTERM into a flag, so that a run still ends with its report.
class Interruption {
public:
  Interruption() : on_interrupt_(std::signal(SIGINT, note)), on_term_(std::signal(SIGTERM, note)) {}
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() {
    std::signal(SIGINT, on_interrupt_);
    std::signal(SIGTERM, on_term_);
  }
  static bool happened() { return noted != 0; }

private:
  static void note(int /*signal*/) { noted = 1; }
  static inline volatile std::sig_atomic_t noted = 0;
  void (*on_interrupt_)(int);
  void (*on_term_)(int);
};

} // namespace sendcheck
