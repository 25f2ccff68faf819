#include "props/properties/runtime_api.h"

#include <algorithm>

namespace sendcheck::props {

std::vector<SEL> RuntimeApi::restart(std::size_t count) const {
  reset();
  std::vector<SEL> selectors;
  for (std::size_t index = 0; index < count; ++index) {
    selectors.push_back(register_selector(('s' + std::to_string(index)).c_str()));
  }
  return selectors;
}

RootClass::RootClass(const RuntimeApi& runtime, std::span<const sendcheck_method> methods,
                     Placement where)
    : runtime_(runtime), list_(sizeof(sendcheck_method_list) + methods.size_bytes()) {
  auto* list = reinterpret_cast<sendcheck_method_list*>(list_.data());
  *list = {sizeof(sendcheck_method), static_cast<std::uint32_t>(methods.size())};
  std::copy(methods.begin(), methods.end(), reinterpret_cast<sendcheck_method*>(list + 1));

  description_.flags = SENDCHECK_CLASS_ROOT;
  description_.instance_size = sizeof(Class);
  description_.name = "Root";
  meta_description_ = description_;
  meta_description_.flags |= SENDCHECK_CLASS_META;
  auto* const meta = reinterpret_cast<Class>(&metaclass_);
  class_ = {meta, nullptr, runtime.empty_cache, nullptr, &description_};
  metaclass_ = {meta, get(), runtime.empty_cache, nullptr, &meta_description_};

  void* class_entry = &class_;
  void* category_entry = &category_;
  sendcheck_image image{};
  image.size = sizeof(image);
  image.classes = {&class_entry, &class_entry + 1};
  if (where == Placement::category) {
    category_ = {"Extra", get(), list, nullptr, nullptr, nullptr};
    image.categories = {&category_entry, &category_entry + 1};
  } else {
    description_.methods = list;
  }
  runtime.load_image(&image);
}

RootClass::~RootClass() {
  runtime_.reset();
}

std::span<const sendcheck_method> RootClass::methods() const {
  const auto* list = reinterpret_cast<const sendcheck_method_list*>(list_.data());
  return {reinterpret_cast<const sendcheck_method*>(list + 1), list->count};
}

} // namespace sendcheck::props
