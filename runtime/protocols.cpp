#include "protocols.h"

#include "class_table.h"
#include "selector.h"

#include <forward_list>
#include <map>
#include <string_view>
#include <unordered_map>

namespace sendcheck::runtime {
namespace {

struct CompiledProtocol : sendcheck_protocol {
  const MethodList* method_lists[4]; // In the order of ProtocolContents.
  const void* instance_properties;
  std::uint32_t size, flags;
  const char* const* extended_types; // For all the lists, one after the other.
  const char* demangled_name;
  const void* class_properties;
};

struct NamedProtocol {
  sendcheck_protocol* first;
  const CompiledProtocol* compiled = nullptr;
};

struct ProtocolTable {
  std::map<std::string_view, NamedProtocol> by_name;
  // Read only on demand, as that makes selectors.
  std::unordered_map<const sendcheck_protocol*, ProtocolContents> contents;
  std::forward_list<sendcheck_protocol> made;
};

void read_compiled(const CompiledProtocol& record, ProtocolContents& contents) {
  const char* const* extended = record.extended_types;
  for (std::size_t kind = 0; kind < contents.method_lists.size(); ++kind) {
    const MethodList* list = record.method_lists[kind];
    for (std::size_t index = 0; list != nullptr && index < list->count; ++index) {
      const MethodEntry& entry = reinterpret_cast<const MethodEntry*>(list + 1)[index];
      contents.method_lists[kind].push_back(
          {{register_selector(static_cast<const char*>(entry.name)),
            const_cast<char*>(entry.types)},
           extended != nullptr ? *extended++ : nullptr});
    }
  }
  contents.instance_properties = properties_in(record.instance_properties);
  if (record.size >= sizeof record) {
    contents.class_properties = properties_in(record.class_properties);
  }
}

} // namespace

sendcheck_protocol* register_protocol(sendcheck_protocol* protocol, Records records) {
  ProtocolTable& table = global<ProtocolTable>();
  protocol->isa = class_named("Protocol");
  NamedProtocol& named =
      table.by_name.emplace(protocol->name, NamedProtocol{protocol}).first->second;
  const auto read = table.contents.find(named.first);
  if (records == Records::as_compiled && named.compiled == nullptr) {
    named.compiled = static_cast<CompiledProtocol*>(protocol);
    if (read != table.contents.end() && read->second.stage == ProtocolContents::Stage::compiled) {
      table.contents.erase(read);
    }
  }
  return named.first;
}

sendcheck_protocol* make_protocol(const char* name) {
  ProtocolTable& table = global<ProtocolTable>();
  sendcheck_protocol& made =
      table.made.emplace_front(sendcheck_protocol{class_named("Protocol"), lasting_copy(name), {}});
  table.contents[&made].stage = ProtocolContents::Stage::under_construction;
  return &made;
}

sendcheck_protocol* protocol_named(const char* name) {
  const auto& by_name = global<ProtocolTable>().by_name;
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second.first;
}

std::vector<sendcheck_protocol*> named_protocols() {
  std::vector<sendcheck_protocol*> protocols;
  for (const auto& [name, named] : global<ProtocolTable>().by_name) {
    protocols.push_back(named.first);
  }
  return protocols;
}

ProtocolContents& contents_of(const sendcheck_protocol* protocol) {
  ProtocolTable& table = global<ProtocolTable>();
  if (const auto read = table.contents.find(protocol); read != table.contents.end()) {
    return read->second;
  }
  const auto named = table.by_name.find(protocol->name);
  if (named != table.by_name.end() && named->second.first != protocol) {
    return contents_of(named->second.first);
  }
  ProtocolContents& contents = table.contents[protocol];
  contents.adopted = protocols_in(protocol->adopted);
  if (named != table.by_name.end() && named->second.compiled != nullptr) {
    read_compiled(*named->second.compiled, contents);
  }
  return contents;
}

void reset_protocols() {
  global<ProtocolTable>() = ProtocolTable();
}

} // namespace sendcheck::runtime
