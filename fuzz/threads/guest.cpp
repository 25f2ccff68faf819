#include "fuzz/threads/guest.h"

#include <algorithm>
#include <span>
#include <unistd.h>

namespace sendcheck::fuzz {

void Guest::note_taken(Lock lock) {
  if (held_count_ < held_.size()) {
    held_[held_count_++] = lock;
  }
}

void Guest::note_released(const void* address) {
  const auto held = std::span(held_).first(held_count_);
  if (const auto found = std::ranges::find(held, address, &Lock::address); found != held.end()) {
    *found = held[--held_count_];
  }
  last_released = holds(address) ? this : address; // A recursive lock may not be free yet.
}

bool Guest::holds(const void* address) const {
  return std::ranges::count(std::span(held_).first(held_count_), address, &Lock::address) != 0;
}

// A mutex may have been let go in a way that no one reported.
bool Guest::holds_any() const {
  return std::ranges::any_of(std::span(held_).first(held_count_), [](const Lock& lock) {
    return !lock.is_mutex || lock.owner() == gettid();
  });
}

void meet_here(scenario::Meeting kind) {
  if (Guest::current != nullptr) {
    Guest::current->meet(kind, __builtin_return_address(0));
  }
}

} // namespace sendcheck::fuzz
