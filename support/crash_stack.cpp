#include "support/crash_stack.h"

#include "support/sanitizer.h"

#include <cstdio>
#include <cstdlib>
#include <dirent.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

namespace sendcheck {
namespace {

// ThreadSanitizer holds most other signals back until the thread calls it again.
constexpr int request_signal = SIGSYS;

CrashStack* catching = nullptr;
void (*saying_last_words)() = nullptr;
std::array<std::byte, 65536> spare_stack; // The crash may be that the real one is full.

void say_last_words() {
  if (saying_last_words != nullptr) {
    saying_last_words();
  }
}

template <std::size_t Most>
void unwind_into(CrashStack::Calls<Most>& calls, bool is_in_handler) {
  struct Walk {
    CrashStack::Calls<Most>& calls;
    bool is_in_handler;
  } walk{calls, is_in_handler};
  calls.depth = 0;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* argument) {
        auto& [into, is_skipping] = *static_cast<Walk*>(argument);
        int is_exact = 0; // Otherwise it is a return address, which may lie in the next function.
        const std::uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
        is_skipping = is_skipping && is_exact == 0;
        if (!is_skipping) {
          into.addresses[into.depth++] = address - (is_exact != 0 ? 0 : 1);
        }
        return into.depth == Most ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &walk);
}

// After a call through a wild pointer there is no code to unwind, so the walk starts at its caller.
void leave_wild_call(const void* fault, mcontext_t& machine) {
#if defined(__x86_64__)
  if (machine.gregs[REG_RIP] == reinterpret_cast<greg_t>(fault)) {
    machine.gregs[REG_RIP] = *reinterpret_cast<greg_t*>(machine.gregs[REG_RSP]) - 1;
    machine.gregs[REG_RSP] += sizeof(greg_t);
  }
#else
  if (machine.pc == reinterpret_cast<std::uintptr_t>(fault)) {
    machine.pc = machine.regs[30] - 1;
  }
#endif
}

void for_each_thread(pid_t process, auto visit) {
  std::array<char, 32> path{};
  std::snprintf(path.data(), path.size(), "/proc/%d/task", process);
  const int folder = open(path.data(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  alignas(dirent64) std::array<char, 1024> entries{};
  const ssize_t size = getdents64(folder, entries.data(), entries.size());
  for (ssize_t at = 0; at < size;) {
    const auto& entry = *reinterpret_cast<const dirent64*>(entries.data() + at);
    if (const auto thread = static_cast<pid_t>(std::strtol(entry.d_name, nullptr, 10))) {
      visit(thread);
    }
    at += entry.d_reclen;
  }
  close(folder);
}

} // namespace

CrashStack::Calls<64> CrashStack::calls_here() {
  Calls<64> calls{};
  unwind_into(calls, false);
  return calls;
}

void CrashStack::clear() {
  signal_ = 0;
  crash_.depth = thread_count_ = answers_ = 0;
  fault_[0] = '\0';
}

void CrashStack::catch_crashes(void (*last_words)()) {
  catching = this;
  saying_last_words = last_words;
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_ONSTACK | SA_NODEFER | SA_SIGINFO;
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP}) {
    sigaction(signal, &action, nullptr);
  }
  action.sa_handler = on_request;
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  sigaction(request_signal, &action, nullptr);
  on_exit(
      [](int, void*) {
        say_last_words();
        unwind_into(catching->crash_, false);
      },
      nullptr);
  sanitizer::on_report = on_report;
}

void CrashStack::note_crash(int signal, const siginfo_t& info, void* context) {
  signal_ = signal;
  if (signal == SIGSEGV) {
    leave_wild_call(info.si_addr, static_cast<ucontext_t*>(context)->uc_mcontext);
  }
  unwind_into(crash_, true);
}

void CrashStack::on_crash(int signal, siginfo_t* info, void* context) {
  // Walking a damaged stack can fault in turn. The first signal is the one that counts.
  if (int none = 0; catching->signal_.compare_exchange_strong(none, signal)) {
    say_last_words();
    catching->note_crash(signal, *info, context);
  }
  std::signal(catching->signal_, SIG_DFL);
  std::raise(catching->signal_);
}

void CrashStack::on_report(std::string_view fault) {
  catching->signal_ = SIGABRT;
  catching->fault_[fault.copy(catching->fault_.data(), catching->fault_.size() - 1)] = '\0';
  say_last_words();
  unwind_into(catching->crash_, false);
  syscall(SYS_exit_group, 1); // The sanitizer's own _exit needs a lock that this thread holds.
}

void CrashStack::on_request(int /*signal*/) {
  say_last_words();
  if (const std::size_t index = catching->thread_count_++; index < catching->threads_.size()) {
    Thread& thread = catching->threads_[index];
    thread.name = {};
    if (gettid() != getpid()) {
      prctl(PR_GET_NAME, thread.name.data());
    }
    unwind_into(thread, true);
  }
  ++catching->answers_;
}

void CrashStack::catch_threads(pid_t fork) {
  for_each_thread(fork, [&](pid_t thread) {
    const std::size_t before = answers_;
    if (thread == gettid() || tgkill(fork, thread, request_signal) != 0) {
      return;
    }
    // A thread may block the signal, as a sanitizer's own does.
    for (int waited = 0; waited < 500 && answers_ == before; ++waited) {
      usleep(200);
    }
  });
}

} // namespace sendcheck
