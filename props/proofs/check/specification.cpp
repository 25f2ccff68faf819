#include "props/proofs/check/specification.h"

#include "props/proofs/report/assumptions.h"

#include <elf.h>
#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

constexpr Variable count_upper_half{3};
constexpr Integer lowest_address = 4096;

} // namespace

Linear Specification::entry_value(Register reg) const {
  // The calling convention leaves the upper half of a 32-bit argument's register unspecified.
  return reg == search_.count() ? ghost::count + power_of_two(32) * Linear(count_upper_half)
                                : Linear(ghost::entry(reg));
}

Formula Specification::precondition() const {
  const Linear first = entry_value(search_.first());
  std::vector<Formula> parts = {
      at_most(0, ghost::lower),
      at_most(ghost::lower, ghost::upper),
      at_most(ghost::upper, ghost::count),
      less(ghost::count, power_of_two(32)),
      within(0, count_upper_half, power_of_two(32)),
      within(0, first, power_of_two(63) - search_.layout.stride * Linear(ghost::count)),
      implies(less(0, ghost::count), at_most(lowest_address, first)),
      within(0, entry_value(search_.key()), power_of_two(key_width))};
  for (const Register reg : search_.program.live_at(0)) {
    parts.push_back(within(0, ghost::entry(reg), power_of_two(search_.program.info(reg).width)));
  }
  return all_of(parts);
}

std::vector<Assumption> Specification::assumptions(unsigned machine, const Layout& layout,
                                                   const std::string& sorted_by) {
  std::vector<Assumption> all = {
      {"the keys are sorted as unsigned 64-bit numbers", sorted_by},
      {fmt::format("the arguments are the key, the first entry and a 32-bit count; an entry has {} "
                   "bytes, and its key is at offset {}",
                   layout.stride, layout.key_offset),
       "trusted: the caller's duty"},
      {"the list is ordinary readable memory, outside the function's frame; neither changes from "
       "outside during the call",
       "trusted: the caller's duty"},
      {"the list ends below address 2^63 and, unless it is empty, starts at 4096 or above",
       machine == EM_X86_64
           ? "trusted: true of user memory on Linux"
           : "trusted: true of user memory on Linux, unless the pointer has a tag in its top bit"}};
  if (const std::int64_t red_zone = architecture_of(machine).red_zone; red_zone > 0) {
    all.push_back({fmt::format("signals and interrupts leave the {} bytes below the stack pointer "
                               "alone",
                               red_zone),
                   "trusted: true of user code on Linux, but not in a kernel"});
  }
  std::ranges::move(platform_assumptions(machine), std::back_inserter(all));
  return all;
}

State<Linear> Specification::entry_state() const {
  State<Linear> state{std::vector<Linear>(search_.program.registers.size())};
  for (const Register reg : search_.program.live_at(0)) {
    state[reg] = entry_value(reg);
  }
  return state;
}

Specification::KeyReader Specification::ghost_keys() const {
  return [key = entry_value(search_.key())](Integers& integers, const Linear& index) {
    Path& path = integers.path();
    const bool smaller = path.decide(less(index, ghost::lower));
    if (!smaller && path.decide(less(index, ghost::upper))) {
      return key;
    }
    Linear value = integers.arbitrary(key_width);
    path.assume(smaller ? less(value, key) : less(key, value));
    return value;
  };
}

Status Specification::execute(Integers& integers, const KeyReader& key_at,
                              State<Linear>& state) const {
  const auto load = [&](const Linear& address, unsigned width) -> std::optional<Linear> {
    const Integer stride = search_.layout.stride;
    const Linear offset = address - entry_value(search_.first());
    // Bounds come first: a fact about an entry that does not exist could hide the fault.
    if (!integers.path().decide(within(0, offset, stride * Linear(ghost::count) - width / 8 + 1))) {
      return std::nullopt;
    }
    const Linear index = integers.divide(offset, stride);
    if (width == key_width &&
        integers.path().decide(same(offset, stride * index + search_.layout.key_offset))) {
      return key_at(integers, index);
    }
    return integers.arbitrary(width);
  };
  return proofs::execute(search_.program, integers, load, state);
}

Formula Specification::finds_first_match(const State<Linear>& returned) const {
  const Linear match = entry_value(search_.first()) + search_.layout.stride * Linear(ghost::lower);
  return implies(less(ghost::lower, ghost::upper), same(returned[search_.result()], match));
}

Formula Specification::null_when_absent(const State<Linear>& returned) const {
  return implies(same(ghost::lower, ghost::upper), same(returned[search_.result()], 0));
}

Formula Specification::restores(Register reg, const State<Linear>& returned) const {
  return same(returned[reg], entry_value(reg));
}

std::string Specification::name_of(Variable variable) const {
  const std::map<Variable, std::string> names = {{ghost::lower, "L"},
                                                 {ghost::upper, "U"},
                                                 {ghost::count, "n"},
                                                 {ghost::entry(search_.key()), "key"},
                                                 {ghost::entry(search_.first()), "first"}};
  if (const auto known = names.find(variable); known != names.end()) {
    return known->second;
  }
  for (std::size_t index = 0; index < search_.program.registers.size(); ++index) {
    if (variable == ghost::entry(static_cast<Register>(index))) {
      return "entry " + search_.program.registers[index].name;
    }
  }
  return "unspecified";
}

} // namespace sendcheck::proofs
