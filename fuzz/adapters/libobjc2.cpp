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

struct ImageRecord {
  std::uint64_t version = 0;
  Section<SelectorRecord> selectors;
  Section<ClassRef> classes;
  Section<ClassRef> class_references;
  Section<CategoryRecord> categories;
  Section<void> protocols, protocol_references, aliases, strings;
};

class Libobjc2Adapter final : public LookupApi {
public:
  explicit Libobjc2Adapter(Library library) : LookupApi(std::move(library), libobjc2_profile()) {
    register_typed_name_ = library_["sel_registerTypedName_np"];
    selector_types_ = library_["sel_getType_np"];
    unwinding_ = {if_present("__gnustep_objc_personality_v0"), if_present("objc_begin_catch"),
                  if_present("objc_end_catch"), false};
  }

  void expect_threads() override { has_threads_ = true; }

  void start(const Hooks& hooks) override {
    *forward_hook_ = hook_returning(hooks.forward);
    if (hooks.forwarding_target != nullptr) {
      *proxy_hook_ = hooks.forwarding_target;
    }
  }

  // The lists are made on loading, since they point into their image's table of selectors.
  ClassRef emit_class(const char* name, ClassRef superclass, const ListsSpec& /*lists*/) override {
    const long size = superclass == nullptr ? sizeof(void*) : 0; // A root has its isa.
    ClassRecord* meta =
        records_.make(ClassRecord{nullptr, nullptr, name, 0, 1, 0, nullptr, nullptr, {}});
    return reinterpret_cast<ClassRef>(
        records_.make(ClassRecord{meta, superclass, name, 0, 0, size, nullptr, nullptr, {}}));
  }

  void load(std::span<const Image> images) override {
    std::vector<ImageRecord*> records;
    for (const Image& image : images) {
      records.push_back(emit(image));
    }
    std::ranges::for_each(records, load_);
  }

  std::uintptr_t send(scenario::Route route, ObjectRef receiver, ClassRef isa,
                      SelectorRef selector) override {
    return route == scenario::Route::send ? send_(receiver, selector, nullptr)
                                          : LookupApi::send(route, receiver, isa, selector);
  }

  void aim(Callee& callee, scenario::Route route, ClassRef isa, Returns returns) override {
    // For a complex long double, clang calls the plain entry.
    const std::array entries{reinterpret_cast<void*>(send_), send_on_x87_,
                             reinterpret_cast<void*>(send_), send_in_memory_};
    if (route == scenario::Route::send) {
      callee.function = entries.at(scenario::index_of(returns));
    } else {
      LookupApi::aim(callee, route, isa, returns);
    }
  }
  using LookupApi::aim;

  ObjectRef create_tagged(ClassRef made_as, unsigned ordinal) override {
    constexpr std::array<std::uintptr_t, 4> tags{1, 2, 4, 7};
    const std::uintptr_t tag = tags.at(ordinal);
    auto* tagged = reinterpret_cast<ObjectRef>(0x5ec0 | tag);
    // It has no isa to store, so this must change nothing.
    return register_tag_(made_as, tag) != 0 && set_class(tagged, made_as) == made_as ? tagged
                                                                                     : nullptr;
  }

  void add_counting(ClassRef target) override {
    add_hidden(target, "_ARCCompliantRetainRelease", root_retain_);
    add_hidden(metaclass(target), "_TrivialAllocInit", root_retain_);
    add_counting_methods(target, root_retain_, root_release_);
  }

private:
  /// The result of the older lookups. That of the newer ones starts with its IMP.
  struct OldSlot {
    ClassRef owner, cached_for;
    const char* types;
    int version;
    Imp imp;
  };

  // Compilers have used several lookups. With nothing in between, each must give the same IMP.
  Imp find(scenario::Route route, ObjectRef receiver, ClassRef isa, SelectorRef selector,
           Returns returns) override {
    // Only these lookups give nil a function with the selector's type of result.
    const Imp first = receiver == nullptr && !has_threads_
                          ? lookup_sender_(&receiver, selector, nullptr)->imp
                          : LookupApi::find(route, receiver, isa, selector, returns);
    if (has_threads_ || route == scenario::Route::call) {
      return first;
    }
    std::vector<Imp> others;
    if (route == scenario::Route::super || route == scenario::Route::raw_super) {
      SuperRef super{receiver, get_superclass_(isa)};
      others = {old_super_slot_(&super, selector)->imp, *super_slot_(&super, selector)};
    } else {
      std::uint64_t version = 0;
      others = {lookup_sender_(&receiver, selector, nullptr)->imp,
                *versioned_slot_(&receiver, selector, &version), lookup2_(&receiver, selector)};
    }
    const auto odd = std::ranges::find_if(others, [&](Imp other) { return other != first; });
    return odd == others.end() ? first : *odd;
  }

