#include "props/proofs/check/specification.h"

#include <algorithm>

namespace sendcheck::proofs {
namespace {

using Kind = Parameter::Kind;

constexpr Integer lowest_address = 4096;

Formula is_user_memory(const Linear& start, const Linear& size) {
  return within(lowest_address, start, power_of_two(63) - size);
}

Formula is_of_type(const Linear& value, IntegerType type) {
  return within(type.lowest(), value, type.highest() + 1);
}

} // namespace

Search::Search(Program lifted, Contract wanted)
    : program(std::move(lifted)), contract(std::move(wanted)) {
  drop_dead_steps(program, {&program.architecture->result, 1}, contract.returns.width());
}

Linear Specification::argument(const Parameter& parameter, Register reg) const {
  // The calling conventions leave the bits above a narrow argument unspecified.
  const auto narrow = [&](const Linear& value, unsigned width) {
    width = std::max(width, search_.program.architecture->narrowest_argument);
    return width == 64 ? value : value + power_of_two(width) * Linear(ghost::entry(reg));
  };
  switch (parameter.kind) {
  case Kind::key:
    return narrow(ghost::key, contract_.key.type.width);
  case Kind::key_address:
    return ghost::key_address;
  case Kind::first:
    return ghost::first;
  case Kind::end:
    return ghost::first + contract_.stride * Linear(ghost::count);
  case Kind::count:
    return narrow(ghost::count, parameter.count_type.width);
  case Kind::header:
    return Linear(ghost::first) - parameter.entries_offset;
  case Kind::unused:
    break;
  }
  return ghost::entry(reg);
}

Formula Specification::precondition() const {
  const Linear size = contract_.stride * Linear(ghost::count);
  std::vector<Formula> parts = {
      at_most(0, ghost::lower),
      at_most(ghost::lower, ghost::upper),
      at_most(ghost::upper, ghost::count),
      at_most(ghost::count, Integer{contract_.longest()}),
      is_of_type(ghost::key, contract_.key.type),
      implies(same(ghost::key, contract_.key.type.lowest()), same(ghost::lower, 0)),
      implies(same(ghost::key, contract_.key.type.highest()), same(ghost::upper, ghost::count)),
      is_user_memory(ghost::key_address, contract_.key.type.width / 8),
      within(0, ghost::first, power_of_two(63) - size),
      implies(less(0, ghost::count), at_most(lowest_address, ghost::first))};
  if (const Parameter* header = contract_.parameter(Kind::header)) {
    parts.push_back(at_most(lowest_address + header->entries_offset, ghost::first));
  }
  for (const Register reg : search_.program.live_at(0)) {
    parts.push_back(within(0, ghost::entry(reg), power_of_two(search_.program.info(reg).width)));
  }
  return all_of(parts);
}

State<Linear> Specification::entry_state() const {
  State<Linear> state{std::vector<Linear>(search_.program.registers.size())};
  for (const Register reg : search_.program.live_at(0)) {
    state[reg] = ghost::entry(reg);
  }
  for (std::size_t index = 0; index < contract_.parameters.size(); ++index) {
    const Register reg = search_.program.architecture->arguments.at(index);
    state[reg] = argument(contract_.parameters[index], reg);
  }
  return state;
}

// Only for an entry that exists: a fact about another could hide a fault.
Linear Specification::Memory::key_field(const Linear& index) {
  Path& path = integers_.path();
  const KeyForm& form = contract_.key;
  const Linear field = path.fresh();
  path.assume(is_of_type(field, form.is_relative() ? IntegerType{32, true} : form.type));
  Entry entry{index, field};
  if (form.is_relative()) {
    entry.key = integers_.truncate(
        ghost::first + contract_.stride * index + contract_.key_offset + field, 64);
  }
  if (form.is_indirect()) {
    path.assume(is_user_memory(entry.key, form.offset + 8));
    entry.key_address = entry.key + form.offset;
    entry.key = integers_.arbitrary(64);
  }
  const auto both_or_neither = [&](const Formula& a, const Formula& b) {
    path.assume(all_of({implies(a, b), implies(b, a)}));
  };
  both_or_neither(less(index, ghost::lower), less(entry.key, ghost::key));
  both_or_neither(less(index, ghost::upper), at_most(entry.key, ghost::key));
  for (const Entry& other : entries_) {
    path.assume(implies(at_most(other.index, index), at_most(other.key, entry.key)));
    path.assume(implies(at_most(index, other.index), at_most(entry.key, other.key)));
  }
  entries_.push_back(entry);
  return field;
}

/// What a read gives that starts `offset` bytes after a field of `size` bytes.
Linear Specification::Memory::part_of(const Linear& offset, unsigned width, unsigned size,
                                      const std::function<Linear()>& field) {
  if (!offset.is_constant()) {
    return integers_.path().decide(same(offset, 0)) ? part_of(0, width, size, field)
                                                    : integers_.arbitrary(width);
  }
  if (offset.constant >= size || offset.constant + width / 8 <= 0) {
    return integers_.arbitrary(width);
  }
  const auto skipped = static_cast<unsigned>(8 * std::max<Integer>(offset.constant, 0));
  const auto before = static_cast<unsigned>(8 * std::max<Integer>(-offset.constant, 0));
  const unsigned taken = std::min(8 * size - skipped, width - before);
  Linear value = integers_.shift_right(integers_.truncate(field(), skipped + taken), skipped);
  value = power_of_two(before) * value + integers_.arbitrary(before);
  return value + power_of_two(before + taken) * integers_.arbitrary(width - before - taken);
}

std::optional<Linear> Specification::Memory::read(const Linear& address, unsigned width) {
  Path& path = integers_.path();
  const auto fits = [&](const Linear& offset, const Linear& size) {
    return within(0, offset, size - width / 8 + 1);
  };
  // What is shown to be a read of a key is nothing else. Any other read must be of the list.
  std::vector<Entry> keys = entries_;
  if (contract_.parameter(Kind::key_address) != nullptr) {
    keys.push_back({0, ghost::key, ghost::key_address});
  }
  const unsigned key_size = contract_.key.type.width / 8;
  for (const Entry& entry : keys) {
    if (entry.key_address && path.entails(fits(address - *entry.key_address, key_size))) {
      return part_of(address - *entry.key_address, width, key_size, [&] { return entry.key; });
    }
  }
  const Linear offset = address - ghost::first;
  if (path.decide(fits(offset, contract_.stride * Linear(ghost::count)))) {
    // The last entry whose key field starts before the read ends.
    const Linear from_field = offset - contract_.key_offset;
    const unsigned size = contract_.key.field_size();
    const unsigned reach = std::min(width / 8, contract_.stride - size + 1) - 1;
    const Linear index = integers_.divide(from_field + reach, contract_.stride);
    // A field that the read overlaps belongs to an entry that it overlaps, and so exists.
    return part_of(from_field - contract_.stride * index, width, size,
                   [&] { return key_field(index); });
  }
  const Parameter* header = contract_.parameter(Kind::header);
  if (header != nullptr &&
      path.decide(fits(offset + header->entries_offset, header->entries_offset))) {
    return part_of(offset + header->entries_offset - header->count_offset, width, 4,
                   [] { return ghost::count; });
  }
  return std::nullopt;
}

Formula Specification::has_entry() const {
  if (contract_.finds == Finds::lower || contract_.finds == Finds::upper) {
    return all_of({});
  }
  return less(contract_.finds == Finds::floor ? Linear(0) : ghost::lower, ghost::upper);
}

Linear Specification::result_for(const Linear& index) const {
  return contract_.returns.index ? index : ghost::first + contract_.stride * index;
}

Formula Specification::finds_the_entry(Integers& integers, const Linear& value) const {
  const Linear result = integers.truncate(value, contract_.returns.width());
  switch (contract_.finds) {
  case Finds::first:
  case Finds::lower:
    return implies(has_entry(), same(result, result_for(ghost::lower)));
  case Finds::last:
  case Finds::floor:
    return implies(has_entry(), same(result, result_for(Linear(ghost::upper) - 1)));
  case Finds::upper:
    return same(result, result_for(ghost::upper));
  case Finds::any:
    break;
  }
  const Linear index =
      contract_.returns.index ? result : integers.divide(result - ghost::first, contract_.stride);
  return implies(has_entry(), all_of({same(result, result_for(index)),
                                      within(ghost::lower, index, ghost::upper)}));
}

Formula Specification::reports_absence(Integers& integers, const Linear& value) const {
  const unsigned width = contract_.returns.width();
  const Integer nothing = contract_.returns.index ? power_of_two(width) - 1 : 0;
  return implies(negation(has_entry()), same(integers.truncate(value, width), nothing));
}

} // namespace sendcheck::proofs
