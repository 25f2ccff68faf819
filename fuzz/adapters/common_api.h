// The part of an adapter that is the same for every runtime with Apple's function names.
#pragma once

#include "fuzz/adapters/adapter.h"
#include "fuzz/adapters/audits.h"
#include "fuzz/adapters/records.h"
#include "support/library.h"

#include <deque>
#include <set>
#include <unordered_map>

namespace sendcheck::fuzz {

template <class Signature>
using Function = Signature*;

struct SuperRef {
  ObjectRef receiver;
  ClassRef start;
};

class CommonApi : public Adapter {
public:
  CommonApi(Library library, reference::Profile profile);

  [[nodiscard]] const reference::Profile& profile() const override { return profile_; }

  [[nodiscard]] const void* code() const override { return library_.find("sel_registerName"); }

  SelectorRef selector(const char* name) override { return register_name_(name); }
  const char* name_of(SelectorRef selector) override { return get_name_(selector); }
  ClassRef allocate(const char* name, ClassRef superclass) override {
    return allocate_(superclass, name, 0);
  }
  void register_pair(ClassRef target) override { register_(target); }
  ClassRef metaclass(ClassRef target) override { return *reinterpret_cast<ClassRef*>(target); }
  ObjectRef instantiate(ClassRef target) override { return records_.make(target); }
  ClassRef class_of(ObjectRef instance, ClassRef /*made_as*/) override {
    return __atomic_load_n(static_cast<ClassRef*>(instance), __ATOMIC_ACQUIRE);
  }
  ClassRef set_class(ObjectRef instance, ClassRef other) override {
    return set_class_(instance, other);
  }
  bool add(ClassRef holder, SelectorRef selector, Imp imp) override {
    return add_(holder, selector, imp, types_of(selector)) != 0;
  }
  Imp replace(ClassRef holder, SelectorRef selector, Imp imp) override {
    return replace_(holder, selector, imp, types_of(selector));
  }
  bool responds(ClassRef holder, SelectorRef selector) override {
    return responds_(holder, selector) != 0;
  }
  MethodRef find_method(ClassRef target, scenario::Side side, SelectorRef selector) override {
    return side == scenario::Side::instance ? instance_method_(target, selector)
           : class_method_ != nullptr       ? class_method_(target, selector)
                                            : instance_method_(metaclass(target), selector);
  }
  Imp set(MethodRef method, Imp imp) override { return set_(method, imp); }
  void exchange(MethodRef left, MethodRef right) override { exchange_(left, right); }
  void dispose(ClassRef target) override;
  ClassRef reparent(ClassRef target, ClassRef superclass) override {
    audits().note_new_superclass();
    return set_superclass_(target, superclass);
  }
  void flush(ClassRef target) override { flush_(target); }

  SelectorRef declare(SelectorRef selector, const char* types) override;
  Imp implementation(ClassRef holder, SelectorRef selector, Returns returns) override;
  Imp block_imp(BlockRecord& block) override;
  bool knows_block(Imp imp, const BlockRecord& block) override { return get_block_(imp) == &block; }
  void remove_block(Imp imp) override { remove_block_(imp); }
  void throw_exception() override { throw_(nullptr); }
  [[nodiscard]] Unwinding unwinding() const override { return unwinding_; }

  ObjectRef create(ClassRef made_as) override { return create_(made_as, 0); }
  void destroy(ObjectRef object) override { destroy_(object); }
  ClassRef class_of_object(ObjectRef object) override {
    return get_class_of_ != nullptr ? get_class_of_(object) : class_of(object, nullptr);
  }
  void associate(ObjectRef holder, const void* key, ObjectRef value, bool retains) override {
    associate_(holder, key, value, retains ? 1 : 0);
  }
  ObjectRef associated(ObjectRef holder, const void* key) override {
    return associated_(holder, key);
  }
  void dissociate(ObjectRef holder) override { dissociate_(holder); }
  void synchronize(ObjectRef holder) override {
    sync_enter_(holder);
    sync_exit_(holder);
  }
  ObjectRef retain(ObjectRef object) override { return retain_(object); }
  void release(ObjectRef object) override { release_(object); }
  ObjectRef alloc(ClassRef target) override { return alloc_(target); }

