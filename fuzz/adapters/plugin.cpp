#include "fuzz/adapters/adapters.h"

#include "fuzz/adapters/plugin_table.h"

#include <bit>
#include <unordered_set>

namespace sendcheck::fuzz {

using scenario::Route;

namespace {

// The executor never looks behind a reference, so a handle's bits can stand in for one.
sendcheck_handle handle(const void* reference) {
  return std::bit_cast<sendcheck_handle>(reference);
}

// For the same reason, the two types of IMP are called alike.
template <class Result, class Given, class... Parameters>
Result call(Given (*function)(Parameters...), auto... arguments) {
  if constexpr (std::is_pointer_v<Result>) {
    return std::bit_cast<Result>(function(std::bit_cast<Parameters>(arguments)...));
  } else {
    return static_cast<Result>(function(std::bit_cast<Parameters>(arguments)...));
  }
}

class MethodList {
public:
  explicit MethodList(const std::vector<MethodSpec>& methods) {
    for (const MethodSpec& method : methods) {
      methods_.push_back(
          {method.name, handle(method.selector), std::bit_cast<sendcheck_imp>(method.imp)});
    }
  }
  [[nodiscard]] sendcheck_plugin_list view() const { return {methods_.data(), methods_.size()}; }

private:
  std::vector<sendcheck_plugin_method> methods_;
};

class PluginAdapter final : public Adapter {
public:
  PluginAdapter(Library library, PluginTable table)
      : library_(std::move(library)), plugin_(table.functions), profile_(std::move(table.profile)) {
  }

  [[nodiscard]] const reference::Profile& profile() const override { return profile_; }
  [[nodiscard]] const void* code() const override { return std::bit_cast<void*>(plugin_.send); }
  void start(Imp forward_handler) override { call<void>(plugin_.start, forward_handler); }

  void finish() override {
    if (plugin_.finish != nullptr) {
      plugin_.finish();
    }
  }

  SelectorRef selector(const char* name) override {
    return std::bit_cast<SelectorRef>(plugin_.selector(name));
  }
  const char* name_of(SelectorRef selector) override {
    return plugin_.selector_name(handle(selector));
  }

  ClassRef emit_class(const char* name, ClassRef superclass, const ListsSpec& lists) override {
    if (plugin_.emit_class == nullptr) {
      return allocate_stand_in(name, superclass, lists);
    }
    return std::bit_cast<ClassRef>(plugin_.emit_class(name, handle(superclass),
                                                      MethodList(lists.instance).view(),
                                                      MethodList(lists.meta).view()));
  }

  void load_class(ClassRef emitted, bool has_load) override {
    if (plugin_.load_class == nullptr) {
      register_pair(emitted);
    } else {
      plugin_.load_class(handle(emitted), static_cast<int>(has_load));
    }
  }

  void load_category(ClassRef target, const char* target_name, const ListsSpec& lists) override {
    plugin_.load_category(handle(target), target_name, MethodList(lists.instance).view(),
                          MethodList(lists.meta).view(), static_cast<int>(lists.has_load));
  }

  ClassRef allocate(const char* name, ClassRef superclass) override {
    auto* added = std::bit_cast<ClassRef>(plugin_.allocate_class(name, handle(superclass)));
    stand_ins_.erase(added); // The handle may be that of one that went with its superclass.
    return added;
  }

  void register_pair(ClassRef target) override { plugin_.register_class(handle(target)); }

  void dispose(ClassRef target) override {
    // A runtime refuses to dispose of a compiled class, but cannot tell that this stands for one.
    if (!stand_ins_.contains(target)) {
      plugin_.dispose_class(handle(target));
    }
  }

  ClassRef metaclass(ClassRef target) override { return call<ClassRef>(plugin_.metaclass, target); }
  ObjectRef instantiate(ClassRef of) override { return call<ObjectRef>(plugin_.instantiate, of); }
  ClassRef class_of(ObjectRef instance, ClassRef made_as) override {
    return plugin_.class_of == nullptr ? made_as : call<ClassRef>(plugin_.class_of, instance);
  }
  ClassRef set_class(ObjectRef instance, ClassRef other) override {
    return call<ClassRef>(plugin_.set_class, instance, other);
  }
  bool add(ClassRef holder, SelectorRef selector, Imp imp) override {
    return call<bool>(plugin_.add_method, holder, selector, imp);
  }
  Imp replace(ClassRef holder, SelectorRef selector, Imp imp) override {
    return call<Imp>(plugin_.replace_method, holder, selector, imp);
  }
  bool responds(ClassRef holder, SelectorRef selector) override {
    return call<bool>(plugin_.responds, holder, selector);
  }
  MethodRef find_method(ClassRef target, scenario::Side side, SelectorRef selector) override {
    return call<MethodRef>(plugin_.find_method, target, int{side == scenario::Side::meta},
                           selector);
  }
  Imp set(MethodRef method, Imp imp) override { return call<Imp>(plugin_.set_method, method, imp); }
  void exchange(MethodRef left, MethodRef right) override {
    call<void>(plugin_.exchange_methods, left, right);
  }
  ClassRef reparent(ClassRef target, ClassRef superclass) override {
    return call<ClassRef>(plugin_.reparent, target, superclass);
  }
  void flush(ClassRef target) override { call<void>(plugin_.flush, target); }

  std::uintptr_t send(Route route, ObjectRef receiver, ClassRef isa,
                      SelectorRef selector) override {
    const std::array by_route{
        plugin_.send, plugin_.send_lookup ? plugin_.send_lookup : plugin_.send, plugin_.send_call,
        plugin_.send_super, plugin_.send_raw_super ? plugin_.send_raw_super : plugin_.send_super};
    return call<std::uintptr_t>(by_route.at(scenario::index_of(route)), receiver, isa, selector);
  }

private:
  ClassRef allocate_stand_in(const char* name, ClassRef superclass, const ListsSpec& lists) {
    ClassRef added = allocate(name, superclass);
    if (added == nullptr) {
      return nullptr;
    }
    stand_ins_.insert(added);
    for (const MethodSpec& method : lists.instance) {
      add(added, method.selector, method.imp);
    }
    for (const MethodSpec& method : lists.meta) {
      add(metaclass(added), method.selector, method.imp);
    }
    // Rule 17: a loader gives a root an empty +initialize. Adding fails if it has its own.
    if (superclass == nullptr && profile_.has("initialize-only-if-present") == nullptr) {
      add(metaclass(added), selector("initialize"),
          [](ObjectRef, SelectorRef, SelectorRef) { return std::uintptr_t{0}; });
    }
    return added;
  }

  Library library_;
  sendcheck_plugin plugin_;
  reference::Profile profile_;
  /// Allocated classes that stand for compiled ones.
  std::unordered_set<ClassRef> stand_ins_;
};

} // namespace

std::unique_ptr<Adapter> make_plugin_adapter(Library library) {
  PluginTable table = read_plugin_table(library);
  return std::make_unique<PluginAdapter>(std::move(library), std::move(table));
}

} // namespace sendcheck::fuzz
