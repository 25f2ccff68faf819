// GNUstep's runtime, with the records that clang emits for -fobjc-runtime=gnustep-2.0.
#include "fuzz/adapters/adapters.h"
#include "fuzz/adapters/lookup_api.h"

namespace sendcheck::fuzz {
namespace {

struct SelectorRecord {
  const char* name;
  const char* types;
};

struct MethodRecord {
  Imp imp;
  SelectorRecord* selector;
  const char* types;
};

struct ListRecord {
  ListRecord* next;
  int count;
  std::size_t entry_size;
};

struct ClassRecord {
  ClassRecord* isa;
  ClassRef superclass;
  const char* name;
  long version;
  unsigned long is_meta;
  long instance_size;
  void* ivars;
  ListRecord* methods;
  void* for_the_runtime[9];
};

struct CategoryRecord {
  const char* name;
  const char* class_name;
  ListRecord* instance_methods;
  ListRecord* class_methods;
  void* protocols_and_properties[3];
};

template <class Record>
struct Section {
  Record* begin = nullptr;
  Record* end = nullptr;
};

struct Image {
  std::uint64_t version = 0;
  Section<SelectorRecord> selectors;
  Section<ClassRef> classes;
  Section<ClassRef> class_references;
  Section<CategoryRecord> categories;
  Section<void> protocols, protocol_references, aliases, strings;
};

class Libobjc2Adapter final : public LookupApi {
public:
  explicit Libobjc2Adapter(Library library) : LookupApi(std::move(library), libobjc2_profile()) {}

  void start(Imp forward_handler) override { *forward_hook_ = hook_returning(forward_handler); }

  ClassRef emit_class(const char* name, ClassRef superclass, const ListsSpec& lists) override {
    begin_image(lists);
    ClassRecord* meta =
        records_.make(ClassRecord{nullptr, nullptr, name, 0, 1, 0, nullptr, emit(lists.meta), {}});
    return reinterpret_cast<ClassRef>(records_.make(
        ClassRecord{meta, superclass, name, 0, 0, 0, nullptr, emit(lists.instance), {}}));
  }

  void load_class(ClassRef emitted, bool /*has_load*/) override {
    ClassRef* table = records_.make(emitted);
    image_.classes = {table, table + 1};
    load_(records_.make(image_));
  }

  void load_category(ClassRef /*target*/, const char* target_name,
                     const ListsSpec& lists) override {
    begin_image(lists);
    CategoryRecord* category = records_.make(
        CategoryRecord{"Scenario", target_name, emit(lists.instance), emit(lists.meta), {}});
    image_.categories = {category, category + 1};
    load_(records_.make(image_));
  }

  std::uintptr_t send(scenario::Route route, ObjectRef receiver, ClassRef isa,
                      SelectorRef selector) override {
    return route == scenario::Route::send ? send_(receiver, selector, nullptr)
                                          : LookupApi::send(route, receiver, isa, selector);
  }

private:
  void begin_image(const ListsSpec& lists) {
    const std::size_t methods = lists.instance.size() + lists.meta.size();
    image_ = {};
    image_.selectors.begin = image_.selectors.end =
        records_.make(SelectorRecord{}, methods * sizeof(SelectorRecord));
  }

  ListRecord* emit(const std::vector<MethodSpec>& methods) {
    const ListRecord header{nullptr, static_cast<int>(methods.size()), sizeof(MethodRecord)};
    return records_.make_list(header, methods, [this](const MethodSpec& method) {
      *image_.selectors.end = {method.name, method_types};
      return MethodRecord{method.imp, image_.selectors.end++, method_types};
    });
  }

  Function<void(Image*)> load_ = library_["__objc_load"];
  Function<std::uintptr_t(ObjectRef, SelectorRef, SelectorRef)> send_ = library_["objc_msgSend"];
  ForwardHook* forward_hook_ = library_["__objc_msg_forward2"];
  Image image_; ///< The image being emitted.
};

} // namespace

std::unique_ptr<Adapter> make_libobjc2_adapter(Library library) {
  return std::make_unique<Libobjc2Adapter>(std::move(library));
}

} // namespace sendcheck::fuzz
