// The audits of the calls that only this project's runtime has.
#include "fuzz/adapters/audits.h"

#include "fuzz/adapters/records.h"

#include <objc/objc-internal.h>
#include <objc/sendcheck.h>

#include <utility>

namespace sendcheck::fuzz {

namespace {

class BuiltinAudits final : public Audits {
public:
  explicit BuiltinAudits(Library library) : Audits(std::move(library)) { running = this; }

  bool ivars(ClassRef target, bool is_under_construction) override {
    const bool is_refused =
        !says_yes("class_addIvar", target, "#", is_under_construction ? UINT32_MAX : std::size_t{1},
                  std::uint8_t{0}, "c");
    return holds(is_refused, "no ivar is added to a finished class, or beyond 4 GiB") &&
           Audits::ivars(target, is_under_construction);
  }

  bool protocols(ClassRef target, bool is_under_construction) override {
    return Audits::protocols(target, is_under_construction) && takes_property(target) &&
           (is_under_construction || takes_lists_of_category(target));
  }

  bool calls(ClassRef target, bool is_under_construction) override {
    const bool agree =
        Audits::calls(target, is_under_construction) && caches_what_it_finds(target) &&
        takes_nothing_twice(target) && announces_each_class_once() &&
        (is_under_construction ||
         (asks_hooks(target) && is_in_its_image(target) && has_faithful_duplicate(target)));
    return logs_lookups(target) && agree; // It empties the caches, as the model expects.
  }

private:
  [[nodiscard]] void* find(ClassRef start, void* selector) const {
    return call("sendcheck_lookup", start, selector, unsigned{SENDCHECK_LOOKUP_NOCACHE});
  }

  /// The IMP that a send would find, from the lists alone.
  [[nodiscard]] void* search(ClassRef start, void* selector) const {
    for (ClassRef holder = start; holder != nullptr; holder = superclass_of(holder)) {
      for (void* method : copied("class_copyMethodList", holder)) {
        if (call("method_getName", method) == selector) {
          return call("method_getImplementation", method);
        }
      }
    }
    return library_.find("_objc_msgForward");
  }

  bool takes_property(ClassRef target) {
    const char* name = new_name();
    const objc_property_attribute_t type{"T", "i"};
    const auto add = [&] { return says_yes("class_addProperty", target, name, &type, 1U); };
    return holds(add() && !add() && has_property(target, name),
                 "a class takes each property once, and then has it");
  }

  bool has_property(ClassRef target, const char* name) const {
    return is_text(
        call<const char*>("property_getAttributes", call("class_getProperty", target, name)), "Ti");
  }

  bool takes_lists_of_category(ClassRef target) {
    struct Protocols {
      sendcheck_protocol_list header;
      sendcheck_protocol* first;
    };
    struct Properties {
      std::uint32_t entry_size, count;
      const char *name, *attributes;
    };
    auto* protocol = records_.make(sendcheck_protocol{nullptr, new_name(), nullptr});
    auto* properties = records_.make(Properties{2 * sizeof(char*), 1, new_name(), "Ti"});
    std::array<void*, 3> tables{
        protocol, records_.make(*protocol), // Another image would have a record of its own.
        records_.make(sendcheck_category{"Audit", reinterpret_cast<Class>(target), nullptr, nullptr,
                                         &records_.make(Protocols{{1}, protocol})->header,
                                         properties})};
    sendcheck_image image{};
    image.size = sizeof image;
    image.protocols = {tables.data(), &tables[1]};
    image.protocol_references = {&tables[1], &tables[2]};
    image.categories = {&tables[2], tables.data() + tables.size()};
    call<void>("sendcheck_load_image", &image);
    return holds(tables[1] == protocol, "a reference leads to the first protocol of its name") &&
           has_gained(target, protocol) &&
           holds(has_property(target, properties->name), "a class has its category's properties");
  }

  bool caches_what_it_finds(ClassRef target) const {
    std::vector cached = copied<objc_imp_cache_entry>("class_copyImpCache", target);
    cached.resize(std::min<std::size_t>(cached.size(), 8));
    return std::ranges::all_of(cached, [&](const objc_imp_cache_entry& entry) {
      return holds(reinterpret_cast<void*>(entry.imp) == search(target, entry.sel),
                   "a cache holds what a search of the lists finds") &&
             holds(says_yes("sel_isMapped", entry.sel) &&
                       call("sel_lookUpByName", call("sel_getName", entry.sel)) == entry.sel,
                   "a cached selector is registered under its name");
    });
  }

  bool takes_nothing_twice(ClassRef target) const {
    std::vector<void*> names, imps;
    std::vector<const char*> types;
    for (MethodRef method : some_methods(target)) {
      const auto* description = call<objc_method_description*>("method_getDescription", method);
      if (std::ranges::count(names, description->name) == 0) {
        names.push_back(description->name);
        types.push_back(description->types);
        imps.push_back(search(target, description->name));
      }
    }
    const auto count = static_cast<std::uint32_t>(names.size());
    const std::vector refused =
        copied("class_addMethodsBulk", target, names.data(), imps.data(), types.data(), count);
    call<void>("class_replaceMethodsBulk", target, names.data(), imps.data(), types.data(), count);
    return holds(std::ranges::is_permutation(refused, names),
                 "class_addMethodsBulk refuses the methods that a class has");
  }

