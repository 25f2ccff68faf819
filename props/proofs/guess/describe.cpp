#include "props/proofs/guess/describe.h"

#include <fmt/format.h>

namespace sendcheck::proofs {

LoopInvariant describe(const Search& search, std::size_t node, const Cut& cut,
                       const Invariant& invariant) {
  const Program& program = search.program;
  std::map<Variable, std::string> names = {
      {ghost::lower, "L"}, {ghost::upper, "U"},     {ghost::count, "n"},
      {ghost::key, "key"}, {ghost::first, "first"}, {ghost::key_address, "the key's address"}};
  for (const Register reg : program.live_at(0)) {
    names[ghost::entry(reg)] = "entry " + program.info(reg).name;
  }
  const VariableNames name = [&](Variable variable) { return names[variable]; };
  const State<Linear> entry = Specification(search).entry_state();
  LoopInvariant result{program.nodes[node].location(), {}, {}};
  std::size_t counters = 0;
  for (const auto& [reg, role] : cut.roles) {
    if (role.unit != 0) {
      const std::string letters = "ijkpqrstuvwxyz";
      names[ghost::counter(reg)] =
          counters < letters.size() ? letters.substr(counters, 1) : fmt::format("i{}", counters);
      ++counters;
    }
    if (role.unit != 0 || role.base != entry[reg]) {
      result.registers.push_back(
          fmt::format("{}{} = {}{}", program.info(reg).name,
                      role.width == 64 ? "" : fmt::format(" (low {} bits)", role.width),
                      (role.base + role.unit * Linear(ghost::counter(reg))).text(name),
                      role.may_be_null ? " or null" : ""));
    }
  }
  result.facts = invariant.describe(name);
  for (const Linear& part : cut.rank) {
    if (!part.is_constant()) {
      result.rank += (result.rank.empty() ? "" : ", then ") + part.text(name);
    }
  }
  return result;
}

} // namespace sendcheck::proofs
