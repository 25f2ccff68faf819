#include "props/proofs/types/readings.h"

#include "props/proofs/report/contract_text.h"

#include <algorithm>
#include <fmt/format.h>
#include <functional>

namespace sendcheck::proofs {
namespace {

using Kind = Parameter::Kind;

bool is_pointer(const Scalar& type) {
  return type.kind == Type::Kind::pointer;
}

/// An integer may hold an address too, if its name says so.
bool can_be_address(const Scalar& type) {
  return is_pointer(type) || (type.size == 8 && type.name.find("intptr") != std::string::npos);
}

std::string words_for(const Scalar& type) {
  return is_pointer(type) ? "a pointer" : spell(type.as_integer());
}

/// The type of the parameter of that kind, if the function has one.
const Scalar* type_as(Kind kind, const Signature& signature, const Parameters& parameters) {
  const auto position = static_cast<std::size_t>(
      std::ranges::find(parameters, kind, &Parameter::kind) - parameters.begin());
  return position < std::min(parameters.size(), signature.parameters.size())
             ? &signature.parameters[position]
             : nullptr;
}

const Type* entry_type(const Signature& signature, const Parameters& parameters) {
  const Scalar* first = type_as(Kind::first, signature, parameters);
  const Scalar* header = type_as(Kind::header, signature, parameters);
  return first != nullptr                       ? first->pointee.get()
         : header != nullptr && header->pointee ? header->pointee->tail.get()
                                                : nullptr;
}

/// Null if it is only known to lie behind a `void*`.
const Scalar* key_type(const Signature& signature, const Parameters& parameters) {
  const Scalar* address = type_as(Kind::key_address, signature, parameters);
  if (address == nullptr) {
    return type_as(Kind::key, signature, parameters);
  }
  return address->pointee && !address->pointee->fields.empty() &&
                 address->pointee->fields[0].offset == 0
             ? &address->pointee->fields[0].type
             : nullptr;
}

/// The ways to pass the list, with every other parameter unused.
std::vector<Parameters> list_readings(const std::vector<Scalar>& types) {
  std::vector<Parameters> readings;
  const auto add = [&](std::size_t position, const Parameter& parameter) -> Parameters& {
    readings.emplace_back(types.size(), Parameter{Kind::unused})[position] = parameter;
    return readings.back();
  };
  for (std::size_t first = 0; first < types.size(); ++first) {
    const Type* pointee = types[first].pointee.get();
    for (std::size_t other = 0; other < types.size() && is_pointer(types[first]); ++other) {
      if (!is_pointer(types[other])) {
        add(first, {Kind::first})[other] = {Kind::count, types[other].size >= 4
                                                             ? types[other].as_integer()
                                                             : IntegerType{32, false}};
      } else if (const Scalar* last = types[other].pointee.get();
                 other > first &&
                 (pointee && last ? pointee->name == last->name && pointee->size == last->size
                                  : pointee == last)) {
        add(first, {Kind::first})[other] = {Kind::end};
      }
    }
    for (const Type::Field& field :
         pointee != nullptr && pointee->tail ? pointee->fields : std::vector<Type::Field>()) {
      if (field.type.size == 4 && field.offset < pointee->tail_offset) {
        add(first, {.kind = Kind::header,
                    .count_offset = field.offset,
                    .entries_offset = pointee->tail_offset});
      }
    }
  }
  return readings;
}

std::vector<Parameters> parameter_readings(const std::vector<Scalar>& types) {
  std::vector<Parameters> readings;
  for (const Parameters& list : list_readings(types)) {
    for (std::size_t key = 0; key < types.size(); ++key) {
      for (const Kind kind : {Kind::key, Kind::key_address}) {
        if (list[key].kind == Kind::unused && (kind == Kind::key || is_pointer(types[key]))) {
          readings.emplace_back(list)[key] = {kind};
        }
      }
    }
  }
  return readings;
}

bool can_be_compared(const Scalar& field, const Scalar* key) {
  const auto pointee_size = [](const Scalar& type) {
    return type.pointee ? type.pointee->size : 0;
  };
  return key == nullptr || (field.kind == key->kind && field.as_integer() == key->as_integer() &&
                            pointee_size(field) == pointee_size(*key));
}

std::vector<KeyForm> key_readings(const Scalar& field, const Scalar* key) {
  std::vector<KeyForm> forms;
  if (can_be_compared(field, key)) {
    forms.push_back({.type = field.as_integer()});
  }
  if (key != nullptr && key->as_integer() == IntegerType{} &&
      field.as_integer() == IntegerType{32, true}) {
    forms.insert(forms.end(), {{KeyForm::Kind::relative}, {KeyForm::Kind::relative_indirect}});
  }
  for (const Type::Field& inner :
       field.pointee ? field.pointee->fields : std::vector<Type::Field>()) {
    if (inner.type.as_integer() == IntegerType{} && can_be_compared(inner.type, key)) {
      forms.push_back({.kind = KeyForm::Kind::pointer, .offset = inner.offset});
    }
  }
  return forms;
}

bool has_word_at(const Type& record, std::uint32_t offset,
                 const std::function<bool(const Scalar&)>& fits) {
  const auto is_there = [&](const Type::Field& field) {
    return field.offset <= offset && offset < field.offset + field.type.size;
  };
  return std::ranges::none_of(record.fields, is_there) ||
         std::ranges::any_of(record.fields, [&](const Type::Field& field) {
           return field.offset == offset && fits(field.type);
         });
}

bool suits(const Parameter& parameter, const Scalar& type) {
  switch (parameter.kind) {
  case Kind::count:
    // A signed count asks less of an unsigned parameter.
    return !is_pointer(type) && parameter.count_type.width == std::max(32U, 8 * type.size) &&
           (parameter.count_type.is_signed || !type.is_signed);
  case Kind::header:
    return can_be_address(type) &&
           (!type.pointee || type.pointee->kind != Type::Kind::record ||
            (has_word_at(*type.pointee, parameter.count_offset,
                         [](const Scalar& count) { return count.size == 4; }) &&
             (!type.pointee->tail || type.pointee->tail_offset == parameter.entries_offset)));
  case Kind::key_address:
  case Kind::first:
  case Kind::end:
    return can_be_address(type);
  case Kind::key:
  case Kind::unused:
    break;
  }
  return true;
}

std::optional<std::string> parameter_contradiction(const Signature& signature,
                                                   const Parameters& parameters) {
  if (parameters.size() > signature.parameters.size()) {
    return fmt::format("--params has {} arguments, but the function takes {}", parameters.size(),
                       signature.parameters.size());
  }
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    if (!suits(parameters[index], signature.parameters[index])) {
      return fmt::format(
          "--params has {} as argument {}, but that is {}{}", spell(Parameters{parameters[index]}),
          index + 1, words_for(signature.parameters[index]),
          parameters[index].kind == Kind::header && is_pointer(signature.parameters[index])
              ? " to another layout"
              : "");
    }
  }
  return {};
}

std::optional<std::string> key_contradiction(const Signature& signature, const Contract& contract) {
  const KeyForm& key = contract.key;
  const Scalar* argument = type_as(Kind::key, signature, contract.parameters);
  if (argument != nullptr && std::max(32U, 8 * argument->size) != std::max(32U, key.type.width)) {
    return fmt::format("--key is {}, but the key argument is {}", spell(key), words_for(*argument));
  }
  const Type* entry = entry_type(signature, contract.parameters);
  const auto fits = [&](const Scalar& field) {
    return key.kind == KeyForm::Kind::plain
               ? field.as_integer() == key.type
               : field.size == key.field_size() && (key.is_relative() || can_be_address(field));
  };
  if (entry != nullptr && entry->size > 1 &&
      !has_word_at(*entry, contract.key_offset % entry->size, fits)) {
    return fmt::format("an entry has no field at offset {} that suits --key {}",
                       contract.key_offset, spell(key));
  }
  return {};
}

} // namespace

