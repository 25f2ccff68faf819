#include "fuzz/adapters/common_api.h"

#include "fuzz/adapters/adapters.h"
#include "scenario/shape_text.h"

#include <cstdlib>

namespace sendcheck::fuzz {

namespace {

/// Takes over an array that a runtime has allocated.
template <class Item>
std::vector<Item> adopt_array(Item* items, unsigned count) {
  std::vector<Item> copy(items, items + (items != nullptr ? count : 0));
  std::free(static_cast<void*>(items));
  return copy;
}

} // namespace

CommonApi::CommonApi(Library library, reference::Profile profile)
    : library_(std::move(library)), profile_(std::move(profile)) {
  rule_out_wide_vectors(profile_);
}

Library::Symbol CommonApi::optional(reference::Quirk lack, const char* symbol) {
  if (library_.find(symbol) == nullptr && profile_.has(lack) == nullptr) {
    profile_.differences.push_back({lack, std::string("it has no ") + symbol});
  }
  return if_present(symbol);
}

void CommonApi::forget_scenario() {
  records_.clear();
  types_.clear();
  hidden_.clear();
}

const char* CommonApi::types_of(SelectorRef selector) const {
  const auto declared = types_.find(selector);
  return declared == types_.end() ? scenario::default_encoding : declared->second;
}

SelectorRef CommonApi::declare(SelectorRef selector, const char* types) {
  types_[selector] = types;
  return register_typed_name_ != nullptr ? register_typed_name_(name_of(selector), types)
                                         : selector;
}

Imp CommonApi::implementation(ClassRef holder, SelectorRef selector, Returns returns) {
  const bool is_special =
      returns == Returns::through_first_argument && get_implementation_in_memory_ != nullptr;
  return (is_special ? get_implementation_in_memory_ : get_implementation_)(holder, selector);
}

Imp CommonApi::block_imp(BlockRecord& block) {
  block.isa = block_class();
  const Imp imp = block_imp_(&block);
  return get_block_(imp) == &block ? imp : nullptr;
}

void CommonApi::add_hidden(ClassRef holder, const char* name, Imp imp) {
  hidden_.insert(name);
  add(holder, selector(name), imp);
}

void CommonApi::add_counting_methods(ClassRef target, Imp retain, Imp release) {
  static CommonApi* adapter;
  adapter = this;
  add(target, selector("retain"), retain);
  add(target, selector("release"), release);
  add(metaclass(target), selector("alloc"), [](ObjectRef self, SelectorRef, SelectorRef) {
    return reinterpret_cast<std::uintptr_t>(adapter->create(static_cast<ClassRef>(self)));
  });
}

MethodInfo CommonApi::describe(MethodRef method) {
  return {method_name_(method), method_types_(method),
          method_imp_ != nullptr ? method_imp_(method) : nullptr};
}

std::vector<MethodRef> CommonApi::methods_of(ClassRef holder) {
  unsigned count = 0;
  MethodRef* array = copy_methods_(holder, &count);
  std::vector<MethodRef> methods = adopt_array(array, count);
  std::erase_if(methods, [&](MethodRef method) {
    return !hidden_.empty() && hidden_.contains(name_of(method_name_(method)));
  });
  return methods;
}

ClassRef CommonApi::class_named(const char* name, scenario::Side side) {
  if (side == scenario::Side::meta) {
    return get_metaclass_ != nullptr ? get_metaclass_(name) : metaclass(get_class_(name));
  }
  // If the two calls disagree, the answer is a pointer that is no class.
  ClassRef found = look_up_class_(name);
  return found == get_class_(name) ? found : reinterpret_cast<ClassRef>(this);
}

std::vector<ClassRef> CommonApi::all_classes() {
  std::vector<ClassRef> classes(static_cast<std::size_t>(class_list_(nullptr, 0)));
  const int stored = class_list_(classes.data(), static_cast<int>(classes.size()));
  classes.resize(std::min(classes.size(), static_cast<std::size_t>(stored)));
  if (copy_classes_ != nullptr) {
    unsigned count = 0;
    ClassRef* array = copy_classes_(&count);
    // Of two lists that differ, one is wrong, and so is their sum.
    if (const auto copied = adopt_array(array, count);
        !std::ranges::is_permutation(copied, classes)) {
      classes.insert(classes.end(), copied.begin(), copied.end());
    }
  }
  return classes;
}

} // namespace sendcheck::fuzz
