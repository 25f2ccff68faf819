#include "fuzz/adapters/common_api.h"

#include "fuzz/adapters/adapters.h"
#include "scenario/shape_text.h"

#include <cstdlib>
#include <cstring>
#include <utility>

namespace sendcheck::fuzz {

namespace {

/// An encoding without what runtimes keep or drop as they please: offsets and `const`.
std::string bare(const char* encoding) {
  std::string text = encoding != nullptr ? encoding : "";
  std::erase_if(text,
                [](char letter) { return letter == 'r' || (letter >= '0' && letter <= '9'); });
  return text;
}

/// The result's type and each argument's. In a scenario's encodings, an offset ends each.
std::vector<std::string> parts_of(std::string_view encoding) {
  std::vector<std::string> parts;
  std::string part;
  for (const char letter : encoding) {
    const bool is_nested = std::ranges::count(part, '{') != std::ranges::count(part, '}');
    if (letter < '0' || letter > '9' || is_nested) {
      part += letter;
    } else if (!part.empty()) {
      parts.push_back(bare(std::exchange(part, {}).c_str()));
    }
  }
  return parts;
}

std::string adopt_bare(char* encoding) {
  std::string text = bare(encoding);
  std::free(encoding);
  return text;
}

} // namespace

CommonApi::CommonApi(Library library, reference::Profile profile)
    : library_(std::move(library)), profile_(std::move(profile)) {
  rule_out_wide_vectors(profile_);
  optional("no-ivars", "class_addIvar");
  optional("no-protocols", "objc_allocateProtocol");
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
  audits_.reset();
}

const char* CommonApi::types_of(SelectorRef selector) const {
  const auto declared = types_.find(selector);
  return declared == types_.end() ? scenario::default_encoding : declared->second;
}

SelectorRef CommonApi::declare(SelectorRef selector, const char* types) {
  types_[selector] = types;
  if (register_typed_name_ == nullptr) {
    return selector;
  }
  SelectorRef typed = register_typed_name_(name_of(selector), types);
  // Offsets depend on the compiler, and are no part of a selector's types.
  const char* respelled = aliases_.emplace_back(std::string(types) + '0').c_str();
  const bool is_sound =
      holds(typed != nullptr && is_equal_(typed, selector) != 0 &&
                bare(selector_types_(typed)) == bare(types),
            "a typed selector has the name and types that it was registered with") &&
      holds(typed == register_typed_name_(name_of(typed), respelled),
            "encodings that differ only in an offset give one selector") &&
      holds(is_listed(typed), "a typed selector is listed once among those of its name");
  return is_sound ? typed : nullptr;
}

Imp CommonApi::implementation(ClassRef holder, SelectorRef selector, Returns returns) {
  const bool is_special =
      returns == Returns::through_first_argument && get_implementation_in_memory_ != nullptr;
  return (is_special ? get_implementation_in_memory_ : get_implementation_)(holder, selector);
}

Imp CommonApi::block_imp(BlockRecord& block) {
  block.isa = block_class();
  return block_imp_(&block);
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
  const char* types = method_types_(method);
  return {method_name_(method), splits_rightly(method, types) ? types : nullptr,
          method_imp_ != nullptr ? method_imp_(method) : nullptr};
}

bool CommonApi::splits_rightly(MethodRef method, const char* types) {
  // Compilers do not agree on how to encode a vector.
  if (copy_result_type_ == nullptr || types == nullptr || std::strchr(types, '!') != nullptr ||
      std::strpbrk(types, "0123456789") == nullptr) {
    return true;
  }
  const std::vector<std::string> parts = parts_of(types);
  bool is_right = !parts.empty() && argument_count_(method) == parts.size() - 1 &&
                  adopt_bare(copy_result_type_(method)) == parts[0];
  for (unsigned index = 1; is_right && index < parts.size(); ++index) {
    is_right = adopt_bare(copy_argument_type_(method, index - 1)) == parts[index];
  }
  return holds(is_right, "the types of a result and its arguments add up to the encoding");
}

std::vector<MethodRef> CommonApi::methods_of(ClassRef holder) {
  // The count must be written even where there is no list.
  unsigned count = 1, count_of_nil = 1;
  MethodRef* array = copy_methods_(holder, &count);
  std::vector<MethodRef> methods = adopt_array(array, count);
  if (!holds((array != nullptr || count == 0) && copy_methods_(nullptr, &count_of_nil) == nullptr &&
                 count_of_nil == 0,
             "class_copyMethodList counts zero when it gives no list")) {
    return {};
  }
  std::erase_if(methods, [&](MethodRef method) {
    return !hidden_.empty() && hidden_.contains(name_of(method_name_(method)));
  });
  return methods;
}

ClassRef CommonApi::class_named(const char* name, scenario::Side side) {
  // A program may build each name in the same buffer.
  static std::array<char, 2 * scenario::limits::name_bytes> buffer;
  name = std::strncpy(buffer.data(), name, buffer.size() - 1);
  if (side == scenario::Side::meta) {
    return get_metaclass_ != nullptr ? get_metaclass_(name) : metaclass(get_class_(name));
  }
  ClassRef found = look_up_class_(name);
  bool agree = found == get_class_(name) && (found == nullptr || found == require_class_(name));
  if (found != nullptr && register_alias_ != nullptr) {
    // No scenario can spell a name that holds '#', and an alias cannot be taken back.
    const char* alias = aliases_.emplace_back("alias#" + std::to_string(aliases_.size())).c_str();
    register_alias_(found, alias);
    agree = agree && get_class_(alias) == found;
  }
  return holds(agree, "each call that finds a class by a name or an alias gives the same")
             ? found
             : reinterpret_cast<ClassRef>(this); // That is no class.
}

std::vector<ClassRef> CommonApi::all_classes() {
  std::vector<ClassRef> classes(static_cast<std::size_t>(class_list_(nullptr, 0)));
  const int stored = class_list_(classes.data(), static_cast<int>(classes.size()));
  classes.resize(std::min(classes.size(), static_cast<std::size_t>(stored)));
  std::vector<ClassRef> half(classes.size() / 2 + 1);
  class_list_(half.data(), static_cast<int>(half.size() - 1));
  if (!holds(half.back() == nullptr && std::ranges::count(half, nullptr) == 1,
             "objc_getClassList fills a short buffer, and no more")) {
    classes.insert(classes.end(), half.begin(), half.end());
    std::erase(classes, nullptr);
  }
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

void CommonApi::dispose(ClassRef target) {
  const auto do_it = [&] { dispose_(target); };
  audits_ != nullptr ? audits_->dispose(target, do_it) : do_it();
}

Audits& CommonApi::audits() {
  return *(audits_ != nullptr ? audits_ : audits_ = make_audits());
}

bool CommonApi::audit(Topic topic, ClassRef target, bool is_under_construction) {
  constexpr std::array checks{&Audits::ivars, &Audits::protocols, &Audits::calls};
  return (audits().*checks.at(scenario::index_of(topic)))(target, is_under_construction);
}

} // namespace sendcheck::fuzz
