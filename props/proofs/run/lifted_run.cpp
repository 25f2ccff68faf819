#include "props/proofs/run/lifted_run.h"

#include "props/proofs/run/memory.h"

#include <bit>

namespace sendcheck::proofs {
namespace {

bool have_same_future(const Program& program, const State<std::uint64_t>& a,
                      const State<std::uint64_t>& b) {
  if (a.node != b.node) {
    return false;
  }
  const Liveness& live = program.nodes[a.node].live;
  for (std::size_t index = 0; index < live.size(); ++index) {
    if (low_bits(a.registers[index] ^ b.registers[index], live[index]) != 0) {
      return false;
    }
  }
  return true;
}

} // namespace

bool RunOutcome::breaks(const Contract& contract, const SearchInput& input) const {
  return ending == Ending::returned ? !is_right(value, contract, input)
                                    : ending == Ending::bad_read || ending == Ending::endless;
}

RunOutcome run_lifted(const Program& program, const Contract& contract, const SearchInput& input,
                      const Observer& observe, std::size_t limit) {
  using enum RunOutcome::Ending;
  constexpr std::uint64_t longest_scan = 300, most_halvings = 70;
  limit = limit != 0 ? limit
                     : (most_halvings + (input.count <= longest_scan ? 2 * input.count : 0)) *
                           program.nodes.size();
  VirtualMemory memory(contract, input);
  State<std::uint64_t> state{std::vector<std::uint64_t>(program.registers.size())};
  for (const Register reg : program.live_at(0)) {
    state[reg] = low_bits(memory.entry_value(*program.architecture, reg), program.info(reg).width);
  }
  std::uint64_t last_address = 0;
  const auto load = [&](std::uint64_t address, unsigned width) {
    return memory.read(last_address = address, width / 8);
  };
  const auto outcome = [&](RunOutcome::Ending ending, std::uint64_t value, std::size_t done) {
    return RunOutcome{memory.has_met_unspecified() && ending != stuck ? unspecified : ending, value,
                      done};
  };
  Concrete concrete;
  State<std::uint64_t> earlier = state;
  for (std::size_t done = 1; done <= limit; ++done) {
    if (observe) {
      observe(state);
    }
    switch (execute(program, concrete, load, state)) {
    case Status::returned:
      return outcome(returned,
                     low_bits(state[program.architecture->result], contract.returns.width()), done);
    case Status::faulted:
      return outcome(bad_read, last_address, done);
    case Status::stuck:
      return outcome(stuck, state.node, done);
    case Status::running:
      break;
    }
    if (have_same_future(program, state, earlier)) {
      return outcome(endless, 0, done);
    }
    if (std::has_single_bit(done)) {
      earlier = state;
    }
  }
  return outcome(unfinished, 0, limit);
}

} // namespace sendcheck::proofs
