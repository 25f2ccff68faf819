#include "props/proofs/types/signature.h"

#include <algorithm>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <functional>

namespace sendcheck::proofs {
namespace {

constexpr std::size_t most_fields = 256;
constexpr std::uint32_t largest_type = 1U << 24;
constexpr int pointer_depth = 2, most_nesting = 24;

std::optional<Dwarf_Die> referred(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Die target;
  return dwarf_formref_die(dwarf_attr_integrate(&die, name, &attribute), &target) != nullptr
             ? std::optional(target)
             : std::nullopt;
}

std::optional<Dwarf_Word> number(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  return dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &value) == 0
             ? std::optional(value)
             : std::nullopt;
}

std::string name_of(Dwarf_Die die) {
  const char* name = dwarf_diename(&die);
  return name == nullptr ? "" : name;
}

std::vector<Dwarf_Die> children_of(Dwarf_Die die) {
  std::vector<Dwarf_Die> children;
  for (int status = dwarf_child(&die, &die); status == 0; status = dwarf_siblingof(&die, &die)) {
    children.push_back(die);
  }
  return children;
}

class TypeReader {
public:
  /// The type that `user` has.
  Type type_of(Dwarf_Die user, int pointers_left = pointer_depth, int nesting = 0) {
    std::optional<Dwarf_Die> die = referred(user, DW_AT_type);
    if (!die || nesting > most_nesting || ++types_read_ > 100 * most_fields) {
      return {};
    }
    Type type{{.name = name_of(*die)}};
    Dwarf_Word size = 0;
    if (dwarf_peel_type(&*die, &*die) != 0) {
      return type;
    }
    type.name = type.name.empty() ? name_of(*die) : type.name;
    type.size = dwarf_aggregate_size(&*die, &size) == 0 && size <= largest_type
                    ? static_cast<std::uint32_t>(size)
                    : 0;
    switch (dwarf_tag(&*die)) {
    case DW_TAG_enumeration_type:
      return type_of(*die, pointers_left, nesting + 1);
    case DW_TAG_base_type: {
      const Dwarf_Word encoding = number(*die, DW_AT_encoding).value_or(0);
      type.is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
      const bool is_integer = type.is_signed || encoding == DW_ATE_unsigned ||
                              encoding == DW_ATE_unsigned_char || encoding == DW_ATE_UTF;
      type.kind =
          is_integer && type.size > 0 && type.size <= 8 ? Type::Kind::integer : Type::Kind::unknown;
      break;
    }
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      type.kind = Type::Kind::pointer;
      type.size = 8;
      if (pointers_left > 0) {
        Type pointee = type_of(*die, pointers_left - 1, nesting + 1);
        type.pointee =
            pointee.size == 0 ? nullptr : std::make_shared<const Type>(std::move(pointee));
      }
      break;
    case DW_TAG_array_type:
      read_array(*die, type, pointers_left, nesting);
      return type;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      read_record(*die, type, pointers_left, nesting);
      return type;
    default:
      break;
    }
    if (type.kind != Type::Kind::unknown) {
      type.fields = {{0, type}};
    }
    return type;
  }

private:
  static void add_fields(Type& whole, const Type& part, std::uint64_t offset) {
    for (const Type::Field& field : part.fields) {
      if (whole.fields.size() < most_fields &&
          offset + field.offset + field.type.size <= whole.size) {
        whole.fields.push_back({static_cast<std::uint32_t>(offset + field.offset), field.type});
      }
    }
  }

  void read_array(Dwarf_Die die, Type& type, int pointers_left, int nesting) {
    const Type element = type_of(die, pointers_left, nesting + 1);
    type.kind = Type::Kind::record;
    type.tail = element.size > 0 ? std::make_shared<const Type>(element) : nullptr;
    // An array of bytes may hold anything.
    for (std::uint32_t offset = 0;
         element.size > 1 && offset < type.size && type.fields.size() < most_fields;
         offset += element.size) {
      add_fields(type, element, offset);
    }
  }

