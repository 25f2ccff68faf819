#include "protocols.h"

#include "class_table.h"
#include "realize.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <unordered_map>

namespace sendcheck::runtime {
namespace {

using Protocols = std::span<sendcheck_protocol* const>;

struct ProtocolTable {
  std::unordered_map<std::string_view, sendcheck_protocol*> by_name;
  std::unordered_map<Class, std::vector<sendcheck_protocol*>> adopted_later;
};

Protocols members(const sendcheck_protocol_list* list) {
  return list ? Protocols(reinterpret_cast<sendcheck_protocol* const*>(list + 1), list->count)
              : Protocols();
}

sendcheck_protocol* record_of(Protocol* protocol) {
  return reinterpret_cast<sendcheck_protocol*>(protocol);
}

bool any_conforms(Protocols protocols, const char* name) {
  return std::ranges::any_of(protocols, [name](const sendcheck_protocol* protocol) {
    return std::strcmp(protocol->name, name) == 0 || any_conforms(members(protocol->adopted), name);
  });
}

bool class_conforms(Class cls, const char* name) {
  const auto& adopted_later = global<ProtocolTable>().adopted_later;
  const ClassState& state = realize(cls);
  const auto later = adopted_later.find(cls);
  return any_conforms(members(state.description->protocols), name) ||
         (later != adopted_later.end() && any_conforms(later->second, name));
}

} // namespace

sendcheck_protocol* register_protocol(sendcheck_protocol* protocol) {
  protocol->isa = class_named("Protocol");
  return global<ProtocolTable>().by_name.emplace(protocol->name, protocol).first->second;
}

void adopt_protocols(Class cls, const sendcheck_protocol_list* protocols) {
  for (sendcheck_protocol* protocol : members(protocols)) {
    global<ProtocolTable>().adopted_later[cls].push_back(protocol);
  }
}

void copy_adoptions(Class original, Class duplicate) {
  auto& adopted_later = global<ProtocolTable>().adopted_later;
  if (const auto found = adopted_later.find(original); found != adopted_later.end()) {
    adopted_later.emplace(duplicate, found->second);
  }
}

void forget_adoptions(Class cls) {
  global<ProtocolTable>().adopted_later.erase(cls);
}

void reset_protocols() {
  global<ProtocolTable>() = ProtocolTable();
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

Protocol* objc_getProtocol(const char* name) {
  const Lock lock(runtime_lock);
  const auto& by_name = global<ProtocolTable>().by_name;
  const auto found = name ? by_name.find(name) : by_name.end();
  return found == by_name.end() ? nullptr : reinterpret_cast<Protocol*>(found->second);
}

const char* protocol_getName(Protocol* protocol) {
  return protocol ? record_of(protocol)->name : "nil";
}

BOOL protocol_isEqual(Protocol* protocol, Protocol* other) {
  return protocol == other ||
         (protocol && other && std::strcmp(record_of(protocol)->name, record_of(other)->name) == 0);
}

BOOL protocol_conformsToProtocol(Protocol* protocol, Protocol* other) {
  sendcheck_protocol* record = record_of(protocol);
  return protocol && other && any_conforms({&record, 1}, record_of(other)->name);
}

BOOL class_conformsToProtocol(Class cls, Protocol* protocol) {
  const Lock lock(runtime_lock);
  return cls && protocol && class_conforms(cls, record_of(protocol)->name);
}

BOOL class_addProtocol(Class cls, Protocol* protocol) {
  const Lock lock(runtime_lock);
  if (!cls || !protocol || class_conforms(cls, record_of(protocol)->name)) {
    return NO;
  }
  global<ProtocolTable>().adopted_later[cls].push_back(record_of(protocol));
  return YES;
}