  MethodInfo describe(MethodRef method) override;
  std::vector<MethodRef> methods_of(ClassRef holder) override;
  ClassInfo describe(ClassRef holder) override {
    return {class_name_(holder), is_metaclass_(holder) != 0, get_superclass_(holder)};
  }
  ClassRef class_named(const char* name, scenario::Side side) override;
  std::vector<ClassRef> all_classes() override;
  bool audit(Topic topic, ClassRef target, bool is_under_construction) override;

protected:
  using Bool = signed char;

  /// A function that only some steps need. A library without it lacks those steps.
  Library::Symbol optional(reference::Quirk lack, const char* symbol);
  [[nodiscard]] Library::Symbol if_present(const char* symbol) const {
    return {library_.find(symbol)};
  }
  [[nodiscard]] const char* types_of(SelectorRef selector) const;
  /// A method that tells the runtime something, and that no scenario is to see.
  void add_hidden(ClassRef holder, const char* name, Imp imp);
  /// Adds -retain, -release and a +alloc that only creates the object.
  void add_counting_methods(ClassRef target, Imp retain, Imp release);
  void forget_scenario();
  /// Whether a typed selector is among those that the runtime lists for its name.
  virtual bool is_listed(SelectorRef /*typed*/) { return true; }
  virtual const void* block_class() { return library_.find("_NSConcreteGlobalBlock"); }
  virtual std::unique_ptr<Audits> make_audits() { return std::make_unique<Audits>(library_); }

  Library library_;
  reference::Profile profile_;
  Records records_;
  Function<ClassRef(ClassRef)> get_superclass_ = library_["class_getSuperclass"];
  Function<Imp(ClassRef, SelectorRef)> get_implementation_ =
      library_["class_getMethodImplementation"];
  /// A program gets a compiled class by name, and a runtime may link it only then.
  Function<ClassRef(const char*)> get_class_ = library_["objc_getClass"];
  Function<SelectorRef(const char*, const char*)> register_typed_name_ = nullptr;
  Function<const char*(SelectorRef)> selector_types_ = nullptr;
  Unwinding unwinding_{if_present("__gnu_objc_personality_v0")};

private:
  Audits& audits();
  /// Whether the types of the result and of each argument add up to the whole encoding.
  bool splits_rightly(MethodRef method, const char* types);
  /// The symbol, or null if the profile says that the runtime lacks it.
  [[nodiscard]] const char* unless(reference::Quirk lack, const char* symbol) const {
    return profile_.has(lack) != nullptr ? nullptr : symbol;
  }

  Function<SelectorRef(const char*)> register_name_ = library_["sel_registerName"];
  Function<const char*(SelectorRef)> get_name_ = library_["sel_getName"];
  Function<ClassRef(ClassRef, const char*, std::size_t)> allocate_ =
      library_["objc_allocateClassPair"];
  Function<void(ClassRef)> register_ = library_["objc_registerClassPair"];
  Function<Bool(ClassRef, SelectorRef, Imp, const char*)> add_ = library_["class_addMethod"];
  Function<Imp(ClassRef, SelectorRef, Imp, const char*)> replace_ = library_["class_replaceMethod"];
  Function<Bool(ClassRef, SelectorRef)> responds_ = library_["class_respondsToSelector"];
  Function<MethodRef(ClassRef, SelectorRef)> instance_method_ =
      profile_.has("no-set") ? optional("no-method", "class_getInstanceMethod")
                             : library_["class_getInstanceMethod"];
  Function<MethodRef(ClassRef, SelectorRef)> class_method_ =
      library_[unless("no-set", "class_getClassMethod")];
  Function<Imp(MethodRef, Imp)> set_ = library_[unless("no-set", "method_setImplementation")];
  Function<void(MethodRef, MethodRef)> exchange_ =
      library_[unless("no-exchange", "method_exchangeImplementations")];
  Function<void(ClassRef)> dispose_ = library_[unless("no-dispose", "objc_disposeClassPair")];
  Function<ClassRef(ClassRef, ClassRef)> set_superclass_ =
      library_[unless("no-reparent", "class_setSuperclass")];
  Function<ClassRef(ObjectRef, ClassRef)> set_class_ = library_["object_setClass"];
  Function<void(ClassRef)> flush_ = library_[unless("no-flush", "_objc_flush_caches")];