  void read_record(Dwarf_Die die, Type& type, int pointers_left, int nesting) {
    type.kind = Type::Kind::record;
    for (Dwarf_Die member : children_of(die)) {
      const int tag = dwarf_tag(&member);
      if ((tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
          dwarf_hasattr(&member, DW_AT_declaration) == 0 &&
          dwarf_hasattr(&member, DW_AT_bit_size) == 0) {
        const Dwarf_Word offset = number(member, DW_AT_data_member_location).value_or(0);
        const Type part = type_of(member, pointers_left, nesting + 1);
        add_fields(type, part, offset);
        type.tail = part.tail;
        type.tail_offset = static_cast<std::uint32_t>(offset + part.tail_offset);
      }
    }
  }

  std::size_t types_read_ = 0;
};

/// False if it does not travel as whole words.
bool add_as_registers(const Type& type, std::vector<Scalar>& registers) {
  if (type.kind != Type::Kind::record) {
    registers.push_back(type);
    return type.kind != Type::Kind::unknown;
  }
  for (const Type::Field& field : type.fields) {
    registers.push_back(field.type);
  }
  return type.size <= 16 && !type.fields.empty() && type.fields.size() == (type.size + 7) / 8 &&
         type.fields.back().offset == 8 * (type.fields.size() - 1);
}

std::optional<Signature> signature_of(Dwarf_Die function) {
  // A copy of an inlined function may list its parameters in another order.
  function = referred(function, DW_AT_abstract_origin).value_or(function);
  std::vector<Scalar> result;
  Signature signature;
  for (Dwarf_Die child : children_of(function)) {
    if (dwarf_tag(&child) == DW_TAG_formal_parameter &&
        !add_as_registers(TypeReader().type_of(child), signature.parameters)) {
      return {};
    }
  }
  if (!add_as_registers(TypeReader().type_of(function), result) || signature.parameters.empty()) {
    return {};
  }
  signature.result = result[0];
  return signature;
}

std::optional<Dwarf_Addr> address_of(Dwfl_Module* module, const std::string& symbol) {
  for (int index = 1; index < dwfl_module_getsymtab(module); ++index) {
    GElf_Sym entry;
    GElf_Addr address = 0;
    const char* name =
        dwfl_module_getsym_info(module, index, &entry, &address, nullptr, nullptr, nullptr);
    if (name != nullptr && entry.st_shndx != SHN_UNDEF &&
        std::string_view(name).substr(0, std::string_view(name).find('@')) == symbol) {
      return address;
    }
  }
  return {};
}

} // namespace

std::optional<Signature> read_signature(const std::filesystem::path& file,
                                        const std::string& symbol) {
  // Only the file itself is read: the usual search may ask a server.
  static const Dwfl_Callbacks callbacks{.find_elf = nullptr,
                                        .find_debuginfo = [](Dwfl_Module*, void**, const char*,
                                                             Dwarf_Addr, const char*, const char*,
                                                             GElf_Word, char**) { return -1; },
                                        .section_address = dwfl_offline_section_address,
                                        .debuginfo_path = nullptr};
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&callbacks), dwfl_end);
  Dwfl_Module* module = dwfl_report_offline(session.get(), "", file.c_str(), -1);
  dwfl_report_end(session.get(), nullptr, nullptr);
  // A compiler's clone, such as find.isra.0, does not keep the declared parameters.
  const std::optional<Dwarf_Addr> address =
      module == nullptr || symbol.find('.') != std::string::npos ? std::nullopt
                                                                 : address_of(module, symbol);
  if (!address) {
    return {};
  }
  std::optional<Dwarf_Die> found;
  Dwarf_Addr bias = 0;
  // A linker may have folded several functions into one.
  std::function<void(Dwarf_Die&)> consider = [&](Dwarf_Die& function) {
    const std::string name = name_of(function);
    if (dwarf_haspc(&function, *address - bias) == 1 &&
        (symbol.starts_with("_Z") ? symbol.find(name.substr(0, name.find('<'))) != std::string::npos
                                  : symbol == name)) {
      found = function;
    }
  };
  for (Dwarf_Die* unit = nullptr;
       !found && (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
    dwarf_getfuncs(
        unit,
        [](Dwarf_Die* function, void* visit) {
          (*static_cast<decltype(consider)*>(visit))(*function);
          return int{DWARF_CB_OK};
        },
        &consider, 0);
  }
  return found ? signature_of(*found) : std::nullopt;
}

} // namespace sendcheck::proofs
