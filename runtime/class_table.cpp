#include "class_table.h"

#include "flat_set.h"

#include <string_view>
#include <unordered_map>

namespace sendcheck::runtime {
namespace {

struct ClassNames {
  static std::string_view of(Class cls) { return description_of(cls).name; }
  static std::size_t hash(std::string_view name) { return std::hash<std::string_view>()(name); }
};

struct ClassTable {
  std::unordered_map<Class, Class> unrealized; // From either side of a pair to its class.
  std::vector<Class> realized;
  FlatSet<Class, ClassNames> by_name;
};

} // namespace

void add_unrealized_pair(Class cls) {
  auto& unrealized = global<ClassTable>().unrealized;
  unrealized.emplace(cls, cls);
  unrealized.emplace(cls->isa, cls);
}

void add_realized_pair(Class cls) {
  ClassTable& table = global<ClassTable>();
  if (allocated_pair(cls) == nullptr) {
    table.unrealized.erase(cls);
    table.unrealized.erase(cls->isa);
  }
  pair_of(cls).position = static_cast<std::uint32_t>(table.realized.size());
  table.realized.push_back(cls);
}

void publish_name(Class cls) {
  if (class_named(name_of(cls)) != nullptr) {
    warn("class %s is defined twice; the name refers to the first", name_of(cls));
    return;
  }
  global<ClassTable>().by_name.put(cls);
}

void remove_pair(Class cls) {
  ClassTable& table = global<ClassTable>();
  Class last = table.realized.back();
  pair_of(last).position = pair_of(cls).position;
  table.realized[pair_of(last).position] = last;
  table.realized.pop_back();
  if (class_named(name_of(cls)) == cls) {
    table.by_name.erase(name_of(cls));
  }
}

Class checked_instance_side(Class cls) {
  if (is_known_and_realized(cls)) {
    return state_of(cls).instance_side;
  }
  const auto& unrealized = global<ClassTable>().unrealized;
  const auto found = unrealized.find(cls);
  if (found == unrealized.end()) {
    fatal("attempt to use unknown class %p", static_cast<void*>(cls));
  }
  return found->second;
}

bool is_known(Class cls) {
  return is_known_and_realized(cls) || global<ClassTable>().unrealized.contains(cls);
}

std::vector<Class> named_classes() {
  return global<ClassTable>().by_name.items();
}

const std::vector<Class>& realized_classes() {
  return global<ClassTable>().realized;
}

Class class_named(const char* name) {
  return global<ClassTable>().by_name.find(name);
}

void reset_class_table() {
  global<ClassTable>() = ClassTable();
}

void CycleGuard::check() const {
  const ClassTable& table = global<ClassTable>();
  if (steps_ / steps_per_class > table.realized.size() + table.unrealized.size() / 2) {
    fatal("corrupt class list: the superclasses form a cycle");
  }
}

} // namespace sendcheck::runtime
