#include "props/proofs/refute/replay.h"

#include "props/proofs/refute/real_function.h"
#include "support/child.h"
#include "support/errors.h"
#include "support/shared_memory.h"

#include <csignal>
#include <cstring>
#include <fmt/format.h>
#include <sys/time.h>
#include <unistd.h>

namespace sendcheck::proofs {
namespace {

/// Processor time, which a busy machine does not use up.
constexpr int time_limit_ms = 500;

struct Outcome {
  std::uint64_t result;
  std::uint64_t fault_address;
  bool faulted;
};

Outcome* child_outcome = nullptr;

void record_fault(int /*signal*/, siginfo_t* info, void* /*context*/) {
  child_outcome->fault_address = reinterpret_cast<std::uint64_t>(info->si_addr);
  child_outcome->faulted = true;
  _exit(0);
}

void watch_child(Outcome& outcome) {
  child_outcome = &outcome;
  struct sigaction action{};
  action.sa_sigaction = record_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, nullptr);
  sigaction(SIGBUS, &action, nullptr);
  std::signal(SIGVTALRM, SIG_DFL);
  sigemptyset(&action.sa_mask);
  sigprocmask(SIG_SETMASK, &action.sa_mask, nullptr);
  const itimerval limit{{}, {0, time_limit_ms * 1000L}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}

std::string describe_match(std::optional<std::uint64_t> index) {
  return index ? fmt::format("index {}", *index) : "null";
}

std::string describe_result(std::uint64_t result, std::uint64_t first, std::uint64_t stride) {
  if (result == 0) {
    return "null";
  }
  const auto offset = static_cast<std::int64_t>(result - first);
  const auto step = static_cast<std::int64_t>(stride);
  return offset % step == 0 ? fmt::format("index {}", offset / step)
                            : fmt::format("a pointer {} bytes from the list's start", offset);
}

/// What the code does, in the words of `describe_match` if it returns.
std::string run(RealFunction& function, const Search& search, const SearchInput& input,
                bool guard_at_end, std::uint32_t count_upper_half) {
  const Layout layout = search.layout;
  const std::size_t size = input.keys.size() * layout.stride;
  const GuardedPages pages(size);
  std::uint8_t* list = pages.bytes().data() + (guard_at_end ? pages.bytes().size() - size : 0);
  for (std::size_t index = 0; index < input.keys.size(); ++index) {
    std::memcpy(list + index * layout.stride + layout.key_offset, &input.keys[index],
                key_width / 8);
  }
  const auto first = reinterpret_cast<std::uint64_t>(list);

  const SharedMemory shared(sizeof(Outcome));
  auto& outcome = shared.as<Outcome>();
  const Ending ending = Child([&] {
                          Registers registers;
                          registers.fill(0x5a5a5a5a5a5a5a5a);
                          registers[index_of(search.key())] = input.key;
                          registers[index_of(search.first())] = first;
                          registers[index_of(search.count())] =
                              (std::uint64_t{count_upper_half} << 32) + input.keys.size();
                          function.show(pages.bytes());
                          watch_child(outcome);
                          const std::optional<std::uint64_t> fault = function.call(registers);
                          outcome.faulted = fault.has_value();
                          outcome.fault_address = fault.value_or(0);
                          outcome.result = registers[index_of(search.result())];
                          return 0;
                        }).wait();

  if (ending.signal == SIGVTALRM) {
    return fmt::format("is still running after {} ms of processor time", time_limit_ms);
  }
  if (!ending.succeeded()) {
    throw EnvironmentError("the replay of a counterexample ended with " + ending.describe());
  }
  if (!outcome.faulted) {
    return describe_result(outcome.result, first, layout.stride);
  }
  // The kernel gives no address when it is outside the address space.
  return outcome.fault_address == 0      ? "crashes"
         : outcome.fault_address < first ? "reads before the list"
                                         : "reads past the end";
}

} // namespace

std::optional<Counterexample> confirm_by_running(const MachineCode& code, const Search& search,
                                                 const SearchInput& input) {
  RealFunction function(code);
  const std::string expected = describe_match(input.first_match());
  for (const std::uint32_t upper_half : {0U, 0x5a5a5a5aU}) {
    for (const bool guard_at_end : {true, false}) {
      std::string actual = run(function, search, input, guard_at_end, upper_half);
      if (actual != expected) {
        actual +=
            upper_half == 0 ? "" : " when the unused half of the count's register is not zero";
        return Counterexample{input.keys, input.key, expected, actual, function.is_native()};
      }
    }
  }
  return std::nullopt;
}

} // namespace sendcheck::proofs
