#include "props/proofs/guess/roles.h"

#include <numeric>

namespace sendcheck::proofs {
namespace {

/// In entries. No counter of a sample run comes near it.
constexpr std::int64_t counter_limit = 4096;

/// Signed at full width, so that a pointer may be before its base. Unsigned when narrower, since a
/// count takes all of 32 bits.
std::int64_t distance_from_base(const Role& role, const Visit& visit) {
  const std::uint64_t base = role.base ? visit.entry_registers[index_of(*role.base)] : 0;
  return static_cast<std::int64_t>(
      low_bits(visit.registers[index_of(role.reg)] - base, role.width));
}

std::optional<Role> as_fixed(Role role, const std::vector<Visit>& visits) {
  role.offset = distance_from_base(role, visits[0]);
  const bool fits = std::ranges::all_of(
      visits, [&](const Visit& visit) { return distance_from_base(role, visit) == role.offset; });
  return fits ? std::optional(role) : std::nullopt;
}

std::optional<Role> as_counter(Role role, std::int64_t stride, const std::vector<Visit>& visits) {
  const std::int64_t limit = role.width == 8 ? 1 : stride * counter_limit;
  const std::int64_t start = distance_from_base(role, visits[0]);
  role.unit = stride;
  for (const Visit& visit : visits) {
    const std::int64_t distance = distance_from_base(role, visit);
    if (distance > limit || distance < -limit) {
      return std::nullopt;
    }
    role.unit = std::gcd(role.unit, distance - start);
  }
  role.offset = (start % role.unit + role.unit) % role.unit;
  return role;
}

} // namespace

Linear Role::term(const Specification& specification) const {
  return (base ? specification.entry_value(*base) : 0) + unit * Linear(ghost::counter(reg)) +
         offset;
}

Linear Role::any_value(const Specification& specification, Integers& integers) const {
  const Linear low = width == 0 ? 0 : integers.truncate(term(specification), width);
  return width == 64 ? low : low + power_of_two(width) * integers.arbitrary(64 - width);
}

std::optional<Linear> Role::match(const Specification& specification, Integers& integers,
                                  const Linear& value) const {
  if (width == 0) {
    return 0;
  }
  const Linear half = width == 64 ? power_of_two(63) : 0;
  const Linear origin = base ? specification.entry_value(*base) : 0;
  const Linear distance = integers.truncate(value - origin + half, width) - half - offset;
  const Linear counter = has_counter() ? integers.divide(distance, unit) : 0;
  return integers.path().entails(same(distance, unit * counter)) ? std::optional(counter)
                                                                 : std::nullopt;
}

std::int64_t Role::counter_in(const Visit& visit) const {
  return (distance_from_base(*this, visit) - offset) / unit;
}

std::vector<Role> guess_roles(const Search& search, Register reg,
                              const std::vector<Visit>& visits) {
  std::vector<Role> roles = {{reg, 0}};
  if (visits.empty()) {
    return roles;
  }
  const auto consider = [&](const std::optional<Role>& role) {
    if (role) {
      roles.push_back(*role);
    }
  };
  const auto stride = static_cast<std::int64_t>(search.layout.stride);
  consider(as_counter({reg, 8}, 1, visits));
  consider(as_counter({reg, 32}, 1, visits));
  consider(as_counter({reg, 64}, 1, visits));
  if (const auto scaled = as_counter({reg, 64}, stride, visits); scaled && scaled->unit > 1) {
    consider(scaled);
  }
  consider(as_counter({reg, 64, search.first()}, stride, visits));
  consider(as_fixed({reg}, visits));
  for (const Register base : search.program.live_at(0)) {
    // The count's register is better served as a counter, which invariants can mention.
    if (base != search.count() || roles.size() == 1) {
      consider(as_fixed({reg, 64, base}, visits));
    }
  }
  return roles;
}

} // namespace sendcheck::proofs