  Function<Imp(ClassRef, SelectorRef)> get_implementation_in_memory_ =
      if_present("class_getMethodImplementation_stret");
  Function<Imp(BlockRecord*)> block_imp_ = optional("no-block", "imp_implementationWithBlock");
  Function<void*(Imp)> get_block_ = optional("no-block", "imp_getBlock");
  Function<Bool(Imp)> remove_block_ = optional("no-block", "imp_removeBlock");
  Function<void(ObjectRef)> throw_ = optional("no-throw", "objc_exception_throw");
  Function<ObjectRef(ClassRef, std::size_t)> create_ =
      optional("no-object", "class_createInstance");
  Function<void(ObjectRef)> destroy_ = optional("no-object", "object_dispose");
  Function<ClassRef(ObjectRef)> get_class_of_ = if_present("object_getClass"); // Inline in GCC's.
  Function<void(ObjectRef, const void*, ObjectRef, std::uintptr_t)> associate_ =
      optional("no-associate", "objc_setAssociatedObject");
  Function<ObjectRef(ObjectRef, const void*)> associated_ =
      optional("no-associate", "objc_getAssociatedObject");
  Function<void(ObjectRef)> dissociate_ = optional("no-associate", "objc_removeAssociatedObjects");
  Function<int(ObjectRef)> sync_enter_ = optional("no-synchronize", "objc_sync_enter");
  Function<int(ObjectRef)> sync_exit_ = optional("no-synchronize", "objc_sync_exit");
  Function<ObjectRef(ObjectRef)> retain_ = optional("no-retain", "objc_retain");
  Function<void(ObjectRef)> release_ = optional("no-retain", "objc_release");
  Function<ObjectRef(ClassRef)> alloc_ = optional("no-alloc", "objc_alloc");
  Function<SelectorRef(MethodRef)> method_name_ = library_["method_getName"];
  Function<const char*(MethodRef)> method_types_ = library_["method_getTypeEncoding"];
  Function<Imp(MethodRef)> method_imp_ = optional("methods-hide-imps", "method_getImplementation");
  Function<MethodRef*(ClassRef, unsigned*)> copy_methods_ =
      optional("no-methods", "class_copyMethodList");
  Function<const char*(ClassRef)> class_name_ = library_["class_getName"];
  Function<Bool(ClassRef)> is_metaclass_ = library_["class_isMetaClass"];
  Function<ClassRef(const char*)> look_up_class_ = library_["objc_lookUpClass"];
  Function<ClassRef(const char*)> get_metaclass_ = if_present("objc_getMetaClass");
  Function<int(ClassRef*, int)> class_list_ = optional("no-classes", "objc_getClassList");
  Function<ClassRef*(unsigned*)> copy_classes_ = if_present("objc_copyClassList");

  Function<ClassRef(const char*)> require_class_ = optional("no-find", "objc_getRequiredClass");
  Function<void(ClassRef, const char*)> register_alias_ = if_present("class_registerAlias_np");
  Function<Bool(SelectorRef, SelectorRef)> is_equal_ = if_present("sel_isEqual");
  Function<unsigned(MethodRef)> argument_count_ = if_present("method_getNumberOfArguments");
  Function<char*(MethodRef)> copy_result_type_ = if_present("method_copyReturnType");
  Function<char*(MethodRef, unsigned)> copy_argument_type_ = if_present("method_copyArgumentType");

  std::unique_ptr<Audits> audits_;
  std::deque<std::string> aliases_;
  std::unordered_map<SelectorRef, const char*> types_;
  std::set<std::string_view> hidden_;
};

} // namespace sendcheck::fuzz
