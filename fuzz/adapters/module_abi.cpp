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
  void* definition;
  void* static_instances;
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

  void load_class(ClassRef emitted, bool /*has_load*/) override {
    load({0, nullptr, 1, 0, emitted, nullptr});
    get_class_(record_of(emitted).name);
  }

  void load_category(ClassRef /*target*/, const char* target_name,
                     const ListsSpec& lists) override {
    const CategoryRecord category{"Scenario", target_name, emit(lists.instance), emit(lists.meta),
                                  nullptr};
    load({0, nullptr, 0, 1, records_.make(category), nullptr});
  }

private:
  static const ClassRecord& record_of(ClassRef compiled) {
    return *reinterpret_cast<const ClassRecord*>(compiled);
  }

  ListRecord* emit(const std::vector<MethodSpec>& methods) {
    return records_.make_list(ListRecord{nullptr, static_cast<int>(methods.size())}, methods,
                              [](const MethodSpec& method) {
                                return MethodRecord{method.name, method_types, method.imp};
                              });
  }

  void load(const SymbolTable& symbols) {
    execute_module_(
        records_.make(Module{module_version, sizeof(Module), "scenario", records_.make(symbols)}));
  }

  Function<void(Module*)> execute_module_ = library_["__objc_exec_class"];
  std::unordered_map<ClassRef, const char*> root_names_;
};

class GccAdapter final : public ModuleAdapter {
public:
  explicit GccAdapter(Library library) : ModuleAdapter(std::move(library), gcc_profile()) {
    // libobjc2 has all the other symbols too, and must not be judged by this profile.
    (void)library_["__objc_uninstalled_dtable"];
  }
  void start(Imp forward_handler) override { *forward_hook_ = hook_returning(forward_handler); }
  // The runtime must be told of threads that it did not start. Until then it frees tables at once.
  void expect_threads() override { add_thread_(); }

private:
  Function<void()> add_thread_ = library_["objc_thread_add"];
  ForwardHook* forward_hook_ = library_["__objc_msg_forward2"];
};

class ObjfwAdapter final : public ModuleAdapter {
public:
  explicit ObjfwAdapter(Library library) : ModuleAdapter(std::move(library), objfw_profile()) {}
  void start(Imp forward_handler) override { set_forward_handler_(forward_handler, nullptr); }

private:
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
