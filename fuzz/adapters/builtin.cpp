#include "fuzz/adapters/adapters.h"

#include "fuzz/adapters/common_api.h"
#include "scenario/shape_text.h"

#include <objc/sendcheck.h>
#include <objc/tagged-pointers.h>

#include <cstring>

namespace sendcheck::fuzz {

using scenario::Route;

namespace {

class BuiltinAdapter final : public CommonApi {
public:
  // The reset removes NSObject, so that the first scenario meets the runtime that later ones do.
  explicit BuiltinAdapter(Library library) : CommonApi(std::move(library), {}) {
    reset_();
    unwinding_ = {if_present("__objc_personality_v0"), if_present("objc_begin_catch"),
                  if_present("objc_end_catch")};
  }

  [[nodiscard]] bool can_reset() const override { return true; }

  void start(const Hooks& hooks) override {
    running = this;
    hooks_ = hooks;
    set_forward_handler_(hooks.forward, hooks.forward_in_memory);
  }

  void finish() override {
    reset_();
    forget_scenario();
    near_memory_ = nullptr;
    block_class_ = nullptr;
  }

  ClassRef emit_class(const char* name, ClassRef superclass, const ListsSpec& lists) override {
    const std::uint32_t root = superclass == nullptr ? SENDCHECK_CLASS_ROOT : 0;
    sendcheck_class* added = emit(name, root, sizeof(Class), lists.instance);
    add_ivar(*added->description);
    sendcheck_class* meta = emit(name, root | SENDCHECK_CLASS_META, sizeof *added, lists.meta);
    added->isa = reinterpret_cast<Class>(meta);
    added->superclass = reinterpret_cast<Class>(superclass);
    if (superclass == nullptr) {
      meta->isa = added->isa;
      meta->superclass = reinterpret_cast<Class>(added);
    } else {
      meta->isa = reinterpret_cast<Class>(metaclass(metaclass(superclass)));
      meta->superclass = reinterpret_cast<Class>(metaclass(superclass));
    }
    return reinterpret_cast<ClassRef>(added);
  }

  // Rule 14: the images of one launch are registered together.
  void load(std::span<const Image> images) override {
    std::array<std::vector<void*>, 2> classes, categories; // All, and those with +load.
    for (const Image& image : images) {
      for (const auto& [target, name, is_category, lists] : image) {
        void* record = target;
        if (is_category) {
          record = records_.make(sendcheck_category{"Scenario", reinterpret_cast<Class>(target),
                                                    emit(lists.instance), emit(lists.meta), nullptr,
                                                    nullptr});
        }
        for (auto& table :
             std::span(is_category ? categories : classes).first(lists.has_load ? 2 : 1)) {
          table.push_back(record);
        }
      }
    }
    const auto table = [](std::vector<void*>& all) {
      return sendcheck_table{all.data(), all.data() + all.size()};
    };
    sendcheck_image image{};
    image.size = sizeof image;
    image.classes = table(classes[0]);
    image.classes_with_load = table(classes[1]);
    image.categories = table(categories[0]);
    image.categories_with_load = table(categories[1]);
    load_image_(&image);
  }

  // The runtime copies a method's types, so a caller may reuse their memory at once.
  bool add(ClassRef holder, SelectorRef selector, Imp imp) override {
    return with_passing_types(selector, [&] { return CommonApi::add(holder, selector, imp); });
  }
  Imp replace(ClassRef holder, SelectorRef selector, Imp imp) override {
    return with_passing_types(selector, [&] { return CommonApi::replace(holder, selector, imp); });
  }

  void use_small_lists(NearMemory memory) override { near_memory_ = memory; }

  void make_cache_constant(ClassRef holder, ClassRef fallback) override {
    make_cache_constant_(holder, fallback);
  }

  std::uintptr_t send(Route route, ObjectRef receiver, ClassRef isa,
                      SelectorRef selector) override {
    SuperRef super{receiver, isa};
    switch (route) {
    case Route::send:
      break;
    case Route::lookup:
      return lookup_(receiver, selector)(receiver, selector, nullptr);
    case Route::call:
      return get_implementation_(isa, selector)(receiver, selector, nullptr);
    case Route::super:
      return send_super2_(&super, selector, nullptr);
    case Route::raw_super:
      super.start = get_superclass_(isa);
      return send_super_(&super, selector, nullptr);
    }
    return send_(receiver, selector, nullptr);
  }

