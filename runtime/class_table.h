// Which classes exist, by address and by name. Everything here requires the runtime lock.
#pragma once

#include "class.h"

#include <cstddef>
#include <vector>

namespace sendcheck::runtime {

// Makes a compiled class and its metaclass known.
void add_unrealized_pair(Class cls);

// For a pair that has just got its state.
void add_realized_pair(Class cls);

// Makes objc_getClass find the class. If the name is taken, its first owner keeps it.
void publish_name(Class cls);

// Forgets a realized pair and its name.
void remove_pair(Class cls);

// The class of the pair that `cls` belongs to. Aborts if `cls` is unknown (rule 8).
Class checked_instance_side(Class cls);

// A copy of a realized class's record is not that class.
inline bool is_known_and_realized(Class cls) {
  return is_realized(cls) && state_of(cls).self == cls;
}

bool is_known(Class cls);
Class class_named(const char* name);

// Neither has metaclasses, or a particular order.
std::vector<Class> named_classes();
const std::vector<Class>& realized_classes();

void reset_class_table();

// Aborts a walk up the superclasses that is too long to be anything but a cycle (rule 9).
class CycleGuard {
public:
  void count_step() {
    if (++steps_ % steps_per_class == 0) {
      check();
    }
  }

private:
  static constexpr std::size_t steps_per_class = 16;

  void check() const;

  std::size_t steps_ = 0;
};

} // namespace sendcheck::runtime
