#include "class_table.h"

#include "class.h"

#include <string_view>
#include <unordered_map>

namespace sendcheck::runtime {
namespace {

struct ClassTable {
  std::unordered_map<Class, Class> instance_sides;
  std::unordered_map<std::string_view, Class> by_name;
};

} // namespace

void add_pair(Class cls) {
  auto& instance_sides = global<ClassTable>().instance_sides;
  instance_sides.emplace(cls, cls);
  instance_sides.emplace(cls->isa, cls);
}

void publish_name(Class cls) {
  const char* name = description_of(cls).name;
  if (!global<ClassTable>().by_name.emplace(name, cls).second) {
    warn("class %s is defined twice; the name refers to the first", name);
  }
}

void remove_pair(Class cls) {
  ClassTable& table = global<ClassTable>();
  table.instance_sides.erase(cls);
  table.instance_sides.erase(cls->isa);
  if (const char* name = description_of(cls).name; class_named(name) == cls) {
    table.by_name.erase(name);
  }
}

Class checked_instance_side(Class cls) {
  const auto& instance_sides = global<ClassTable>().instance_sides;
  const auto found = instance_sides.find(cls);
  if (found == instance_sides.end()) {
    fatal("attempt to use unknown class %p", static_cast<void*>(cls));
  }
  return found->second;
}

bool is_known(Class cls) {
  return global<ClassTable>().instance_sides.contains(cls);
}

std::vector<Class> named_classes() {
  std::vector<Class> classes;
  for (const auto& entry : global<ClassTable>().by_name) {
    classes.push_back(entry.second);
  }
  return classes;
}

Class class_named(const char* name) {
  const auto& by_name = global<ClassTable>().by_name;
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

std::vector<Class> known_classes() {
  const auto& instance_sides = global<ClassTable>().instance_sides;
  std::vector<Class> classes;
  classes.reserve(instance_sides.size());
  for (const auto& entry : instance_sides) {
    classes.push_back(entry.first);
  }
  return classes;
}

void reset_class_table() {
  global<ClassTable>() = ClassTable();
}

CycleGuard::CycleGuard() : steps_left_(16 * (global<ClassTable>().instance_sides.size() / 2 + 1)) {}

void CycleGuard::count_step() {
  if (--steps_left_ == 0) {
    fatal("corrupt class list: the superclasses form a cycle");
  }
}

} // namespace sendcheck::runtime
