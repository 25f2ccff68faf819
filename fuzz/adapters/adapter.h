// A runtime as the executor sees it. An adapter reaches its runtime through the exported C API.
#pragma once

#include "reference/model/profile.h"
#include "scenario/scenario.h"

#include <memory>
#include <span>

namespace sendcheck::fuzz {

using ClassRef = struct OpaqueClass*;
using SelectorRef = struct OpaqueSelector*;
using MethodRef = struct OpaqueMethod*;
using ObjectRef = void*;

/// Every scenario IMP has this signature. `argument` is a resolver's selector, and else unused.
using Imp = std::uintptr_t (*)(ObjectRef self, SelectorRef selector, SelectorRef argument);

struct MethodSpec {
  const char* name;
  SelectorRef selector;
  Imp imp;
};

struct ListsSpec {
  std::vector<MethodSpec> instance, meta;
  bool has_load = false;
};

class Adapter {
public:
  virtual ~Adapter() = default;

  [[nodiscard]] virtual const reference::Profile& profile() const = 0;

  /// Whether finish() leaves the runtime as new, so that cases can share a process.
  [[nodiscard]] virtual bool can_reset() const { return false; }
  virtual void start(Imp forward_handler) = 0;
  virtual void finish() {}
  /// Called before the first concurrent block.
  virtual void expect_threads() {}
  /// Any address in the library whose instructions `stop` counts.
  [[nodiscard]] virtual const void* code() const { return nullptr; }

  /// Names passed to an adapter stay valid until finish().
  virtual SelectorRef selector(const char* name) = 0;
  virtual const char* name_of(SelectorRef selector) = 0;

  /// Lays a class out as a compiler would. Loading is separate, as it may already run +load.
  virtual ClassRef emit_class(const char* name, ClassRef superclass, const ListsSpec& lists) = 0;
  virtual void load_class(ClassRef emitted, bool has_load) = 0;
  virtual void load_category(ClassRef target, const char* target_name, const ListsSpec& lists) = 0;
  virtual ClassRef allocate(const char* name, ClassRef superclass) = 0;
  virtual void register_pair(ClassRef target) = 0;
  virtual void dispose(ClassRef target) = 0;
  virtual ClassRef metaclass(ClassRef target) = 0;
  /// An instance, made without sending anything.
  virtual ObjectRef instantiate(ClassRef target) = 0;
  /// Its class now, which is `made_as` in a runtime that cannot change it.
  virtual ClassRef class_of(ObjectRef instance, ClassRef made_as) = 0;
  virtual ClassRef set_class(ObjectRef instance, ClassRef other) = 0;

  // `holder` is a class or a metaclass.
  virtual bool add(ClassRef holder, SelectorRef selector, Imp imp) = 0;
  virtual Imp replace(ClassRef holder, SelectorRef selector, Imp imp) = 0;
  virtual bool responds(ClassRef holder, SelectorRef selector) = 0;
  virtual MethodRef find_method(ClassRef target, scenario::Side side, SelectorRef selector) = 0;
  virtual Imp set(MethodRef method, Imp imp) = 0;
  virtual void exchange(MethodRef left, MethodRef right) = 0;
  virtual ClassRef reparent(ClassRef target, ClassRef superclass) = 0;
  virtual void flush(ClassRef target) = 0;
  /// `fallback` may be null.
  virtual void make_cache_constant(ClassRef /*holder*/, ClassRef /*fallback*/) {}

  /// `isa` is the receiver's class or metaclass; both are null for a send to nil.
  /// The IMP must be called with a null `argument`.
  virtual std::uintptr_t send(scenario::Route route, ObjectRef receiver, ClassRef isa,
                              SelectorRef selector) = 0;
};

} // namespace sendcheck::fuzz