  void aim(Callee& callee, Route route, ClassRef isa, Returns returns) override {
    auto* selector = static_cast<SelectorRef>(callee.second);
    if (route == Route::send) {
      callee.function = entry("objc_msgSend", returns);
    } else if (route == Route::lookup) {
      callee.function = reinterpret_cast<Function<void*(ObjectRef, SelectorRef)>>(
          entry("objc_msgLookup", returns))(callee.first, selector);
    } else if (route == Route::call) {
      callee.function = reinterpret_cast<void*>(implementation(isa, selector, returns));
    } else {
      callee.room = {callee.first, route == Route::super ? isa : get_superclass_(isa)};
      callee.first = callee.room.data();
      callee.function =
          entry(route == Route::super ? "objc_msgSendSuper2" : "objc_msgSendSuper", returns);
    }
  }

  void aim(Callee& callee, MethodRef method, Returns returns) override {
    callee.function = entry("method_invoke", returns);
    callee.second = method;
  }

  [[nodiscard]] bool has_two_forward_handlers() const override { return true; }
  Imp forwarder(Returns returns) override {
    return reinterpret_cast<Imp>(entry("_objc_msgForward", returns));
  }

  // Only the default handlers ask for a target, so they are in place until they have asked.
  Imp route_to_target(ObjectRef receiver, Returns returns) override {
    add_hidden(class_of_object(receiver),
               "forwardingTargetForSelector:", [](ObjectRef self, SelectorRef, SelectorRef) {
                 running->start(running->hooks_);
                 return reinterpret_cast<std::uintptr_t>(running->hooks_.forwarding_target(self));
               });
    set_forward_handler_(nullptr, nullptr);
    return forwarder(returns);
  }

  // Both the first and the last of each width of tag.
  ObjectRef create_tagged(ClassRef made_as, unsigned ordinal) override {
    constexpr std::array<objc_tag_index_t, 4> tags{
        OBJC_TAG_Last60BitPayload, OBJC_TAG_Last52BitPayload, OBJC_TAG_First52BitPayload,
        OBJC_TAG_First60BitPayload};
    register_tag_(tags.at(ordinal), made_as);
    return _objc_makeTaggedPointer(tags.at(ordinal), 0x5ec0 + ordinal);
  }

  void add_counting(ClassRef target) override {
    add_counting_methods(target, root_retain_, root_release_);
  }

private:
  std::unique_ptr<Audits> make_audits() override { return make_builtin_audits(library_); }

  template <class Call>
  std::invoke_result_t<Call> with_passing_types(SelectorRef selector, Call call) {
    const char* const lasting = types_of(selector);
    if (lasting == std::string_view(scenario::default_encoding)) {
      return call();
    }
    char* const passing = records_.make(char{}, std::strlen(lasting));
    declare(selector, std::strncpy(passing, lasting, std::strlen(lasting)));
    const auto result = call();
    declare(selector, lasting);
    passing[0] = '?';
    return result;
  }

  /// The variant of a function for that kind of result, or the function if it has none.
  [[nodiscard]] void* entry(const std::string& name, Returns returns) const {
    constexpr std::array suffixes{"", "_fpret", "_fp2ret", "_stret"};
    void* variant = library_.find((name + suffixes.at(scenario::index_of(returns))).c_str());
    return variant != nullptr ? variant : library_.find(name.c_str());
  }

  // The reset has removed the runtime's own, and a global block needs only these two methods.
  const void* block_class() override {
    if (block_class_ == nullptr) {
      block_class_ = allocate("Block", nullptr);
      for (const char* name : {"copy", "release"}) {
        add(block_class_, selector(name), [](ObjectRef self, SelectorRef, SelectorRef) {
          return reinterpret_cast<std::uintptr_t>(self);
        });
      }
      add(metaclass(block_class_), selector("initialize"),
          [](ObjectRef, SelectorRef, SelectorRef) { return std::uintptr_t{0}; });
      register_pair(block_class_);
    }
    return block_class_;
  }

  sendcheck_method_list* emit(const std::vector<MethodSpec>& methods) {
    if (auto* small = near_memory_ != nullptr ? emit_small(methods) : nullptr) {
      return small;
    }
    const sendcheck_method_list header{sizeof(sendcheck_method),
                                       static_cast<std::uint32_t>(methods.size())};
    return records_.make_list(header, methods, [this](const MethodSpec& method) {
      return sendcheck_method{method.name, types_of(method.selector),
                              reinterpret_cast<IMP>(reinterpret_cast<void*>(method.imp))};
    });
  }