  bool logs_lookups(ClassRef target) {
    call<void>(
        "logObjcMessageSends", +[](Bool, const char* start, const char* holder, void*) {
          running->is_log_right_ = running->is_log_right_ && is_text(start, holder);
          return 0;
        });
    const bool finds = std::ranges::all_of(some_methods(target), [&](MethodRef method) {
      void* selector = call("method_getName", method);
      return call("sendcheck_lookup", target, selector, 0U) == search(target, selector);
    });
    const bool has_cached = !copied<objc_imp_cache_entry>("class_copyImpCache", target).empty();
    call<void>("logObjcMessageSends", nullptr);
    return holds(finds && is_log_right_,
                 "a logged lookup finds and names the class's own method") &&
           holds(!has_cached, "a logger can keep a method out of the cache");
  }

  void forget(const std::string& name) override {
    Audits::forget(name);
    announced_.erase(name);
  }

  bool announces_each_class_once() {
    if (!std::exchange(is_listening_, true)) {
      call<void>(
          "_objc_addWillInitializeClassFunc",
          +[](void*, ClassRef announced) {
            running->announced_.insert(running->name_of(announced));
          },
          nullptr);
    }
    return holds(std::ranges::adjacent_find(announced_) == announced_.end(),
                 "a listener hears of each class's +initialize once");
  }

  bool asks_hooks(ClassRef target) {
    if (older_class_hook_ == nullptr) {
      call<void>(
          "objc_setHook_getClass",
          +[](const char* name, ClassRef* found) -> Bool {
            // A hook may look for the class first, and must not be asked again.
            if (!is_text(name, "#") || running->call("objc_getClass", name) != nullptr) {
              return running->older_class_hook_(name, found);
            }
            *found = running->hooked_;
            return 1;
          },
          &older_class_hook_);
    }
    hooked_ = target;
    return holds(call("objc_getClass", "#") == target, "a hook is asked for an unknown class");
  }

  const std::vector<ClassRef>& made_at_run_time(ClassRef ancestor) {
    BlockRecord visitor{};
    visitor.invoke = [](ObjectRef, SelectorRef visited, SelectorRef) {
      running->visited_.push_back(reinterpret_cast<ClassRef>(visited));
      return std::uintptr_t{0};
    };
    visited_.clear();
    call<void>("objc_enumerateClasses", OBJC_DYNAMIC_CLASSES, "", nullptr, ancestor, &visitor);
    return visited_;
  }

  // A scenario's compiled classes are on the heap, and so in no file.
  bool is_in_its_image(ClassRef target) {
    bool is_in_none = call("class_getImageName", target) == nullptr;
    for (const char* image : copied<const char*>("objc_copyImageNames")) {
      is_in_none = is_in_none && copied("objc_copyClassesForImage", image).empty() &&
                   copied("objc_copyClassNamesForImage", image).empty();
    }
    const std::vector realized = copied<ClassRef>("objc_copyRealizedClassList");
    const auto descends = [&](ClassRef below) {
      while (below != nullptr && superclass_of(below) != target) {
        below = superclass_of(below);
      }
      return below != nullptr;
    };
    return holds(is_in_none, "a class that no file holds is in no image") &&
           holds(std::ranges::count(realized, target) == 1,
                 "a class in use is listed as realized") &&
           holds(std::ranges::all_of(made_at_run_time(target), descends),
                 "objc_enumerateClasses keeps to the subclasses of the class that it is given");
  }

  bool has_faithful_duplicate(ClassRef target) {
    // A class must outlive its duplicate, and only a compiled one is sure to.
    if (std::ranges::count(made_at_run_time(nullptr), target) != 0) {
      return true;
    }
    auto* duplicate = call<ClassRef>("objc_duplicateClass", target, new_name(), std::size_t{0});
    return holds(std::ranges::all_of(some_methods(target),
                                     [&](MethodRef method) {
                                       void* selector = call("method_getName", method);
                                       return find(duplicate, selector) == search(target, selector);
                                     }),
                 "a duplicate has the methods of its original");
  }

  // The runtime's callbacks take no context.
  static inline BuiltinAudits* running = nullptr;
  Records records_;
  std::multiset<std::string> announced_;
  std::vector<ClassRef> visited_;
  Bool (*older_class_hook_)(const char*, ClassRef*) = nullptr;
  ClassRef hooked_ = nullptr;
  bool is_listening_ = false;
  bool is_log_right_ = true;
};

} // namespace

std::unique_ptr<Audits> make_builtin_audits(Library library) {
  return std::make_unique<BuiltinAudits>(std::move(library));
}

} // namespace sendcheck::fuzz
