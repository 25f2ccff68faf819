#include "props/proofs/guess/roles.h"

#include "props/proofs/run/memory.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace sendcheck::proofs {
namespace {

/// No counter of a list this short has a value that depends on how its sign is read.
constexpr std::uint64_t short_list = 20;

class Guesser {
public:
  Guesser(const Search& search, std::size_t node, std::size_t position,
          const std::vector<Visit>& visits, const std::vector<Role>& rejected)
      : search_(search), position_(position), visits_(visits), rejected_(rejected),
        bits_(search.program.nodes[node].live[index_of(search.program.live_at(node)[position])]) {
    // A narrower role says that the rest of the live bits are zero.
    for (const unsigned width : {bits_, 32U, 16U, 8U}) {
      if ((widths_.empty() || width < bits_) &&
          all([&](const Visit& visit) { return low_bits(value(visit), width) == value(visit); })) {
        widths_.push_back(width);
      }
    }
  }

  [[nodiscard]] std::optional<RoleGuess> guess() const {
    for (const Linear& base : fixed_bases()) {
      for (const unsigned width : widths_) {
        if (const Role role = as_fixed(base, width); fits_fixed(role)) {
          return RoleGuess{role};
        }
      }
    }
    for (const Linear& base : {Linear(), Linear(ghost::first), Linear(ghost::key) - ghost::first}) {
      for (const unsigned width : widths_) {
        if (const std::optional<Role> role = as_counter(base, width)) {
          return RoleGuess{*role};
        }
      }
    }
    return as_key();
  }

private:
  [[nodiscard]] std::uint64_t value(const Visit& visit) const { return visit.values[position_]; }
  [[nodiscard]] bool all(const std::function<bool(const Visit&)>& holds) const {
    return std::ranges::all_of(visits_, holds);
  }
  [[nodiscard]] bool is_new(const Role& role) const {
    return std::ranges::count(rejected_, role) == 0;
  }

  [[nodiscard]] std::int64_t distance(const Visit& visit, const Linear& base,
                                      unsigned width) const {
    return as_signed(value(visit) - static_cast<std::uint64_t>(base.value_in(visit.sample->fixed)),
                     width);
  }

  [[nodiscard]] std::vector<Linear> fixed_bases() const {
    const Linear size = search_.contract.stride * Linear(ghost::count);
    std::vector<Linear> bases = {0,
                                 ghost::key,
                                 ghost::first,
                                 ghost::key_address,
                                 ghost::count,
                                 size,
                                 ghost::first + size,
                                 Linear(ghost::key) - ghost::first,
                                 -1 * Linear(ghost::key),
                                 -1 * Linear(ghost::first),
                                 -1 * Linear(ghost::count)};
    const State<Linear> entry = Specification(search_).entry_state();
    for (const Register reg : search_.program.live_at(0)) {
      bases.push_back(entry[reg]);
    }
    return bases;
  }

  [[nodiscard]] Role as_fixed(const Linear& base, unsigned width) const {
    return {width, base + distance(visits_[0], base, width)};
  }

  [[nodiscard]] bool fits_fixed(const Role& role) const {
    return is_new(role) &&
           all([&](const Visit& visit) { return distance(visit, role.base, role.width) == 0; });
  }

