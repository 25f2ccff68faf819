#include "fuzz/adapters/adapters.h"

#include "fuzz/adapters/plugin_table.h"

#include <bit>
#include <deque>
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

  void start(const Hooks& hooks) override {
    call<void>(plugin_.start, hooks.forward);
    if (plugin_.set_memory_forward != nullptr) {
      call<void>(plugin_.set_memory_forward, hooks.forward_in_memory);
    }
    if (plugin_.set_forwarding_target != nullptr) {
      call<void>(plugin_.set_forwarding_target, hooks.forwarding_target);
    }
  }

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

  void load(std::span<const Image> images) override {
    if (images.size() == 1 && images[0].size() == 1) {
      return load_alone(images[0][0]);
    }
    std::deque<MethodList> lists;
    std::deque<std::vector<sendcheck_plugin_member>> tables;
    std::vector<sendcheck_plugin_image> views;
    for (const Image& image : images) {
      auto& table = tables.emplace_back();
      for (const Member& member : image) {
        table.push_back({handle(member.target), member.target_name,
                         lists.emplace_back(member.lists.instance).view(),
                         lists.emplace_back(member.lists.meta).view(), int{member.is_category},
                         int{member.lists.has_load}});
      }
      views.push_back({table.data(), table.size()});
    }
    plugin_.load_images(views.data(), views.size());
  }

  void use_small_lists(NearMemory memory) override { plugin_.use_small_lists(memory); }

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

  SelectorRef declare(SelectorRef selector, const char* types) override {
    return call<SelectorRef>(plugin_.declare, selector, types);
  }
  void aim(Callee& callee, Route route, ClassRef isa, Returns returns) override {
    static_assert(sizeof callee == sizeof(sendcheck_plugin_callee));
    call<void>(plugin_.aim, &callee, static_cast<int>(route), isa, static_cast<int>(returns));
  }
  using Adapter::aim;
  Imp implementation(ClassRef holder, SelectorRef selector, Returns returns) override {
    return call<Imp>(plugin_.implementation, holder, selector, static_cast<int>(returns));
  }
  [[nodiscard]] bool has_two_forward_handlers() const override {
    return plugin_.set_memory_forward != nullptr;
  }
  Imp forwarder(Returns returns) override {
    return call<Imp>(plugin_.forwarder, static_cast<int>(returns));
  }
  Imp block_imp(BlockRecord& block) override { return call<Imp>(plugin_.block_imp, &block); }
  void remove_block(Imp imp) override {
    if (plugin_.remove_block != nullptr) {
      call<void>(plugin_.remove_block, imp);
    }
  }
  void throw_exception() override { plugin_.throw_exception(); }

  [[nodiscard]] Unwinding unwinding() const override {
    return {plugin_.personality, plugin_.begin_catch, plugin_.end_catch};
  }

  ObjectRef create(ClassRef made_as) override {
    return call<ObjectRef>(plugin_.create_object, made_as);
  }
  ObjectRef create_tagged(ClassRef made_as, unsigned ordinal) override {
    return call<ObjectRef>(plugin_.create_tagged, made_as, ordinal);
  }
  void destroy(ObjectRef object) override { call<void>(plugin_.destroy_object, object); }
  ClassRef class_of_object(ObjectRef object) override {
    return call<ClassRef>(plugin_.class_of, object);
  }
  void associate(ObjectRef holder, const void* key, ObjectRef value, bool retains) override {
    call<void>(plugin_.associate, holder, key, value, int{retains});
  }
  ObjectRef associated(ObjectRef holder, const void* key) override {
    return call<ObjectRef>(plugin_.associated, holder, key);
  }
  void dissociate(ObjectRef holder) override { call<void>(plugin_.dissociate, holder); }
  void synchronize(ObjectRef holder) override { call<void>(plugin_.synchronize, holder); }
  void add_counting(ClassRef target) override { call<void>(plugin_.add_counting, target); }
  ObjectRef retain(ObjectRef object) override { return call<ObjectRef>(plugin_.retain, object); }
  void release(ObjectRef object) override { call<void>(plugin_.release, object); }
  ObjectRef alloc(ClassRef target) override { return call<ObjectRef>(plugin_.alloc, target); }

  MethodInfo describe(MethodRef method) override {
    sendcheck_plugin_method_info info{};
    plugin_.describe_method(handle(method), &info);
    return std::bit_cast<MethodInfo>(info);
  }
  std::vector<MethodRef> methods_of(ClassRef holder) override {
    return listed<MethodRef>([&](sendcheck_handle* methods, std::size_t room) {
      return plugin_.list_methods(handle(holder), methods, room);
    });
  }
  ClassInfo describe(ClassRef holder) override {
    sendcheck_plugin_class_info info{};
    plugin_.describe_class(handle(holder), &info);
    return {info.name, info.is_metaclass != 0, std::bit_cast<ClassRef>(info.superclass)};
  }
  ClassRef class_named(const char* name, scenario::Side side) override {
    return call<ClassRef>(plugin_.class_named, name, int{side == scenario::Side::meta});
  }
  std::vector<ClassRef> all_classes() override { return listed<ClassRef>(plugin_.list_classes); }

private:
  template <class Reference>
  static std::vector<Reference> listed(auto list) {
    std::vector<sendcheck_handle> handles(list(nullptr, 0));
    handles.resize(std::min(handles.size(), list(handles.data(), handles.size())));
    std::vector<Reference> references(handles.size());
    std::ranges::transform(handles, references.begin(),
                           [](sendcheck_handle any) { return std::bit_cast<Reference>(any); });
    return references;
  }

  void load_alone(const Member& member) {
    const auto& [target, name, is_category, lists] = member;
    if (is_category) {
      plugin_.load_category(handle(target), name, MethodList(lists.instance).view(),
                            MethodList(lists.meta).view(), int{lists.has_load});
    } else if (plugin_.load_class == nullptr) {
      register_pair(target);
    } else {
      plugin_.load_class(handle(target), int{lists.has_load});
    }
  }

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
