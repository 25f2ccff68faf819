#include "support/child.h"

#include "support/sanitizer.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace sendcheck {
namespace {

void die_with(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) {
    _exit(1);
  }
}

// A fuzzing engine's handlers would report this process's crash or exit as their own.
void shed_handlers() {
  for (const int signal :
       {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP, SIGALRM, SIGXFSZ, SIGUSR1, SIGUSR2}) {
    std::signal(signal, SIG_DFL);
  }
  // A request to stop is the owner's business, and must not look like a crash.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  // The last to be registered runs first.
  on_exit(
      [](int code, void*) {
        std::fflush(nullptr);
        _exit(code);
      },
      nullptr);
}

// noexcept: an exception must not unwind into the fork's copy of the caller.
[[noreturn]] void live_as_child(pid_t parent, const std::function<int()>& work) noexcept {
  die_with(parent);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  _exit(work());
}

int execute(const Command& command) {
  if (!command.output.empty()) {
    const int file = open(command.output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0 || dup2(file, STDOUT_FILENO) < 0 || dup2(file, STDERR_FILENO) < 0) {
      return Child::cannot_start;
    }
  }
  if (command.input >= 0 && dup2(command.input, STDIN_FILENO) < 0) {
    return Child::cannot_start;
  }
  for (const std::string& setting : command.environment) {
    putenv(const_cast<char*>(setting.c_str()));
  }
  std::vector<char*> arguments;
  for (const std::string& argument : command.arguments) {
    arguments.push_back(const_cast<char*>(argument.c_str()));
  }
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  std::perror(arguments[0]);
  return Child::cannot_start;
}

} // namespace

std::string Ending::describe() const {
  if (signal == 0) {
    return "exit code " + std::to_string(exit_code);
  }
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? std::string("SIG") + name : "signal " + std::to_string(signal);
}

Child::Child(const std::function<int()>& work) {
  // Buffered output would otherwise be written by both processes.
  std::fflush(nullptr);
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  if (pid_ == 0) {
    sanitizer::report_to_standard_error();
    live_as_child(parent, work);
  }
}

Child::Child(const Command& command) : Child([&] { return execute(command); }) {}

Child::~Child() {
  send(SIGKILL);
  wait();
}

void Child::reap(int options) {
  int status = 0;
  const pid_t reaped = waitpid(pid_, &status, options);
  if (reaped == pid_) {
    ending_ = WIFSIGNALED(status) ? Ending{0, WTERMSIG(status)} : Ending{WEXITSTATUS(status), 0};
  } else if (reaped < 0 && errno != EINTR) {
    ending_ = Ending{cannot_start, 0};
  }
}

Ending Child::wait() {
  while (!ending_) {
    reap(0);
  }
  return *ending_;
}

std::optional<Ending> Child::wait_for(std::chrono::milliseconds limit) {
  using namespace std::chrono;
  constexpr nanoseconds longest_slice = 100ms; // A longer one held a pause.
  nanoseconds left = limit;
  // The descriptor becomes readable when the child ends. poll() ignores an invalid one, so
  // without pidfd_open this still notices the end within one slice.
  pollfd ended{static_cast<int>(syscall(SYS_pidfd_open, pid_, 0)), POLLIN, 0};
  while (!ending_) {
    const auto start = steady_clock::now();
    poll(&ended, 1, static_cast<int>(std::min(ceil<milliseconds>(left), 5ms).count()));
    reap(WNOHANG);
    left -= std::min(steady_clock::now() - start, longest_slice);
    if (left <= 0ns) {
      break;
    }
  }
  close(ended.fd);
  return ending_;
}

std::optional<Ending> Child::ending() {
  if (!ending_) {
    reap(WNOHANG);
  }
  return ending_;
}

void Child::send(int signal) const {
  if (!ending_) {
    kill(pid_, signal);
  }
}

std::chrono::nanoseconds Child::cpu_time() const {
  clockid_t clock{};
  return clock_getcpuclockid(pid_, &clock) == 0 ? read_clock(clock) : std::chrono::nanoseconds{};
}

// Asleep, stopped, or without its main thread.
bool Child::is_idle() const {
  return std::strchr("STZ", state_of(pid_)) != nullptr;
}

Enclosure::Enclosure() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot create a pipe");
  }
  watched_end_ = ends[0];
  held_end_ = ends[1];
}

Enclosure::~Enclosure() {
  close(held_end_);
  close(watched_end_);
}

void Enclosure::enter() const {
  // When the pipe loses its last writer, the kernel itself sends SIGKILL to the new process group.
  // That needs no code of the owner's to run, so it survives kill -9.
  setpgid(0, 0);
  fcntl(watched_end_, F_SETOWN, -getpid());
  fcntl(watched_end_, F_SETSIG, SIGKILL);
  fcntl(watched_end_, F_SETFL, O_ASYNC);
  fcntl(watched_end_, F_SETFD, 0);
  close(held_end_);

  // A daemon leaves the group, but cannot leave its parent.
  static thread_local pid_t forking;
  pthread_atfork([] { forking = getpid(); }, nullptr, [] { die_with(forking); });
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  shed_handlers();
}

bool Enclosure::has_strays() {
  siginfo_t any{};
  return waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) == 0;
}

} // namespace sendcheck
