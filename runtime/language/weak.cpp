// Weak references. The stripe of an object guards the list of locations that refer to it, and
// keeps it from being freed while one of them still does.

#include "../lookup.h"
#include "../tagged.h"
#include "counts.h"
#include "object_tables.h"
#include "send.h"

#include <unordered_map>
#include <unordered_set>

namespace sendcheck::runtime {
namespace {

// Most objects have one, which then needs no set.
struct Referrers {
  id* first = nullptr;
  std::unique_ptr<std::unordered_set<id*>> others;
};

using WeakTable = std::unordered_map<id, Referrers>;

WeakTable& weak_table_of(id object) {
  static constinit std::array<WeakTable*, stripe_count> tables = {};
  WeakTable*& table = tables[stripe_of(object)];
  return *(table != nullptr ? table : table = new WeakTable());
}

void add_referrer(id object, id* location) {
  Referrers& referrers = weak_table_of(object)[object];
  if (referrers.first == nullptr) {
    referrers.first = location;
    return;
  }
  if (!referrers.others) {
    referrers.others = std::make_unique<std::unordered_set<id*>>();
  }
  referrers.others->insert(location);
}

// The entry itself stays until the object goes.
void remove_referrer(id object, id* location) {
  WeakTable& table = weak_table_of(object);
  const auto found = table.find(object);
  if (found != table.end() && found->second.first == location) {
    found->second.first = nullptr;
  } else if (found == table.end() || !found->second.others ||
             found->second.others->erase(location) == 0) {
    warn("attempted to unregister unknown __weak variable at %p", static_cast<void*>(location));
  }
}

// An object is asked while its stripe is held, so its class is looked into before that: a lookup
// may run +initialize. A class without the method says no.
class Question {
public:
  explicit Question(SEL selector) : selector_(selector) {}

  // False if the caller has to let go of the stripe, call `prepare`, and start again.
  bool is_ready_for(id object) {
    Class cls = load_acquire(object->isa);
    if (cls != class_) {
      class_ = cls;
      const Slot slot = sendcheck_cache_find(cls, selector_);
      imp_ = slot != nullptr ? load_acquire(*slot) : sendcheck_flushed_slot;
    }
    return !is_vacated(imp_);
  }

  void prepare() { imp_ = class_getMethodImplementation(class_, selector_); }

  [[nodiscard]] bool is_understood() const {
    return imp_ != sendcheck_forward_slot && imp_ != nullptr;
  }

  bool ask(id object) const {
    return is_understood() && reinterpret_cast<BOOL (*)(id, SEL)>(imp_)(object, selector_) != NO;
  }

private:
  SEL selector_;
  Class class_ = nullptr;
  IMP imp_ = nullptr;
};

enum class IfRefused : bool { abort, store_nil };

id store_weak(id* location, id object, IfRefused policy) {
  const bool is_tracked = !_objc_isTaggedPointerOrNil(object);
  for (Question allows(selector_named<"allowsWeakReference">());;) {
    if (is_tracked && !allows.is_ready_for(object)) {
      allows.prepare();
    }
    id old = load_acquire(*location);
    // Two stores over nil meet at its stripe.
    const TwoStripes locks(weak_locks, old, object);
    if (load_acquire(*location) != old) {
      continue;
    }
    if (!_objc_isTaggedPointerOrNil(old)) {
      remove_referrer(old, location);
    }
    if (is_tracked) {
      set_flag(object, has_weak_references);
      if (allows.ask(object)) {
        add_referrer(object, location);
      } else if (policy == IfRefused::store_nil || !allows.is_understood()) {
        object = nullptr;
      } else {
        fatal("Cannot form weak reference to instance (%p) of class %s. It is being deallocated, "
              "or does not allow one",
              static_cast<void*>(object), object_getClassName(object));
      }
    }
    store_release(*location, object);
    return object;
  }
}

} // namespace

void clear_weak_references(id object) {
  const Spinning lock(weak_locks[stripe_of(object)]);
  const auto clear = [object](id* location) {
    if (location != nullptr && load_acquire(*location) == object) {
      store_release(*location, nullptr);
    } else if (location != nullptr) {
      warn("__weak variable at %p holds %p instead of %p", static_cast<void*>(location),
           static_cast<void*>(*location), static_cast<void*>(object));
    }
  };
  if (const auto entry = weak_table_of(object).extract(object)) {
    clear(entry.mapped().first);
    if (entry.mapped().others) {
      std::ranges::for_each(*entry.mapped().others, clear);
    }
  }
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

id objc_storeWeak(id* location, id object) {
  return store_weak(location, object, IfRefused::abort);
}

id objc_storeWeakOrNil(id* location, id object) {
  return store_weak(location, object, IfRefused::store_nil);
}

id objc_initWeak(id* location, id object) {
  *location = nullptr;
  return object != nullptr ? objc_storeWeak(location, object) : nullptr;
}

id objc_initWeakOrNil(id* location, id object) {
  *location = nullptr;
  return object != nullptr ? objc_storeWeakOrNil(location, object) : nullptr;
}

void objc_destroyWeak(id* location) {
  if (load_acquire(*location) != nullptr) {
    objc_storeWeak(location, nullptr);
  }
}

id objc_loadWeakRetained(id* location) {
  for (Question retains(selector_named<"retainWeakReference">());;) {
    id object = load_acquire(*location);
    if (_objc_isTaggedPointerOrNil(object)) {
      return object;
    }
    Spinning lock(weak_locks[stripe_of(object)]);
    if (load_acquire(*location) != object) {
      continue;
    }
    if (retains.is_ready_for(object)) [[likely]] {
      return retains.ask(object) ? object : nullptr;
    }
    lock.unlock();
    retains.prepare();
  }
}

id objc_loadWeak(id* location) {
  return objc_autorelease(objc_loadWeakRetained(location));
}

void objc_copyWeak(id* to, id* from) {
  id object = objc_loadWeakRetained(from);
  objc_initWeakOrNil(to, object);
  objc_release(object);
}

void objc_moveWeak(id* to, id* from) {
  objc_copyWeak(to, from);
  objc_destroyWeak(from);
}
