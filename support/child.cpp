#include "support/child.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace sendcheck {
namespace {

// noexcept: an exception must not unwind into the fork's copy of the caller.
[[noreturn]] void live_as_child(pid_t parent, const std::function<int()>& work) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) {
    _exit(1);
  }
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
  const auto deadline = steady_clock::now() + limit;
  // The descriptor becomes readable when the child ends. poll() ignores an invalid one, so
  // without pidfd_open this still notices the end within one slice.
  pollfd ended{static_cast<int>(syscall(SYS_pidfd_open, pid_, 0)), POLLIN, 0};
  while (!ending_) {
    const auto left = ceil<milliseconds>(deadline - steady_clock::now());
    poll(&ended, 1, static_cast<int>(std::clamp(left, 0ms, 5ms).count()));
    reap(WNOHANG);
    if (steady_clock::now() >= deadline) {
      break;
    }
  }
  close(ended.fd);
  return ending_;
}

void Child::send(int signal) const {
  if (!ending_) {
    kill(pid_, signal);
  }
}

} // namespace sendcheck
