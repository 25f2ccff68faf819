// Which classes exist, by address and by name. Everything here requires the runtime lock.
#pragma once

#include <objc/objc.h>

#include <cstddef>
#include <vector>

namespace sendcheck::runtime {

// Makes a class and its metaclass known.
void add_pair(Class cls);

// Makes objc_getClass find the class. If the name is taken, its first owner keeps it.
void publish_name(Class cls);

// Forgets a pair and its name.
void remove_pair(Class cls);

// The class of the pair that `cls` belongs to. Aborts if `cls` is unknown (rule 8).
Class checked_instance_side(Class cls);

bool is_known(Class cls);
Class class_named(const char* name);

// The classes that have a name, in no particular order.
std::vector<Class> named_classes();

// Every class and metaclass, in no particular order.
std::vector<Class> known_classes();

void reset_class_table();

// Aborts a walk up the superclasses that is too long to be anything but a cycle (rule 9).
class CycleGuard {
public:
  CycleGuard();
  void count_step();

private:
  std::size_t steps_left_;
};

} // namespace sendcheck::runtime
