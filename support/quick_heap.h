#pragma once

#include <utility>

namespace sendcheck {

/// While one exists, its thread runs only the checker's own code, whose objects need no sanitizer's
/// care. A program may then take them from a quicker heap, which no leak check reads. So an object
/// that is made meanwhile must not later be given memory to own.
class QuickHeap {
public:
  QuickHeap() : was_wanted_(std::exchange(is_wanted, true)) {}
  QuickHeap(const QuickHeap&) = delete;
  QuickHeap& operator=(const QuickHeap&) = delete;
  ~QuickHeap() { is_wanted = was_wanted_; }

  static inline thread_local bool is_wanted = false;

private:
  bool was_wanted_;
};

} // namespace sendcheck
