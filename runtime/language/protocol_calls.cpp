// The exported calls that read and make protocols.

#include "../copied_list.h"
#include "../protocols.h"
#include "../selector.h"
#include "properties.h"

#include <objc/objc-internal.h>

#include <cstring>

using namespace sendcheck::runtime;

namespace {

using Stage = ProtocolContents::Stage;

sendcheck_protocol* record_of(Protocol* protocol) {
  return reinterpret_cast<sendcheck_protocol*>(protocol);
}

// The helpers require the runtime lock.

// The first answer that is not null, from a protocol or those that it adopts.
template <class Question>
auto search_from(const sendcheck_protocol* protocol, const Question& question)
    -> decltype(question(protocol)) {
  if (protocol == nullptr) {
    return {};
  }
  auto answer = question(protocol);
  for (const sendcheck_protocol* adopted : contents_of(protocol).adopted) {
    answer = answer ? answer : search_from(adopted, question);
  }
  return answer;
}

bool conforms(const sendcheck_protocol* protocol, Protocol* wanted) {
  return search_from(protocol, [wanted](const sendcheck_protocol* each) {
    return std::strcmp(each->name, record_of(wanted)->name) == 0;
  });
}

bool class_conforms(Class cls, Protocol* wanted) {
  return std::ranges::any_of(protocols_of(cls),
                             [wanted](const auto* each) { return conforms(each, wanted); });
}

const ProtocolMethod* find_method(Protocol* protocol, SEL selector, BOOL is_required,
                                  BOOL is_instance) {
  return search_from(record_of(protocol), [&](const sendcheck_protocol* each) {
    const auto& methods = contents_of(each).methods(is_required, is_instance);
    const auto found = std::ranges::find(
        methods, selector, [](const ProtocolMethod& method) { return method.description.name; });
    return found != methods.end() ? &*found : nullptr;
  });
}

// A list holds its own image's records, and a program knows only the first of each name.
Protocol** copied_protocols(std::vector<sendcheck_protocol*> protocols, unsigned int* count) {
  for (sendcheck_protocol*& protocol : protocols) {
    sendcheck_protocol* first = protocol_named(protocol->name);
    protocol = first != nullptr ? first : protocol;
  }
  return copied_list<Protocol*>(protocols, count);
}

// Null, with a warning, unless the protocol is under construction.
ProtocolContents* open_contents(Protocol* protocol, const char* caller) {
  ProtocolContents* contents = protocol ? &contents_of(record_of(protocol)) : nullptr;
  if (contents != nullptr && contents->stage != Stage::under_construction) {
    warn("%s: protocol '%s' is not under construction!", caller, protocol_getName(protocol));
    return nullptr;
  }
  return contents;
}

} // namespace

Protocol* objc_getProtocol(const char* name) {
  const Lock lock(runtime_lock);
  return name ? reinterpret_cast<Protocol*>(protocol_named(name)) : nullptr;
}

Protocol** objc_copyProtocolList(unsigned int* count) {
  const Lock lock(runtime_lock);
  return copied_list<Protocol*>(named_protocols(), count);
}

const char* protocol_getName(Protocol* protocol) {
  return protocol ? record_of(protocol)->name : "nil";
}

BOOL protocol_isEqual(Protocol* protocol, Protocol* other) {
  return protocol == other ||
         (protocol && other && std::strcmp(record_of(protocol)->name, record_of(other)->name) == 0);
}

BOOL protocol_conformsToProtocol(Protocol* protocol, Protocol* other) {
  const Lock lock(runtime_lock);
  return other && conforms(record_of(protocol), other);
}

objc_method_description protocol_getMethodDescription(Protocol* protocol, SEL selector,
                                                      BOOL is_required, BOOL is_instance) {
  const Lock lock(runtime_lock);
  const ProtocolMethod* method = find_method(protocol, selector, is_required, is_instance);
  return method ? method->description : objc_method_description{};
}

const char* _protocol_getMethodTypeEncoding(Protocol* protocol, SEL selector, BOOL is_required,
                                            BOOL is_instance) {
  const Lock lock(runtime_lock);
  const ProtocolMethod* method = find_method(protocol, selector, is_required, is_instance);
  return method ? method->extended_types : nullptr;
}

