#include "support/system_calls.h"

#include <cstddef>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <vector>

namespace sendcheck {

bool can_trap_system_calls() {
  const std::uint32_t action = SECCOMP_RET_TRAP;
  return syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0;
}

bool trap_lasting_system_calls() {
  constexpr std::uint32_t first_argument = offsetof(seccomp_data, args);
  std::vector<sock_filter> filter;
  const auto load = [&](std::uint32_t offset) {
    filter.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset));
  };
  const auto allow = [&](std::uint32_t value) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  };
  const auto trap = [&] { filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)); };

  load(offsetof(seccomp_data, nr));
  // These are what locks, clocks, abort() and signal handlers need.
  for (const int number : {SYS_futex, SYS_sched_yield, SYS_getpid, SYS_gettid, SYS_tgkill,
                           SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_clock_gettime}) {
    allow(static_cast<std::uint32_t>(number));
  }
  filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 1, 0));
  filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_writev, 0, 6));
  load(first_argument);
  allow(STDOUT_FILENO);
  allow(STDERR_FILENO);
  trap();
  load(first_argument + 5 * sizeof(std::uint64_t));
  allow(mark_of_own_calls);
  trap();

  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                 SECCOMP_FILTER_FLAG_SPEC_ALLOW | SECCOMP_FILTER_FLAG_TSYNC, &program) == 0;
}

TrappedCall::TrappedCall(const siginfo_t& info, void* context) : number(info.si_syscall) {
  mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  auto* const registers = reinterpret_cast<std::uintptr_t*>(machine.gregs);
  arguments = {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10]};
  result = &registers[REG_RAX];
#else
  auto* const registers = reinterpret_cast<std::uintptr_t*>(machine.regs);
  arguments = {registers[0], registers[1], registers[2], registers[3]};
  result = &registers[0];
#endif
}

} // namespace sendcheck
