// The exported calls on properties. In an attribute string, such as `T@"Book",&,V_book`, each part
// is a letter or a quoted name, and then its value.

#include "properties.h"

#include "../additions.h"
#include "../copied_list.h"
#include "../selector.h"

#include <cstring>
#include <span>
#include <utility>

namespace sendcheck::runtime {
namespace {

struct Attribute {
  std::string_view name, value;
};

std::vector<Attribute> attributes_of(objc_property_t property) {
  const char* text = property_getAttributes(property);
  std::vector<Attribute> attributes;
  for (std::string_view rest = text != nullptr ? text : ""; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    if (part.starts_with('"')) {
      const std::string_view name = part.substr(1, part.find('"', 1) - 1);
      attributes.push_back({name, part.substr(std::min(name.size() + 2, part.size()))});
    } else if (!part.empty()) {
      attributes.push_back({part.substr(0, 1), part.substr(1)});
    }
  }
  return attributes;
}

// Requires the runtime lock.
objc_property* find_property(Class cls, std::string_view name) {
  for (; cls != nullptr; cls = class_getSuperclass(cls)) {
    for (objc_property* property : properties_of(cls)) {
      if (property->name == name) {
        return property;
      }
    }
  }
  return nullptr;
}

bool set_property(Class cls, const char* name, const std::string& attributes, bool replaces) {
  if (cls == nullptr || name == nullptr) {
    return false;
  }
  const Lock lock(runtime_lock);
  objc_property* existing = find_property(cls, name);
  if (existing == nullptr) {
    add_property(cls, make_property(name, attributes.c_str()));
  } else if (replaces) {
    store_release(existing->attributes, lasting_copy(attributes.c_str()));
  }
  return existing == nullptr;
}

} // namespace

std::string attribute_text(const objc_property_attribute_t* attributes, unsigned count) {
  std::string text;
  for (const auto& [name, value] : std::span(attributes, count)) {
    if (value != nullptr) {
      const char* quote = std::strlen(name) > 1 ? "\"" : "";
      text.append(text.empty() ? "" : ",").append(quote).append(name).append(quote).append(value);
    }
  }
  return text;
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

objc_property_t class_getProperty(Class cls, const char* name) {
  const Lock lock(runtime_lock);
  return name ? find_property(cls, name) : nullptr;
}

objc_property_t* class_copyPropertyList(Class cls, unsigned int* count) {
  const Lock lock(runtime_lock);
  return copied_list<objc_property_t>(cls ? properties_of(cls) : properties_in(nullptr), count);
}

BOOL class_addProperty(Class cls, const char* name, const objc_property_attribute_t* attributes,
                       unsigned int count) {
  return set_property(cls, name, attribute_text(attributes, count), false);
}

void class_replaceProperty(Class cls, const char* name, const objc_property_attribute_t* attributes,
                           unsigned int count) {
  set_property(cls, name, attribute_text(attributes, count), true);
}

const char* property_getName(objc_property_t property) {
  return property ? property->name : nullptr;
}

const char* property_getAttributes(objc_property_t property) {
  return property ? load_acquire(property->attributes) : nullptr;
}

// The texts follow the list, so that one free() does for all.
objc_property_attribute_t* property_copyAttributeList(objc_property_t property,
                                                      unsigned int* count) {
  const std::vector<Attribute> attributes = attributes_of(property);
  if (count != nullptr) {
    *count = static_cast<unsigned int>(attributes.size());
  }
  std::size_t size = (attributes.size() + 1) * sizeof(objc_property_attribute_t);
  for (const auto& [name, value] : attributes) {
    size += name.size() + value.size() + 2;
  }
  auto* list =
      static_cast<objc_property_attribute_t*>(attributes.empty() ? nullptr : std::calloc(1, size));
  if (list == nullptr) {
    return nullptr;
  }
  char* end = reinterpret_cast<char*>(list + attributes.size() + 1);
  const auto append = [&end](std::string_view text) {
    return std::exchange(end, end + text.copy(end, text.size()) + 1);
  };
  std::ranges::transform(attributes, list, [&](const Attribute& each) {
    return objc_property_attribute_t{append(each.name), append(each.value)};
  });
  return list;
}

char* property_copyAttributeValue(objc_property_t property, const char* wanted) {
  for (const auto& [name, value] : attributes_of(property)) {
    if (wanted != nullptr && *wanted != '\0' && name == wanted) {
      return strndup(value.data(), value.size());
    }
  }
  return nullptr;
}
