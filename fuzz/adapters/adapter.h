// A runtime as the executor sees it. An adapter reaches its runtime through the exported C API.
#pragma once

#include "fuzz/calls/placement.h"
#include "fuzz/calls/try_frames.h"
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

/// A class or a category of an image.
struct Member {
  ClassRef target;
  const char* target_name;
  bool is_category;
  ListsSpec lists;
};
using Image = std::vector<Member>;

/// What a runtime calls when a message finds no method.
struct Hooks {
  Imp forward;
  Imp forward_in_memory = nullptr; ///< For a result that goes through the first argument.
  /// Null if this message to the receiver has none.
  ObjectRef (*forwarding_target)(ObjectRef receiver) = nullptr;
};

/// A function, and what to give it in place of the receiver and the selector.
struct Callee {
  const void* function;
  void* first;
  void* second;
  std::array<void*, 2> room = {}; ///< For what `first` points to.
};

/// A global block, as the blocks ABI lays it out.
struct BlockRecord {
  struct Descriptor {
    unsigned long reserved, size;
    const char* types;
  };
  const void* isa;
  int flags, reserved;
  Imp invoke;
  const Descriptor* descriptor;
};

struct MethodInfo {
  SelectorRef selector;
  const char* types;
  Imp imp; ///< Null if the runtime does not tell.
};

struct ClassInfo {
  const char* name;
  bool is_metaclass;
  ClassRef superclass;
};

enum class Topic : std::uint8_t { ivars, protocols, calls };

/// Memory within 2 GiB of the scenario's IMPs. It gives null when there is no more.
using NearMemory = void* (*)(std::size_t bytes);

/// A function is called only for steps that the profile does not rule out.
class Adapter {
public:
  virtual ~Adapter() = default;

  [[nodiscard]] virtual const reference::Profile& profile() const = 0;

  /// Whether finish() leaves the runtime as new, so that cases can share a process.
  [[nodiscard]] virtual bool can_reset() const { return false; }
  virtual void start(const Hooks& hooks) = 0;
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
  /// The images of one launch, in order. Their classes have been emitted.
  virtual void load(std::span<const Image> images) = 0;
  /// Null goes back to plain lists.
  virtual void use_small_lists(NearMemory /*memory*/) {}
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

  // Calls.

  /// The selector's methods get these types from now on. Returns what compiled code would send,
  /// or null if the runtime gives wrong answers about that.
  virtual SelectorRef declare(SelectorRef selector, const char* types) = 0;
  /// What compiled code would call for a send. It may look the method up.
  virtual void aim(Callee& callee, scenario::Route route, ClassRef isa, Returns returns) = 0;
  /// What calls the IMP that the method has now.
  virtual void aim(Callee& callee, MethodRef method, Returns /*returns*/) {
    callee.function = reinterpret_cast<const void*>(describe(method).imp);
  }
  /// class_getMethodImplementation
  virtual Imp implementation(ClassRef holder, SelectorRef selector, Returns returns) = 0;
  /// Whether a result in memory goes to the second forward handler.
  [[nodiscard]] virtual bool has_two_forward_handlers() const { return false; }
  virtual Imp forwarder(Returns /*returns*/) { return nullptr; }
  /// From a forward handler: the function that takes the message to the receiver's forwarding
  /// target. Null if the runtime asks for that target by itself, before it forwards.
  virtual Imp route_to_target(ObjectRef /*receiver*/, Returns /*returns*/) { return nullptr; }
  /// It sets the block's isa.
  virtual Imp block_imp(BlockRecord& block) = 0;
  /// Whether imp_getBlock gives the block back.
  virtual bool knows_block(Imp /*imp*/, const BlockRecord& /*block*/) { return true; }
  virtual void remove_block(Imp imp) = 0;
  virtual void throw_exception() = 0;
  /// Without a personality, only frames of C++ lie between a throw and its catch.
  [[nodiscard]] virtual Unwinding unwinding() const { return {}; }

  // Objects that the runtime allocates. A `holder` is one of them, or a class.

  virtual ObjectRef create(ClassRef made_as) = 0;
  /// `ordinal` counts the scenario's tagged pointers from zero.
  virtual ObjectRef create_tagged(ClassRef /*made_as*/, unsigned /*ordinal*/) { return nullptr; }
  virtual void destroy(ObjectRef object) = 0;
  /// object_getClass
  virtual ClassRef class_of_object(ObjectRef object) = 0;
  virtual void associate(ObjectRef holder, const void* key, ObjectRef value, bool retains) = 0;
  virtual ObjectRef associated(ObjectRef holder, const void* key) = 0;
  virtual void dissociate(ObjectRef holder) = 0;
  virtual void synchronize(ObjectRef holder) = 0;
  virtual void add_counting(ClassRef /*target*/) {}
  virtual ObjectRef retain(ObjectRef object) = 0;
  virtual void release(ObjectRef object) = 0;
  virtual ObjectRef alloc(ClassRef target) = 0;

  // Introspection.

  virtual MethodInfo describe(MethodRef method) = 0;
  /// Without any that the adapter has added for its own ends.
  virtual std::vector<MethodRef> methods_of(ClassRef holder) = 0;
  virtual ClassInfo describe(ClassRef holder) = 0;
  virtual ClassRef class_named(const char* name, scenario::Side side) = 0;
  virtual std::vector<ClassRef> all_classes() = 0;
  /// Whether all that the adapter claims on that topic holds. It sends no message.
  virtual bool audit(Topic /*topic*/, ClassRef /*target*/, bool /*is_under_construction*/) {
    return false;
  }
};

} // namespace sendcheck::fuzz
