#include "fuzz/threads/stepper.h"

#include "fuzz/threads/worker.h"
#include "scenario/limits.h"
#include "support/loaded_libraries.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <span>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <utility>

namespace sendcheck::fuzz {
namespace {

constexpr std::uint8_t breakpoint_instruction = 0xcc;

std::atomic<volatile std::uint8_t*> breakpoint = nullptr;
std::uint8_t byte_under_breakpoint = 0;
bool is_prepared = false;
std::atomic<std::uint64_t> watched_instructions = 0;

thread_local std::atomic<Stepper*> stepper = nullptr;
thread_local std::atomic<bool> is_watched = false;

void make_writable(std::uintptr_t begin, std::uintptr_t end) {
  const std::uintptr_t page = begin - begin % static_cast<std::uintptr_t>(getpagesize());
  if (!is_prepared && mprotect(reinterpret_cast<void*>(page), end - page,
                               PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
    std::raise(SIGKILL); // As for a lack of memory: the machine's fault, not the runtime's.
  }
}

void set_breakpoint(std::uintptr_t address) {
  make_writable(address, address + 1);
  breakpoint = reinterpret_cast<std::uint8_t*>(address);
  byte_under_breakpoint = *breakpoint;
  *breakpoint = breakpoint_instruction;
}

void write_at_breakpoint(std::uint8_t byte) {
  if (breakpoint != nullptr) {
    *breakpoint = byte;
  }
}

} // namespace

#if defined(__x86_64__)
struct TrapHandler {
  static constexpr greg_t trap_flag = 0x100;
  static inline thread_local bool has_lifted_breakpoint = false;

  static void set_trap_flag(bool is_on) {
    const auto others = __builtin_ia32_readeflags_u64() & ~std::uint64_t{trap_flag};
    __builtin_ia32_writeeflags_u64(is_on ? others | trap_flag : others);
  }

  static void on_trap(int /*signal*/, siginfo_t* info, void* context) {
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    const int saved_errno = errno;
    const bool is_after_one_step = info->si_code == TRAP_TRACE;
    if (is_after_one_step) {
      if (std::exchange(has_lifted_breakpoint, false)) {
        write_at_breakpoint(breakpoint_instruction);
      }
    } else if (--registers[REG_RIP] == reinterpret_cast<greg_t>(breakpoint.load())) {
      write_at_breakpoint(byte_under_breakpoint); // For one step.
      has_lifted_breakpoint = true;
    } else {
      std::signal(SIGTRAP, SIG_DFL); // The runtime's own, which it is about to meet again.
      return;
    }
    if (Stepper* own = stepper;
        own != nullptr && is_watched && own->has_breakpoint_ != is_after_one_step) {
      own->visit(
          std::span<const std::uintptr_t, 17>(reinterpret_cast<std::uintptr_t*>(registers), 17));
    }
    const Stepper* own = stepper;
    const bool steps_on =
        !is_after_one_step || (own != nullptr && is_watched && !own->has_breakpoint_);
    registers[REG_EFL] = (registers[REG_EFL] & ~trap_flag) | (steps_on ? trap_flag : 0);
    errno = saved_errno;
  }
};
#else
struct TrapHandler {
  static void set_trap_flag(bool /*is_on*/) {}
  static void on_trap(int /*signal*/, siginfo_t* /*info*/, void* /*context*/) {}
};
#endif

CodeRange CodeRange::around(const void* address) {
  CodeRange range{reinterpret_cast<std::uintptr_t>(address), 0};
  for_each_loaded_library([&](const dl_phdr_info& library) {
    for (const auto& segment : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
      const std::uintptr_t begin = library.dlpi_addr + segment.p_vaddr;
      if (segment.p_type == PT_LOAD && range.begin - begin < segment.p_memsz) {
        range = {begin, begin + segment.p_memsz};
      }
    }
  });
  return range;
}

static void catch_traps() {
  if (!is_prepared) {
    struct sigaction action = {};
    action.sa_sigaction = TrapHandler::on_trap;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaddset(&action.sa_mask, Worker::interrupt_signal);
    sigaction(SIGTRAP, &action, nullptr);
  }
}

void Stepper::prepare(CodeRange code) {
  if (can_single_step && code.end != 0) {
    catch_traps();
    make_writable(code.begin, code.end);
    is_prepared = true;
  }
}

Stepper::Stepper(CodeRange code, std::optional<std::uint32_t> only, Visit visit, Witness witness)
    : code_(code), has_breakpoint_(only.has_value()), visit_(std::move(visit)),
      witness_(std::move(witness)) {
  catch_traps();
  if (only) {
    set_breakpoint(code.begin + *only);
  }
  stepper = this;
}

Stepper::~Stepper() {
  end();
}

void Stepper::end() {
  stepper = nullptr;
  is_watched = false;
  if (std::exchange(has_breakpoint_, false)) {
    write_at_breakpoint(byte_under_breakpoint);
    breakpoint = nullptr;
  }
}

std::uint64_t Stepper::instructions() {
  return watched_instructions;
}

void Stepper::visit(std::span<const std::uintptr_t, 17> registers) {
  ++watched_instructions;
  const std::uintptr_t address = registers.back();
  const bool is_in_code = address >= code_.begin && address < code_.end;
  if (witness_) {
    Glimpse glimpse{is_in_code ? Glimpse::Kind::in_code : Glimpse::Kind::elsewhere};
    // The next page may not be there. An instruction that is cut short cannot be decoded.
    constexpr std::uintptr_t page_size = 4096;
    const std::uintptr_t limit = is_in_code ? code_.end : (address / page_size + 1) * page_size;
    glimpse.code_size = static_cast<std::uint8_t>(std::min(glimpse.code.size(), limit - address));
    std::memcpy(glimpse.code.data(), reinterpret_cast<void*>(address), glimpse.code_size);
    std::ranges::copy(registers, glimpse.registers.begin());
    glimpse.thread_pointer = pthread_self();
    if (!witness_(glimpse)) {
      return end();
    }
  }
  traps_elsewhere_ = is_in_code ? 0 : traps_elsewhere_ + 1;
  if (is_in_code ? !visit_(static_cast<std::uint32_t>(address - code_.begin))
                 : traps_elsewhere_ > scenario::limits::stop) { // It may be spinning there.
    end();
  }
}

Stepping::Stepping(bool is_on) : was_on_(is_watched) {
  turn(is_on);
  if (was_on_ && !is_on) {
    tell({Glimpse::Kind::unseen});
  }
}

Stepping::Stepping(AtLock /*at_lock*/) : was_on_(is_watched) {
  turn(false);
}

void Stepping::note_lock(const void* lock, bool is_outermost) {
  if (is_outermost) {
    tell({.kind = Glimpse::Kind::lock, .registers = {reinterpret_cast<std::uintptr_t>(lock)}});
  }
}

Stepping::~Stepping() {
  const bool goes_off = is_watched && !was_on_;
  turn(was_on_);
  if (goes_off) {
    tell({Glimpse::Kind::unseen});
  }
}

void Stepping::tell(const Glimpse& glimpse) {
  if (const Stepper* own = stepper; own != nullptr && own->witness_) {
    own->witness_(glimpse);
  }
}

void Stepping::turn(bool is_on) {
  if (const Stepper* own = stepper) {
    is_watched = is_on;
    if (!own->has_breakpoint_) {
      TrapHandler::set_trap_flag(is_on);
    }
  }
}

} // namespace sendcheck::fuzz