std::optional<std::string> contradiction(const Signature& signature, const ContractFlags& flags,
                                         const Contract& contract) {
  if (const auto reason = parameter_contradiction(signature, contract.parameters);
      reason && flags.parameters) {
    return reason;
  }
  const Type* entry = entry_type(signature, contract.parameters);
  // An array of words may hold entries of several.
  if (flags.stride && entry != nullptr &&
      (entry->kind == Type::Kind::record ? contract.stride != entry->size
                                         : contract.stride % entry->size != 0)) {
    return fmt::format("--stride is {}, but an entry has {} bytes", contract.stride, entry->size);
  }
  if (const auto reason = key_contradiction(signature, contract);
      reason && (flags.key || flags.key_offset)) {
    return reason;
  }
  const Scalar& result = signature.result;
  if (flags.returns &&
      (contract.returns.index ? is_pointer(result) || contract.returns.index != result.as_integer()
                              : !can_be_address(result))) {
    return fmt::format("--returns is {}, but the function returns {}", spell(contract.returns),
                       words_for(result));
  }
  return {};
}

std::vector<Contract> readings_of(const Signature& signature, const ContractFlags& flags) {
  const Scalar& result = signature.result;
  const Returns returns{can_be_address(result) || result.size < 4
                            ? std::nullopt
                            : std::optional(result.as_integer())};
  std::vector<Contract> readings;
  const auto add = [&](const Contract& candidate) {
    const Contract contract = flags.applied_to(candidate);
    const ContractFlags all{
        contract.stride, contract.key_offset, contract.parameters, contract.key, {},
        contract.returns};
    if (contract.key_fits() && !contradiction(signature, all, contract) &&
        std::ranges::count(readings, contract) == 0) {
      readings.push_back(contract);
    }
  };
  for (const Parameters& parameters : flags.parameters ? std::vector<Parameters>{*flags.parameters}
                                                       : parameter_readings(signature.parameters)) {
    const Type* entry = entry_type(signature, parameters);
    const Scalar* key = key_type(signature, parameters);
    Contract contract{
        .stride = entry == nullptr ? 0 : entry->size, .parameters = parameters, .returns = returns};
    const bool is_opaque = entry == nullptr || (entry->size == 1 && flags.stride > 1U);
    if (is_opaque || flags.key_offset || flags.key) {
      contract.key.type = key == nullptr ? IntegerType{} : key->as_integer();
    }
    if (is_opaque) {
      add(contract);
      continue;
    }
    for (const Type::Field& field : entry->fields) {
      contract.key_offset = field.offset;
      for (const KeyForm& form :
           flags.key ? std::vector{*flags.key} : key_readings(field.type, key)) {
        contract.key = form;
        if (flags.key_offset.value_or(field.offset) % entry->size == field.offset) {
          add(contract);
        }
      }
    }
  }
  return readings;
}

} // namespace sendcheck::proofs
