#include "support/crash_stack.h"

#include <csignal>
#include <unwind.h>

namespace sendcheck {
namespace {

CrashStack* catching = nullptr;
std::array<std::byte, 65536> spare_stack; // The crash may be that the real one is full.

} // namespace

void CrashStack::catch_crashes() {
  catching = this;
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE}) {
    sigaction(signal, &action, nullptr);
  }
}

void CrashStack::on_crash(int signal) {
  // Walking a damaged stack can fault in turn. The first signal is the one that counts.
  if (catching->signal_ == 0) {
    catching->signal_ = signal;
    _Unwind_Backtrace(
        [](_Unwind_Context* frame, void*) {
          int is_exact = 0; // Otherwise it is a return address, which may lie in the next function.
          const std::uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
          catching->frames_[catching->depth_++] = address - (is_exact != 0 ? 0 : 1);
          return catching->is_full() ? _URC_END_OF_STACK : _URC_NO_REASON;
        },
        nullptr);
  }
  std::signal(catching->signal_, SIG_DFL);
  std::raise(catching->signal_);
}

} // namespace sendcheck
