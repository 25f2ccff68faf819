#include "fuzz/adapters/adapters.h"

#include "fuzz/adapters/common_api.h"

#include <objc/sendcheck.h>

namespace sendcheck::fuzz {

using scenario::Route;

namespace {

class BuiltinAdapter final : public CommonApi {
public:
  // The reset removes NSObject, so that the first scenario meets the runtime that later ones do.
  explicit BuiltinAdapter(Library library) : CommonApi(std::move(library), {}) { reset_(); }

  [[nodiscard]] bool can_reset() const override { return true; }
  void start(Imp forward_handler) override { set_forward_handler_(forward_handler, nullptr); }

  void finish() override {
    reset_();
    records_.clear();
  }

  ClassRef emit_class(const char* name, ClassRef superclass, const ListsSpec& lists) override {
    const std::uint32_t root = superclass == nullptr ? SENDCHECK_CLASS_ROOT : 0;
    sendcheck_class* added = emit(name, root, sizeof(Class), lists.instance);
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

  void load_class(ClassRef emitted, bool has_load) override {
    void* record = emitted;
    sendcheck_image image = empty_image();
    image.classes = {&record, &record + 1};
    image.classes_with_load = has_load ? image.classes : sendcheck_table{};
    load_image_(&image);
  }

  void load_category(ClassRef target, const char* /*target_name*/,
                     const ListsSpec& lists) override {
    void* record =
        records_.make(sendcheck_category{"Scenario", reinterpret_cast<Class>(target),
                                         emit(lists.instance), emit(lists.meta), nullptr, nullptr});
    sendcheck_image image = empty_image();
    image.categories = {&record, &record + 1};
    image.categories_with_load = lists.has_load ? image.categories : sendcheck_table{};
    load_image_(&image);
  }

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

private:
  static sendcheck_image empty_image() {
    sendcheck_image image{};
    image.size = sizeof image;
    return image;
  }

  sendcheck_method_list* emit(const std::vector<MethodSpec>& methods) {
    const sendcheck_method_list header{sizeof(sendcheck_method),
                                       static_cast<std::uint32_t>(methods.size())};
    return records_.make_list(header, methods, [](const MethodSpec& method) {
      return sendcheck_method{method.name, method_types,
                              reinterpret_cast<IMP>(reinterpret_cast<void*>(method.imp))};
    });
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
};

} // namespace

std::unique_ptr<Adapter> make_builtin_adapter(Library library) {
  return std::make_unique<BuiltinAdapter>(std::move(library));
}

} // namespace sendcheck::fuzz
