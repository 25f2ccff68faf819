// GCC's runtime and ObjFW's. Both load the modules that GCC emits, through __objc_exec_class.
#include "fuzz/adapters/adapters.h"
#include "fuzz/adapters/lookup_api.h"

#include <unordered_map>

namespace sendcheck::fuzz {
namespace {

struct MethodRecord {
  const char* name;
  const char* types;
  Imp imp;
};

struct ListRecord {
  ListRecord* next;
  int count;
};

// The links hold class names until the runtime resolves them.
struct ClassRecord {
  const void* isa;
  const char* superclass;
  const char* name;
  long version;
  unsigned long kind;
  long instance_size;
  void* ivars;
  ListRecord* methods;
  void* for_the_runtime[8];
};
constexpr unsigned long class_kind = 1;
constexpr unsigned long metaclass_kind = 2;

struct CategoryRecord {
  const char* name;
  const char* class_name;
  ListRecord* instance_methods;
  ListRecord* class_methods;
  void* protocols;
};

struct SymbolTable {
  unsigned long selector_count;
  void* selectors;
  unsigned short class_count;
  unsigned short category_count;
  // Then come the classes, the categories, and a null for the static instances.
};

struct Module {
  unsigned long version;
  unsigned long size;
  const char* name;
  SymbolTable* symbols;
};
constexpr unsigned long module_version = 8;

class ModuleAdapter : public LookupApi {
public:
  using LookupApi::LookupApi;

  ClassRef emit_class(const char* name, ClassRef superclass, const ListsSpec& lists) override {
    const char* parent = superclass == nullptr ? nullptr : record_of(superclass).name;
    const char* root = superclass == nullptr ? name : root_names_.at(superclass);
    ClassRecord* meta = records_.make(ClassRecord{
        root, parent, name, 0, metaclass_kind, sizeof(ClassRecord), nullptr, emit(lists.meta), {}});
    auto* added = reinterpret_cast<ClassRef>(records_.make(ClassRecord{
        meta, parent, name, 0, class_kind, sizeof(void*), nullptr, emit(lists.instance), {}}));
    root_names_[added] = root;
    return added;
  }

  void load(std::span<const Image> images) override {
    for (const Image& image : images) {
      execute_module_(
          records_.make(Module{module_version, sizeof(Module), "scenario", emit(image)}));
    }
    for (const Image& image : images) {
      for (const Member& member : image) {
        if (!member.is_category) {
          get_class_(member.target_name);
        }
      }
    }
  }

private:
  static const ClassRecord& record_of(ClassRef compiled) {
    return *reinterpret_cast<const ClassRecord*>(compiled);
  }

  ListRecord* emit(const std::vector<MethodSpec>& methods) {
    return records_.make_list(ListRecord{nullptr, static_cast<int>(methods.size())}, methods,
                              [this](const MethodSpec& method) {
                                return MethodRecord{method.name, types_of(method.selector),
                                                    method.imp};
                              });
  }

  SymbolTable* emit(const Image& image) {
    std::vector<void*> classes, categories;
    for (const auto& [target, name, is_category, lists] : image) {
      if (is_category) {
        categories.push_back(records_.make(
            CategoryRecord{"Scenario", name, emit(lists.instance), emit(lists.meta), nullptr}));
      } else {
        classes.push_back(target);
      }
    }
    const SymbolTable header{0, nullptr, static_cast<unsigned short>(classes.size()),
                             static_cast<unsigned short>(categories.size())};
    classes.insert(classes.end(), categories.begin(), categories.end());
    classes.push_back(nullptr);
    return records_.make_list(header, classes, [](void* record) { return record; });
  }

  Function<void(Module*)> execute_module_ = library_["__objc_exec_class"];
  std::unordered_map<ClassRef, const char*> root_names_;
};

class GccAdapter final : public ModuleAdapter {
public:
  explicit GccAdapter(Library library) : ModuleAdapter(std::move(library), gcc_profile()) {
    // libobjc2 has all the other symbols too, and must not be judged by this profile.
    (void)library_["__objc_uninstalled_dtable"];
    register_typed_name_ = library_["sel_registerTypedName"];
    selector_types_ = library_["sel_getTypeEncoding"];
  }
  void start(const Hooks& hooks) override { *forward_hook_ = hook_returning(hooks.forward); }
  // The runtime must be told of threads that it did not start. Until then it frees tables at once.
  void expect_threads() override { add_thread_(); }

private:
  bool is_listed(SelectorRef typed) override {
    unsigned count = 0;
    SelectorRef* all = copy_typed_(name_of(typed), &count);
    const bool is_found = std::count(all, all + count, typed) == 1;
    const auto typed_count = std::count_if(all, all + count, selector_types_);
    std::free(static_cast<void*>(all));
    // The name alone gives a typed selector only while there is no choice.
    return is_found && only_typed_(name_of(typed)) == (typed_count == 1 ? typed : nullptr);
  }

  Function<SelectorRef*(const char*, unsigned*)> copy_typed_ =
      library_["sel_copyTypedSelectorList"];
  Function<SelectorRef(const char*)> only_typed_ = library_["sel_getTypedSelector"];
  Function<void()> add_thread_ = library_["objc_thread_add"];
  ForwardHook* forward_hook_ = library_["__objc_msg_forward2"];
};

class ObjfwAdapter final : public ModuleAdapter {
public:
  explicit ObjfwAdapter(Library library) : ModuleAdapter(std::move(library), objfw_profile()) {}
  void start(const Hooks& hooks) override {
    set_forward_handler_(hooks.forward, hooks.forward_in_memory);
  }
  [[nodiscard]] bool has_two_forward_handlers() const override { return true; }

  ObjectRef create_tagged(ClassRef made_as, unsigned ordinal) override {
    return create_tagged_(register_tag_(made_as), ordinal + 1);
  }

  void add_counting(ClassRef target) override {
    add_counting_methods(target, root_retain_, root_release_);
    add_hidden(target, "_usesRuntimeRR", root_retain_);
  }

private:
  Function<int(ClassRef)> register_tag_ = optional("no-tagged", "objc_registerTaggedPointerClass");
  Function<ObjectRef(int, std::uintptr_t)> create_tagged_ =
      optional("no-tagged", "objc_createTaggedPointer");
  Imp root_retain_ = optional("no-retain", "_objc_rootRetain");
  Imp root_release_ = optional("no-retain", "_objc_rootRelease");
  Function<void(Imp, Imp)> set_forward_handler_ = library_["objc_setForwardHandler"];
};

} // namespace

std::unique_ptr<Adapter> make_gcc_adapter(Library library) {
  return std::make_unique<GccAdapter>(std::move(library));
}

std::unique_ptr<Adapter> make_objfw_adapter(Library library) {
  return std::make_unique<ObjfwAdapter>(std::move(library));
}

} // namespace sendcheck::fuzz
