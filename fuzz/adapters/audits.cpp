#include "fuzz/adapters/audits.h"

#include <cstring>
#include <utility>

namespace sendcheck::fuzz {

namespace {

struct Field {
  const char* type;
  std::uint8_t log2_size; ///< And of its alignment.
};

// Each but the last needs padding before the next.
constexpr std::array<Field, 4> fields{{{"c", 0}, {"d", 3}, {"s", 1}, {"i", 2}}};

std::size_t size_of(const char* type) {
  const auto found =
      std::ranges::find_if(fields, [&](const Field& field) { return is_text(type, field.type); });
  return found == fields.end() ? 0 : std::size_t{1} << found->log2_size;
}

} // namespace

const char* Audits::new_name() {
  return names_.emplace_back("audit#" + std::to_string(names_.size())).c_str();
}

void Audits::dispose(ClassRef target, const std::function<void()>& dispose_of_it) {
  const std::string name = name_of(target);
  dispose_of_it();
  if (call("objc_lookUpClass", name.c_str()) == nullptr) {
    forget(name);
  }
}

void Audits::forget(const std::string& name) {
  ivar_names_.erase(name);
  protocols_.erase(name);
  versions_.erase(name);
}

bool Audits::add_ivars(ClassRef target) {
  std::vector<const char*>& names = ivar_names_[name_of(target)];
  return std::ranges::all_of(fields, [&](const Field& field) {
    const auto add = [&, name = names.emplace_back(new_name())] {
      return says_yes("class_addIvar", target, name, size_of(field.type), field.log2_size,
                      field.type);
    };
    return holds(add() && !add(), "a class under construction takes each ivar once");
  });
}

bool Audits::lays_out_rightly(ClassRef target, ClassRef owner) const {
  const auto size = [&](ClassRef of) { return call<std::size_t>("class_getInstanceSize", of); };
  // Its own ivars may use the padding at the end of its superclass.
  ClassRef above = superclass_of(owner);
  std::size_t end = above == nullptr || may_overlap_
                        ? sizeof(void*)
                        : std::max(sizeof(void*), size(above) - (sizeof(void*) - 1));
  return std::ranges::all_of(copied("class_copyIvarList", owner), [&](void* ivar) {
    const auto* name = call<const char*>("ivar_getName", ivar);
    const std::size_t bytes = size_of(call<const char*>("ivar_getTypeEncoding", ivar));
    const auto offset = call<std::size_t>("ivar_getOffset", ivar);
    return holds(call("class_getInstanceVariable", target, name) == ivar,
                 "an ivar is found by its name, from its class and from a subclass") &&
           holds(bytes != 0 && offset % bytes == 0, "an ivar keeps its type, and is aligned") &&
           holds(offset >= std::exchange(end, offset + bytes) && end <= size(owner),
                 "an ivar lies after the one before it, and inside the instance");
  });
}

bool Audits::ivars(ClassRef target, bool is_under_construction) {
  if (is_under_construction) {
    return add_ivars(target);
  }
  for (ClassRef owner = target; owner != nullptr; owner = superclass_of(owner)) {
    const auto added = ivar_names_.find(name_of(owner));
    const auto is_named = [&](void* ivar, const char* name) {
      return is_text(call<const char*>("ivar_getName", ivar), name);
    };
    if (!holds(added == ivar_names_.end() ||
                   std::ranges::equal(copied("class_copyIvarList", owner), added->second, is_named),
               "a class lists the ivars that it was given, in their order") ||
        !lays_out_rightly(target, owner)) {
      return false;
    }
  }
  return holds(call("class_getInstanceVariable", target, "#") == nullptr &&
                   call("class_getClassVariable", target, "#") == nullptr,
               "no ivar is found by a name that none has");
}

bool Audits::has_gained(ClassRef target, void* protocol) {
  std::multiset<void*>& given = protocols_[name_of(target)];
  given.insert(protocol);
  ClassRef above = superclass_of(target);
  return holds(says_yes("class_conformsToProtocol", target, protocol) &&
                   (above == nullptr || !says_yes("class_conformsToProtocol", above, protocol)),
               "a class conforms to a protocol that it was given, and its superclass does not") &&
         holds(std::ranges::is_permutation(copied("class_copyProtocolList", target), given),
               "a class lists each protocol that it was given once");
}

bool Audits::protocols(ClassRef target, bool /*is_under_construction*/) {
  void* adopted = call("objc_allocateProtocol", new_name());
  call<void>("objc_registerProtocol", adopted);
  const char* name = new_name();
  void* protocol = call("objc_allocateProtocol", name);
  call<void>("protocol_addProtocol", protocol, adopted);
  call<void>("objc_registerProtocol", protocol);
  const auto add = [&] { return says_yes("class_addProtocol", target, protocol); };
  return holds(call("objc_getProtocol", name) == protocol &&
                   std::ranges::count(copied("objc_copyProtocolList"), protocol) == 1,
               "a registered protocol is found by its name, and is listed once") &&
         holds(add() && !add(), "a class takes each protocol once") &&
         has_gained(target, protocol) &&
         holds(says_yes("class_conformsToProtocol", target, adopted),
               "a class conforms to what its protocols adopt");
}

std::vector<MethodRef> Audits::some_methods(ClassRef holder) const {
  std::vector<MethodRef> methods = copied<MethodRef>("class_copyMethodList", holder);
  methods.resize(std::min<std::size_t>(methods.size(), 8));
  return methods;
}

bool Audits::agree_on_method(MethodRef method) const {
  const auto* name = call<const char*>("sel_getName", call("method_getName", method));
  void* selector = call("sel_registerName", name);
  if (!holds(!has("sel_getUid") || says_yes("sel_isEqual", call("sel_getUid", name), selector),
             "sel_getUid gives the selector that sel_registerName does")) {
    return false;
  }
  // Compilers do not agree on how to encode a vector.
  if (!has("method_getReturnType") ||
      std::strchr(call<const char*>("method_getTypeEncoding", method), '!') != nullptr) {
    return true;
  }
  std::array<char, 128> result{}, receiver{};
  call<void>("method_getReturnType", method, result.data(), result.size());
  call<void>("method_getArgumentType", method, 0U, receiver.data(), receiver.size());
  const auto is_copy_of = [](char* copy, const char* text) {
    const bool is_same = is_text(copy, text);
    std::free(copy);
    return is_same;
  };
  return holds(is_copy_of(call<char*>("method_copyReturnType", method), result.data()) &&
                   is_copy_of(call<char*>("method_copyArgumentType", method, 0U), receiver.data()),
               "a type is the same in a buffer as in a copy");
}

bool Audits::agree_on_instances(ClassRef target) {
  constexpr std::size_t extra = 16;
  if (call<std::size_t>("class_getInstanceSize", target) < sizeof(void*)) {
    return true; // GCC's runtime leaves it to the program to give a new root its isa.
  }
  void* object = call("class_createInstance", target, extra);
  if (reinterpret_cast<std::uintptr_t>(object) % alignof(void*) != 0) {
    return true; // libobjc2 makes a tagged pointer of a class that has a tag.
  }
  const auto has_extra_bytes = [&] {
    auto* indexed = call<char*>("object_getIndexedIvars", object);
    return indexed ==
               static_cast<char*>(object) + call<std::size_t>("class_getInstanceSize", target) &&
           std::count(indexed, indexed + extra, 0) == extra;
  };
  const bool agree =
      holds(is_text(call<const char*>("object_getClassName", object), name_of(target)),
            "an object gives the name of its class") &&
      holds(!has("object_getIndexedIvars") || has_extra_bytes(),
            "an object's extra bytes follow its ivars, and are zero");
  call("object_dispose", object);
  return agree;
}

// The names of GCC's first runtime, which libobjc2 still has.
bool Audits::agree_with_older_calls(ClassRef target) const {
  const char* name = name_of(target);
  void* metaclass = call("objc_getMetaClass", name);
  std::size_t times = 0;
  for (void* state = nullptr; void* next = call("objc_next_class", &state);) {
    times += next == target ? 1 : 0;
  }
  return holds(call("objc_get_class", name) == target &&
                   call("objc_lookup_class", name) == target &&
                   call("objc_get_meta_class", name) == metaclass && times == 1,
               "the older calls find a class as the newer ones do") &&
         std::ranges::all_of(some_methods(target), [&](MethodRef method) {
           void* selector = call("method_getName", method);
           void* slot = call("objc_get_slot2", target, selector, nullptr);
           return holds((slot != nullptr) == (call("objc_get_slot", target, selector) != nullptr) &&
                            (slot == nullptr || call("class_getMethodImplementation", target,
                                                     selector) == *static_cast<void**>(slot)),
                        "the older lookups find what the newer ones do");
         });
}

bool Audits::calls(ClassRef target, bool is_under_construction) {
  if (has("class_setVersion")) {
    int& version = versions_[name_of(target)];
    if (!holds(call<int>("class_getVersion", target) == version, "a class keeps its version")) {
      return false;
    }
    call<void>("class_setVersion", target, ++version);
  }
  return is_under_construction ||
         (std::ranges::all_of(some_methods(target),
                              [&](MethodRef method) { return agree_on_method(method); }) &&
          agree_on_instances(target) &&
          (!has("objc_get_slot") || !has("objc_next_class") || agree_with_older_calls(target)));
}

} // namespace sendcheck::fuzz