  [[nodiscard]] std::optional<Role> as_counter(const Linear& base, unsigned width) const {
    const bool may_be_null = base == ghost::first && width == 64 &&
                             !all([&](const Visit& visit) { return value(visit) != 0; });
    const auto counts = [&](const Visit& visit) { return !may_be_null || value(visit) != 0; };
    const auto model = std::ranges::find_if(visits_, counts);
    if (model == visits_.end()) {
      return {};
    }
    const std::int64_t start = distance(*model, base, width);
    Integer unit = search_.contract.stride, least = 0;
    for (const Visit& visit : visits_) {
      if (counts(visit)) {
        const std::int64_t offset = distance(visit, base, width);
        unit = std::gcd(static_cast<std::int64_t>(unit),
                        static_cast<std::int64_t>((Integer{offset} - start) % unit));
        least = visit.sample->input.count <= short_list ? std::min<Integer>(least, offset) : least;
      }
    }
    // An index that happens to be even is no byte offset.
    if (base == 0 && all([&](const Visit& visit) {
          return std::abs(distance(visit, base, width) / 2) <=
                 static_cast<std::int64_t>(visit.sample->input.count * 3 / 4 + 35);
        })) {
      unit = 1;
    }
    const Integer offset = (start % unit + unit) % unit, half = power_of_two(width - 1);
    for (const Integer lowest : {width == 64 ? -half : least - offset, -half, Integer{0}}) {
      const RoleGuess guess{{width, base + offset, unit, lowest, may_be_null}};
      const auto is_small = [&](const Visit& visit) {
        const Integer counter = guess.counter_in(visit, position_),
                      limit = 4 * Integer{visit.sample->input.count} + 70;
        return !counts(visit) || (-limit <= counter && counter <= limit);
      };
      const auto is_a_power = [&](const Visit& visit) { return std::popcount(value(visit)) <= 1; };
      if (is_new(guess.role) && (all(is_small) || (lowest == 0 && base == 0 && all(is_a_power)))) {
        return guess.role;
      }
    }
    return {};
  }

  /// Before the first read it may hold anything, so most of the visits must do.
  [[nodiscard]] std::optional<RoleGuess> as_key() const {
    const IntegerType type = search_.contract.key.type;
    for (const unsigned width : widths_) {
      const RoleGuess guess{{width, 0, 1, type.is_signed ? -power_of_two(width - 1) : 0}, true};
      const auto is_listed = [&](const Visit& visit) {
        const Integer key = guess.counter_in(visit, position_);
        return visit.sample->input.count_below(key) != visit.sample->input.count_below(key + 1);
      };
      if (width >= type.width && is_new(guess.role) &&
          10 * std::ranges::count_if(visits_, is_listed) > 7 * std::ssize(visits_)) {
        return guess;
      }
    }
    return {};
  }

  const Search& search_;
  std::size_t position_;
  const std::vector<Visit>& visits_;
  const std::vector<Role>& rejected_;
  unsigned bits_;
  std::vector<unsigned> widths_;
};

} // namespace

Sample::Sample(const Search& search, SearchInput given)
    : input(std::move(given)), fixed{{ghost::lower, input.lower()},
                                     {ghost::upper, input.upper()},
                                     {ghost::count, input.count},
                                     {ghost::key, input.key},
                                     {ghost::first, input.first}} {
  const VirtualMemory memory(search.contract, input);
  fixed[ghost::key_address] = memory.key_address();
  const State<Linear> entry = Specification(search).entry_state();
  for (const Register reg : search.program.live_at(0)) {
    if (const auto own = entry[reg].coefficients.find(ghost::entry(reg));
        own != entry[reg].coefficients.end()) {
      const std::uint64_t value = memory.entry_value(*search.program.architecture, reg);
      fixed[own->first] = low_bits(value - static_cast<std::uint64_t>(entry[reg].value_in(fixed)),
                                   search.program.info(reg).width) /
                          own->second;
    }
  }
}

Integer RoleGuess::counter_in(const Visit& visit, std::size_t position) const {
  const std::uint64_t value = visit.values[position];
  if (role.may_be_null && value == 0) {
    return Role::null_counter;
  }
  const auto origin =
      static_cast<std::uint64_t>(role.base.value_in(visit.sample->fixed) + role.lowest);
  return (low_bits(value - origin, role.width) + role.lowest) / role.unit;
}

std::optional<RoleGuess> guess_role(const Search& search, std::size_t node, std::size_t position,
                                    const std::vector<Visit>& visits,
                                    const std::vector<Role>& rejected) {
  return visits.empty() ? std::nullopt : Guesser(search, node, position, visits, rejected).guess();
}

} // namespace sendcheck::proofs
