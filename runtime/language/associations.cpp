// Associated objects. Values are released only when no lock is held, since that runs any code.

#include "counts.h"
#include "object_tables.h"
#include "send.h"

#include <objc/objc-internal.h>

#include <map>
#include <unordered_map>
#include <utility>

namespace sendcheck::runtime {
namespace {

struct Association {
  id value = nullptr;
  objc_AssociationPolicy policy = OBJC_ASSOCIATION_ASSIGN;

  [[nodiscard]] bool is_owned() const { return (policy & OBJC_ASSOCIATION_RETAIN_NONATOMIC) != 0; }
  [[nodiscard]] bool is_copy() const { return (policy & 0xff) == OBJC_ASSOCIATION_COPY_NONATOMIC; }
  [[nodiscard]] bool is_atomic() const { return (policy & 0xff00) != 0; }

  void release() const { objc_release(is_owned() ? value : nullptr); }
};

using AssociationTable = std::unordered_map<id, std::map<const void*, Association>>;

// Holds the lock of an object's table.
struct HeldTable {
  explicit HeldTable(id object) : lock(association_locks[stripe_of(object)]) {
    static constinit std::array<AssociationTable*, stripe_count> tables = {};
    AssociationTable*& own = tables[stripe_of(object)];
    table = own != nullptr ? own : own = new AssociationTable();
  }

  Spinning lock;
  AssociationTable* table;
};

Association exchange_association(id object, const void* key, Association association) {
  const HeldTable held(object);
  auto& by_key = (*held.table)[object];
  const Association old = std::exchange(by_key[key], association);
  if (association.value == nullptr) {
    by_key.erase(key);
  }
  if (by_key.empty()) {
    held.table->erase(object);
  }
  return old;
}

// False if there was none.
bool remove_associations(id object) {
  const auto entry = HeldTable(object).table->extract(object);
  if (entry) {
    for (const auto& [key, association] : entry.mapped()) {
      association.release();
    }
  }
  return !entry.empty();
}

} // namespace

void release_associations(id object) {
  // A value's dealloc may associate another.
  while (remove_associations(object)) {
  }
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

void objc_setAssociatedObject(id object, const void* key, id value, objc_AssociationPolicy policy) {
  if (object == nullptr) {
    return;
  }
  Association association{value, policy};
  if (association.is_owned()) {
    association.value = association.is_copy() ? send<"copy">(value) : objc_retain(value);
  }
  if (!_objc_isTaggedPointer(object)) {
    set_flag(object, has_associations);
  }
  exchange_association(object, key, association).release();
}

id objc_getAssociatedObject(id object, const void* key) {
  HeldTable held(object);
  const auto owner = held.table->find(object);
  if (owner == held.table->end()) {
    return nullptr;
  }
  const auto found = owner->second.find(key);
  const Association association = found != owner->second.end() ? found->second : Association();
  if (!association.is_atomic()) {
    return association.value;
  }
  objc_retain(association.value);
  held.lock.unlock();
  return objc_autorelease(association.value);
}

void objc_removeAssociatedObjects(id object) {
  remove_associations(object);
}
