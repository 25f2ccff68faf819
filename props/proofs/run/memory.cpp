#include "props/proofs/run/memory.h"

#include <algorithm>

namespace sendcheck::proofs {
namespace {

using Kind = Parameter::Kind;

// A list starts from `lowest_first` on and ends below `records`, where pointers lead.
constexpr std::uint64_t lowest_first = std::uint64_t{1} << 33, room = std::uint64_t{1} << 45;
constexpr std::uint64_t records = std::uint64_t{4} << 44;
/// The cells that relative offsets name lie this far before the list, and go downwards.
constexpr std::uint64_t cell_distance = std::uint64_t{1} << 24;
constexpr std::uint64_t longest_with_cells = 1 << 16;

std::uint64_t record_size(const Contract& contract) {
  return (contract.key.offset + 32) / 8 * 8;
}

std::optional<std::uint8_t> byte_of(Integer value, std::uint64_t offset, unsigned size) {
  return offset < size ? std::optional(static_cast<std::uint8_t>(value >> 8 * offset))
                       : std::nullopt;
}

} // namespace

std::uint64_t VirtualMemory::longest(const Contract& contract) {
  const std::uint64_t size = std::max<std::uint64_t>(
      contract.stride, contract.key.is_indirect() ? record_size(contract) : 0);
  return std::min(contract.longest(), room / size);
}

bool VirtualMemory::is_valid() const {
  const auto is_key = [&](Integer key) {
    return contract_.key.type.lowest() <= key && key <= contract_.key.type.highest();
  };
  const auto can_be_stored = [&](std::uint64_t index) {
    const IntegerType offset{32, true};
    return is_key(input_.key_at(index)) &&
           (!contract_.key.is_relative() ||
            (offset.lowest() <= field_of(index) && field_of(index) <= offset.highest()));
  };
  const bool may_be_null = input_.count == 0 && contract_.parameter(Kind::header) == nullptr;
  if (!is_key(input_.key) || input_.count > longest(contract_) ||
      input_.runs.empty() != (input_.count == 0) ||
      !((input_.first >= lowest_first && input_.first <= records - room) ||
        (may_be_null && input_.first == 0))) {
    return false;
  }
  for (auto run = input_.runs.begin(); run != input_.runs.end(); ++run) {
    const std::uint64_t next = run + 1 == input_.runs.end() ? input_.count : run[1].start;
    if (next <= run->start || run->step < 0 || input_.runs[0].start != 0) {
      return false;
    }
  }
  return std::ranges::all_of(input_.runs, [&](const SearchInput::Run& run) {
    const std::uint64_t before = run.start == 0 ? input_.count - 1 : run.start - 1;
    return can_be_stored(run.start) && can_be_stored(before) &&
           (run.start == 0 || input_.key_at(before) <= run.key);
  });
}

std::uint64_t VirtualMemory::noise_at(std::uint64_t place) const {
  const std::uint64_t mixed = (place + input_.noise) * 0x9e3779b97f4a7c15;
  return input_.noise == 0 ? 0 : (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9;
}

std::uint64_t VirtualMemory::field_address(std::uint64_t index) const {
  return input_.first + index * contract_.stride + contract_.key_offset;
}

// An offset cannot reach out of a huge list, so each entry must then hold its own key.
std::optional<std::uint64_t> VirtualMemory::place_in_entry() const {
  if (contract_.key.kind != KeyForm::Kind::relative_indirect ||
      input_.count <= longest_with_cells) {
    return {};
  }
  return contract_.key_offset >= 8 ? std::optional<std::uint64_t>(0)
         : contract_.key_offset + 12 <= contract_.stride
             ? std::optional<std::uint64_t>(contract_.key_offset + 4)
             : std::nullopt;
}

std::uint64_t VirtualMemory::indirect_key_address(std::uint64_t index) const {
  if (const std::optional<std::uint64_t> place = place_in_entry()) {
    return input_.first + index * contract_.stride + *place;
  }
  return contract_.key.is_relative()
             ? input_.first - cell_distance - index * record_size(contract_)
             : records + index * record_size(contract_) + contract_.key.offset;
}

Integer VirtualMemory::field_of(std::uint64_t index) const {
  const Integer named = contract_.key.is_indirect()
                            ? indirect_key_address(index) - contract_.key.offset
                            : input_.key_at(index);
  return contract_.key.is_relative() ? named - field_address(index) : named;
}

std::optional<std::uint8_t> VirtualMemory::byte_at(std::uint64_t address) {
  const auto noise = static_cast<std::uint8_t>(noise_at(address) >> 56);
  if (const std::uint64_t offset = address - input_.first;
      offset < input_.count * contract_.stride) {
    const std::uint64_t index = offset / contract_.stride;
    const auto own_key =
        place_in_entry() ? byte_of(input_.key_at(index), address - indirect_key_address(index), 8)
                         : std::nullopt;
    return byte_of(field_of(index), address - field_address(index), contract_.key.field_size())
        .value_or(own_key.value_or(noise));
  }
  if (const Parameter* header = contract_.parameter(Kind::header);
      header != nullptr && input_.first - address - 1 < header->entries_offset) {
    const auto of_count = byte_of(
        input_.count, address - (input_.first - header->entries_offset + header->count_offset), 4);
    has_met_unspecified_ |= !of_count;
    return of_count.value_or(noise);
  }
  if (contract_.key.is_indirect() && !place_in_entry()) {
    const std::uint64_t distance =
        contract_.key.is_relative() ? indirect_key_address(0) + 7 - address : address - records;
    if (const std::uint64_t index = distance / record_size(contract_); index < input_.count) {
      const auto of_key = byte_of(input_.key_at(index), address - indirect_key_address(index), 8);
      has_met_unspecified_ |= !of_key;
      return of_key.value_or(noise);
    }
  }
  return contract_.parameter(Kind::key_address) == nullptr
             ? std::nullopt
             : byte_of(input_.key, address - key_address(), contract_.key.type.width / 8);
}

std::optional<std::uint64_t> VirtualMemory::read(std::uint64_t address, unsigned size) {
  // Nearly every read is of one whole key field.
  if (const std::uint64_t index = (address - input_.first) / contract_.stride;
      index < input_.count && address == field_address(index) &&
      size == contract_.key.field_size()) {
    return low_bits(static_cast<std::uint64_t>(field_of(index)), 8 * size);
  }
  std::uint64_t value = 0;
  for (unsigned offset = 0; offset < size; ++offset) {
    const std::optional<std::uint8_t> byte = byte_at(address + offset);
    if (!byte) {
      return {};
    }
    value |= std::uint64_t{*byte} << 8 * offset;
  }
  return value;
}

std::uint64_t VirtualMemory::entry_value(const Architecture& architecture, Register reg) const {
  const auto position = static_cast<std::size_t>(std::ranges::find(architecture.arguments, reg) -
                                                 architecture.arguments.begin());
  if (position == architecture.arguments.size() || position >= contract_.parameters.size()) {
    return noise_at(index_of(reg));
  }
  const auto narrow = [&](Integer value, unsigned width) {
    width = std::max(width, architecture.narrowest_argument);
    const std::uint64_t above =
        width < 64 && input_.has_dirty_arguments ? (noise_at(index_of(reg)) | 1) << width : 0;
    return low_bits(static_cast<std::uint64_t>(value), width) | above;
  };
  const Parameter& parameter = contract_.parameters[position];
  switch (parameter.kind) {
  case Kind::key:
    return narrow(input_.key, contract_.key.type.width);
  case Kind::key_address:
    return key_address();
  case Kind::first:
    return input_.first;
  case Kind::end:
    return input_.first + input_.count * contract_.stride;
  case Kind::count:
    return narrow(input_.count, parameter.count_type.width);
  case Kind::header:
    return input_.first - parameter.entries_offset;
  case Kind::unused:
    break;
  }
  return noise_at(index_of(reg));
}

} // namespace sendcheck::proofs