  /// Null if something is out of an offset's reach, as the forwarder or a block's IMP may be.
  sendcheck_method_list* emit_small(const std::vector<MethodSpec>& methods) {
    const auto near_copy = [&](const void* bytes, std::size_t size) {
      void* copy = near_memory_(size);
      return copy != nullptr ? std::memcpy(copy, bytes, size) : nullptr;
    };
    auto* list = static_cast<sendcheck_method_list*>(near_memory_(
        sizeof(sendcheck_method_list) + methods.size() * sizeof(sendcheck_small_method)));
    if (list == nullptr || methods.empty()) {
      return nullptr;
    }
    *list = {SENDCHECK_LIST_SMALL | sizeof(sendcheck_small_method),
             static_cast<std::uint32_t>(methods.size())};
    bool fits = true;
    const auto point = [&](std::int32_t& field, const void* target) {
      const auto distance =
          reinterpret_cast<std::intptr_t>(target) - reinterpret_cast<std::intptr_t>(&field);
      field = static_cast<std::int32_t>(distance);
      fits = fits && target != nullptr && field == distance;
    };
    auto* small = reinterpret_cast<sendcheck_small_method*>(list + 1);
    for (const MethodSpec& method : methods) {
      const char* types = types_of(method.selector);
      point(small->name, near_copy(static_cast<const void*>(&method.name), sizeof method.name));
      point(small->types, near_copy(types, std::strlen(types) + 1));
      point(small++->imp, reinterpret_cast<void*>(method.imp));
    }
    return fits ? list : nullptr;
  }

  /// It is laid out as if the superclass had none, so the runtime must move it.
  void add_ivar(sendcheck_class_description& description) {
    struct Ivars {
      sendcheck_ivar_list header;
      sendcheck_ivar first;
      std::uint32_t offset;
    };
    Ivars* ivars = records_.make(Ivars{{sizeof(sendcheck_ivar), 1}, {}, description.instance_size});
    ivars->first = {&ivars->offset, description.name, "d", 3, sizeof(double)};
    description.ivars = &ivars->header;
    description.instance_size += sizeof(double);
  }

  sendcheck_class* emit(const char* name, std::uint32_t flags, std::uint32_t size,
                        const std::vector<MethodSpec>& methods) {
    sendcheck_class_description description{};
    description.flags = flags;
    description.instance_start = flags == SENDCHECK_CLASS_ROOT ? 0 : size;
    description.instance_size = size;
    description.name = name;
    description.methods = emit(methods);
    return records_.make(
        sendcheck_class{nullptr, nullptr, empty_cache_, nullptr, records_.make(description)});
  }

  using SendFunction = Function<std::uintptr_t(void*, SelectorRef, SelectorRef)>;

  Function<void(const sendcheck_image*)> load_image_ = library_["sendcheck_load_image"];
  Function<void()> reset_ = library_["sendcheck_reset"];
  const void* empty_cache_ = library_["_objc_empty_cache"];
  Function<void(Imp, Imp)> set_forward_handler_ = library_["objc_setForwardHandler"];
  Function<BOOL(ClassRef, ClassRef)> make_cache_constant_ =
      library_["sendcheck_make_cache_constant"];
  SendFunction send_ = library_["objc_msgSend"];
  SendFunction send_super_ = library_["objc_msgSendSuper"];
  SendFunction send_super2_ = library_["objc_msgSendSuper2"];
  Function<Imp(ObjectRef, SelectorRef)> lookup_ = library_["objc_msgLookup"];
  Function<void(objc_tag_index_t, ClassRef)> register_tag_ =
      optional("no-tagged", "_objc_registerTaggedPointerClass");
  Imp root_retain_ = optional("no-retain", "_objc_rootRetain");
  Imp root_release_ = optional("no-retain", "_objc_rootRelease");

  static inline BuiltinAdapter* running = nullptr;
  Hooks hooks_{};
  NearMemory near_memory_ = nullptr;
  ClassRef block_class_ = nullptr;
};

} // namespace

std::unique_ptr<Adapter> make_builtin_adapter(Library library) {
  return std::make_unique<BuiltinAdapter>(std::move(library));
}

} // namespace sendcheck::fuzz