objc_method_description* protocol_copyMethodDescriptionList(Protocol* protocol, BOOL is_required,
                                                            BOOL is_instance, unsigned int* count) {
  const Lock lock(runtime_lock);
  std::vector<objc_method_description> descriptions;
  if (protocol != nullptr) {
    for (const auto& method : contents_of(record_of(protocol)).methods(is_required, is_instance)) {
      descriptions.push_back(method.description);
    }
  }
  return copied_list<objc_method_description>(descriptions, count);
}

objc_property_t protocol_getProperty(Protocol* protocol, const char* name, BOOL is_required,
                                     BOOL is_instance) {
  const Lock lock(runtime_lock);
  const auto find_own = [&](const sendcheck_protocol* each) {
    const auto& properties = contents_of(each).properties(is_instance);
    const auto found = std::ranges::find(properties, std::string_view(name), &objc_property::name);
    return found != properties.end() ? *found : nullptr;
  };
  return name && is_required ? search_from(record_of(protocol), find_own) : nullptr;
}

objc_property_t* protocol_copyPropertyList2(Protocol* protocol, unsigned int* count,
                                            BOOL is_required, BOOL is_instance) {
  const Lock lock(runtime_lock);
  return copied_list<objc_property_t>(protocol && is_required
                                          ? contents_of(record_of(protocol)).properties(is_instance)
                                          : properties_in(nullptr),
                                      count);
}

objc_property_t* protocol_copyPropertyList(Protocol* protocol, unsigned int* count) {
  return protocol_copyPropertyList2(protocol, count, YES, YES);
}

Protocol** protocol_copyProtocolList(Protocol* protocol, unsigned int* count) {
  const Lock lock(runtime_lock);
  return copied_protocols(
      protocol ? contents_of(record_of(protocol)).adopted : protocols_in(nullptr), count);
}

Protocol* objc_allocateProtocol(const char* name) {
  const Lock lock(runtime_lock);
  return name && !protocol_named(name) ? reinterpret_cast<Protocol*>(make_protocol(name)) : nullptr;
}

void objc_registerProtocol(Protocol* protocol) {
  const Lock lock(runtime_lock);
  if (ProtocolContents* contents = open_contents(protocol, __func__)) {
    contents->stage = Stage::registered;
    register_protocol(record_of(protocol), Records::as_declared);
  }
}

void protocol_addProtocol(Protocol* protocol, Protocol* adopted) {
  const Lock lock(runtime_lock);
  ProtocolContents* contents = adopted ? open_contents(protocol, __func__) : nullptr;
  if (contents != nullptr && contents_of(record_of(adopted)).stage == Stage::under_construction) {
    warn("%s: added protocol '%s' is still under construction!", __func__,
         protocol_getName(adopted));
  } else if (contents != nullptr) {
    contents->adopted.push_back(record_of(adopted));
  }
}

void protocol_addMethodDescription(Protocol* protocol, SEL selector, const char* types,
                                   BOOL is_required, BOOL is_instance) {
  const Lock lock(runtime_lock);
  if (ProtocolContents* contents = open_contents(protocol, __func__)) {
    contents->methods(is_required, is_instance)
        .push_back({{selector, const_cast<char*>(lasting_copy(types ? types : ""))}, nullptr});
  }
}

void protocol_addProperty(Protocol* protocol, const char* name,
                          const objc_property_attribute_t* attributes, unsigned int count,
                          BOOL is_required, BOOL is_instance) {
  const Lock lock(runtime_lock);
  if (ProtocolContents* contents = open_contents(protocol, __func__);
      contents != nullptr && name != nullptr && is_required) {
    contents->properties(is_instance)
        .push_back(make_property(name, attribute_text(attributes, count).c_str()));
  }
}

Protocol** class_copyProtocolList(Class cls, unsigned int* count) {
  const Lock lock(runtime_lock);
  return copied_protocols(cls ? protocols_of(cls) : protocols_in(nullptr), count);
}

BOOL class_conformsToProtocol(Class cls, Protocol* protocol) {
  const Lock lock(runtime_lock);
  return cls && protocol && class_conforms(cls, protocol);
}

BOOL class_addProtocol(Class cls, Protocol* protocol) {
  const Lock lock(runtime_lock);
  if (!cls || !protocol || class_conforms(cls, protocol)) {
    return NO;
  }
  add_protocol(cls, record_of(protocol));
  return YES;
}
