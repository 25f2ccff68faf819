#include "props/proofs/refute/replay.h"

#include "props/proofs/refute/wording.h"
#include "props/proofs/report/undecided.h"
#include "props/proofs/run/samples.h"

#include <algorithm>
#include <elf.h>

namespace sendcheck::proofs {
namespace {

using enum RunOutcome::Ending;

constexpr std::uint64_t entry_page = VirtualMemory::end + (std::uint64_t{1} << 40);
constexpr std::uint64_t thread_pointer = VirtualMemory::end, guard_offset = 0x28,
                        guard_value = 0x5eedc0de5eedc000;

/// A loop that stands in for the C library's.
std::span<const std::uint8_t> memset_code(unsigned machine) {
  // push rdi; xchg eax, esi; mov rcx, rdx; rep stosb; pop rax; ret
  static constexpr auto x86_64 =
      std::to_array<std::uint8_t>({0x57, 0x96, 0x48, 0x89, 0xd1, 0xf3, 0xaa, 0x58, 0xc3});
  // 1: cbz x2, 2f; sub x2, x2, 1; strb w1, [x0, x2]; b 1b; 2: ret
  static constexpr auto aarch64 =
      std::to_array<std::uint8_t>({0x82, 0x00, 0x00, 0xb4, 0x42, 0x04, 0x00, 0xd1, 0x01, 0x68,
                                   0x22, 0x38, 0xfd, 0xff, 0xff, 0x17, 0xc0, 0x03, 0x5f, 0xd6});
  static_assert(aarch64.size() <= stand_in_size);
  return machine == EM_X86_64 ? std::span<const std::uint8_t>(x86_64) : aarch64;
}

/// The same shape with fewer entries, measured from either end.
std::vector<SearchInput> with_count(const Contract& contract, const SearchInput& input,
                                    std::uint64_t count) {
  const std::uint64_t lower = input.lower(), upper = input.upper(), fewer = input.count - count;
  std::vector<SearchInput> inputs;
  for (const Shape& shape :
       {Shape{std::min(lower, count), std::min(upper, count), count},
        Shape{lower - std::min(lower, fewer), upper - std::min(upper, fewer), count},
        Shape{count, count, count},
        Shape{count - std::min<std::uint64_t>(count, 1), count, count}}) {
    inputs.push_back(plain_input(contract, shape));
    inputs.back().has_dirty_arguments = input.has_dirty_arguments;
  }
  return inputs;
}

SearchInput simplified(const Search& search, SearchInput input, std::size_t limit) {
  const auto take_if_wrong = [&](const SearchInput& other) {
    const bool is_wrong = VirtualMemory(search.contract, other).is_valid() &&
                          run_lifted(search.program, search.contract, other, {}, limit)
                              .breaks(search.contract, other);
    input = is_wrong ? other : input;
    return is_wrong;
  };
  const auto take_count = [&](std::uint64_t count) {
    return std::ranges::any_of(with_count(search.contract, input, count), take_if_wrong);
  };
  if (take_count(input.count)) {
    for (std::uint64_t too_few = 0; too_few + 1 < input.count;) {
      const std::uint64_t middle = too_few + (input.count - too_few) / 2;
      too_few = take_count(middle) ? too_few : middle;
    }
  }
  const auto try_change = [&](const auto& change) {
    SearchInput other = input;
    change(other);
    take_if_wrong(other);
  };
  try_change([](SearchInput& other) { other.has_dirty_arguments = false; });
  try_change([](SearchInput& other) { other.noise = 0; });
  try_change([](SearchInput& other) { other.first = SearchInput::usual_first; });
  return input;
}

} // namespace

RealCode::RealCode(const Code& code, const Program& program, const Contract& contract)
    : code_(code), program_(program), contract_(contract),
      base_(entry_page - (code.entry & ~std::uint64_t{0xfff})) {}

void RealCode::start_emulator() {
  emulator_.emplace(code_.machine);
  for (const Node& node : program_.nodes) {
    const Instruction& instruction = node.instruction;
    if (node.obstacle.empty() &&
        !emulator_->write(base_ + instruction.address,
                          code_.is_memset(instruction.address)
                              ? memset_code(code_.machine)
                              : code_.bytes_from(instruction.address).first(instruction.size))) {
      throw Undecided("the code is too scattered for the emulator");
    }
  }
  emulator_->set_thread_pointer(thread_pointer);
  emulator_->serve([this](std::uint64_t address, unsigned size) -> std::optional<std::uint64_t> {
    if (const auto pointer = code_.pointers.find(address - base_);
        pointer != code_.pointers.end()) {
      return base_ + pointer->second;
    }
    return address == thread_pointer + guard_offset || address - base_ == code_.stack_guard
               ? guard_value
               : memory_->read(address, size);
  });
}

RunOutcome RealCode::run(const SearchInput& input, std::size_t limit) {
  if (!emulator_ || emulator_->is_full()) {
    start_emulator();
  }
  memory_.emplace(contract_, input);
  Registers registers;
  for (std::size_t index = 0; index < registers.size(); ++index) {
    registers[index] = memory_->entry_value(*program_.architecture, static_cast<Register>(index));
  }
  const Emulator::Stop stop = emulator_->call(base_ + code_.entry, registers, limit);
  if (emulator_->is_full()) {
    return {unspecified};
  }
  if (memory_->has_met_unspecified() || stop.is_trap) {
    return {stop.is_trap ? stuck : unspecified};
  }
  if (stop.fault) {
    return {bad_read, *stop.fault};
  }
  if (stop.instruction != Emulator::return_address) {
    return {unfinished, 0, limit};
  }
  return {returned,
          low_bits(registers[index_of(program_.architecture->result)], contract_.returns.width())};
}

std::optional<Counterexample> refute_with(const Code& code, const Search& search,
                                          const SearchInput& input, std::size_t limit) {
  constexpr std::size_t patience = 100'000;
  const auto run = [&](const SearchInput& each) {
    return run_lifted(search.program, search.contract, each, {}, limit);
  };
  if (!run(input).breaks(search.contract, input)) {
    return {};
  }
  for (const SearchInput& each : {simplified(search, input, limit), input}) {
    const RunOutcome lifted = run(each);
    const RunOutcome real = RealCode(code, search.program, search.contract)
                                .run(each, 2 * lifted.instructions + patience);
    // A run that has come back to an earlier state never ends.
    if (lifted.ending == endless
            ? real.ending == unfinished && real.instructions > 0
            : real.ending == lifted.ending && real.breaks(search.contract, each)) {
      return counterexample_of(search.contract, each, real);
    }
  }
  return {};
}

} // namespace sendcheck::proofs