  bool is_listed(SelectorRef typed) override {
    const char* name = name_of(typed);
    std::vector<SelectorRef> all(copy_typed_(name, nullptr, 0));
    std::vector<const char*> types(all.size());
    const auto room = static_cast<unsigned>(all.size());
    return room != 0 && copy_typed_(name, all.data(), room) == room &&
           copy_types_(name, types.data(), room) == room && copy_types_(name, nullptr, 0) == room &&
           std::ranges::count(all, typed) == 1;
  }

  template <class Record>
  Section<Record> room_for(std::size_t count) {
    Record* begin = records_.make(Record{}, count * sizeof(Record));
    return {begin, begin};
  }

  ImageRecord* emit(const Image& image) {
    std::size_t methods = 0;
    for (const Member& member : image) {
      methods += member.lists.instance.size() + member.lists.meta.size();
    }
    ImageRecord* record = records_.make(ImageRecord{});
    record->selectors = room_for<SelectorRecord>(methods);
    record->classes = room_for<ClassRef>(image.size());
    record->categories = room_for<CategoryRecord>(image.size());
    for (const auto& [target, name, is_category, lists] : image) {
      if (is_category) {
        *record->categories.end++ = {
            "Scenario", name, emit(lists.instance, *record), emit(lists.meta, *record), {}};
      } else {
        auto* added = reinterpret_cast<ClassRecord*>(*record->classes.end++ = target);
        added->isa->methods = emit(lists.meta, *record);
        added->methods = emit(lists.instance, *record);
      }
    }
    return record;
  }

  ListRecord* emit(const std::vector<MethodSpec>& methods, ImageRecord& image) {
    const ListRecord header{nullptr, static_cast<int>(methods.size()), sizeof(MethodRecord)};
    return records_.make_list(header, methods, [&](const MethodSpec& method) {
      *image.selectors.end = {method.name, types_of(method.selector)};
      return MethodRecord{method.imp, image.selectors.end++, types_of(method.selector)};
    });
  }

  Function<void(ImageRecord*)> load_ = library_["__objc_load"];
  Function<std::uintptr_t(ObjectRef, SelectorRef, SelectorRef)> send_ = library_["objc_msgSend"];
  void* send_on_x87_ = if_present("objc_msgSend_fpret");
  void* send_in_memory_ = if_present("objc_msgSend_stret");
  Function<OldSlot*(ObjectRef*, SelectorRef, ObjectRef)> lookup_sender_ =
      library_["objc_msg_lookup_sender"];
  Function<Imp*(ObjectRef*, SelectorRef, std::uint64_t*)> versioned_slot_ =
      library_["objc_slot_lookup_version"];
  Function<Imp(ObjectRef*, SelectorRef)> lookup2_ = library_["objc_msg_lookup2"];
  Function<OldSlot*(SuperRef*, SelectorRef)> old_super_slot_ = library_["objc_slot_lookup_super"];
  Function<Imp*(SuperRef*, SelectorRef)> super_slot_ = library_["objc_slot_lookup_super2"];
  Function<unsigned(const char*, SelectorRef*, unsigned)> copy_typed_ =
      library_["sel_copyTypedSelectors_np"];
  Function<unsigned(const char*, const char**, unsigned)> copy_types_ =
      library_["sel_copyTypes_np"];
  bool has_threads_ = false;
  ForwardHook* forward_hook_ = library_["__objc_msg_forward2"];
  decltype(Hooks::forwarding_target)* proxy_hook_ = library_["objc_proxy_lookup"];
  Function<Bool(ClassRef, std::uintptr_t)> register_tag_ =
      optional("no-tagged", "objc_registerSmallObjectClass_np");
  Imp root_retain_ = optional("no-retain", "objc_retain_fast_np");
  Imp root_release_ = optional("no-retain", "objc_release_fast_np");
};

} // namespace

std::unique_ptr<Adapter> make_libobjc2_adapter(Library library) {
  return std::make_unique<Libobjc2Adapter>(std::move(library));
}

} // namespace sendcheck::fuzz
