// Protocols, by name, and what each declares. Everything here requires the runtime lock.
#pragma once

#include "additions.h"

#include <objc/runtime.h>

#include <array>
#include <cstdint>

namespace sendcheck::runtime {

// Clang's records of protocols and categories go on where objc/sendcheck.h ends. A host's need not.
enum class Records : bool { as_declared, as_compiled };

struct ProtocolMethod {
  objc_method_description description;
  const char* extended_types;
};

struct ProtocolContents {
  std::vector<sendcheck_protocol*> adopted;
  std::array<std::vector<ProtocolMethod>, 4> method_lists;
  std::vector<objc_property*> instance_properties, class_properties;
  enum class Stage : std::uint8_t { compiled, under_construction, registered };
  Stage stage = Stage::compiled;

  std::vector<ProtocolMethod>& methods(bool is_required, bool is_of_instances) {
    return method_lists[(is_required ? 0 : 2U) + (is_of_instances ? 0 : 1U)];
  }
  std::vector<objc_property*>& properties(bool is_of_instances) {
    return is_of_instances ? instance_properties : class_properties;
  }
};

// Each image has its own record of a protocol. Returns the first one registered with this name.
sendcheck_protocol* register_protocol(sendcheck_protocol* protocol, Records records);

// Under construction, and without a name that finds it.
sendcheck_protocol* make_protocol(const char* name);

sendcheck_protocol* protocol_named(const char* name);
std::vector<sendcheck_protocol*> named_protocols();

ProtocolContents& contents_of(const sendcheck_protocol* protocol);

void reset_protocols();

} // namespace sendcheck::runtime
