#include "fuzz/threads/worker.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <sys/syscall.h>
#include <utility>

namespace sendcheck::fuzz {
namespace {

bool is_prepared = false;
thread_local Worker* current = nullptr;

timespec deadline_in(std::chrono::nanoseconds wait) {
  const std::chrono::nanoseconds time = std::chrono::system_clock::now().time_since_epoch() + wait;
  return {time.count() / std::nano::den, time.count() % std::nano::den};
}

} // namespace

void Worker::prepare() {
  if (!std::exchange(is_prepared, true)) {
    struct sigaction action = {};
    action.sa_handler = on_interrupt;
    action.sa_flags = SA_RESTART | SA_ONSTACK;
    sigaction(interrupt_signal, &action, nullptr);
  }
}

Worker::Worker(std::function<void(Worker&)> work) : work_(std::move(work)) {
  sem_init(&turn_, 0, 0);
  sem_init(&handed_back_, 0, 0);
  prepare();
  const auto start = [](void* worker) -> void* {
    current = static_cast<Worker*>(worker);
    current->id_ = gettid();
    current->work_(*current);
    return nullptr;
  };
  if (!Seat::spare.empty()) {
    seat_ = &std::exchange(Seat::spare, Seat::spare.subspan(1)).front();
    thread_ = seat_->thread();
    seat_->assign(start, this);
  } else if (pthread_create(&thread_, nullptr, start, this) != 0) {
    std::raise(SIGKILL); // As for a lack of memory: the machine's fault, not the runtime's.
  }
}

Worker::~Worker() {
  sem_destroy(&turn_);
  sem_destroy(&handed_back_);
}

void Worker::await_turn() {
  while (!is_released_ && sem_wait(&turn_) != 0) {
  }
  has_turn_ = !is_released_;
}

void Worker::hand_back() {
  if (has_turn_.exchange(false)) {
    sem_post(&handed_back_);
  }
}

void Worker::on_interrupt(int /*signal*/) {
  // A second signal waits until the first one's handler returns, which is in the next turn.
  if (current != nullptr && current->has_turn_ && current->is_interrupted_) {
    const int saved_errno = errno;
    current->hand_back();
    current->await_turn();
    errno = saved_errno;
  }
}

void Worker::give_turn() {
  is_interrupted_ = false;
  sem_post(&turn_);
}

bool Worker::has_handed_back(std::chrono::nanoseconds wait) {
  const timespec deadline = deadline_in(wait);
  return (wait.count() == 0 ? sem_trywait(&handed_back_)
                            : sem_timedwait(&handed_back_, &deadline)) == 0;
}

void Worker::interrupt() {
  is_interrupted_ = true;
  pthread_kill(thread_, interrupt_signal);
}

void Worker::release() {
  is_released_ = true;
  give_turn();
}

bool Worker::join(std::chrono::nanoseconds wait) {
  const timespec deadline = deadline_in(wait);
  is_joined_ =
      is_joined_ || (seat_ != nullptr ? seat_->await_rest(wait)
                                      : pthread_timedjoin_np(thread_, nullptr, &deadline) == 0);
  return is_joined_;
}

Worker::Activity Worker::activity() const {
  // A thread that is being woken on another CPU still shows its system call, but is not asleep.
  if (id_ == 0 || state_of(id_) != 'S') {
    return Activity::running;
  }
  // "running", or -1 outside a system call, or the call's number and its arguments.
  Text text = read_status(id_, "syscall");
  if (text[0] < '0' || text[0] > '9') {
    return Activity::running;
  }
  std::array<unsigned long, 5> words{};
  char* rest = text.data();
  for (unsigned long& word : words) {
    word = std::strtoul(rest, &rest, 0);
  }
  const bool has_timeout = words[4] != 0;
  if (words[0] == SYS_futex) {
    return has_timeout ? Activity::sleeping : Activity::waiting;
  }
  // The allocator's calls can wait for the kernel, which says nothing about the runtime.
  const bool maps = words[0] == SYS_mmap || words[0] == SYS_mprotect || words[0] == SYS_munmap ||
                    words[0] == SYS_madvise || words[0] == SYS_brk;
  return maps ? Activity::running : Activity::sleeping;
}

std::chrono::nanoseconds Worker::cpu_time() const {
  clockid_t clock{};
  return pthread_getcpuclockid(thread_, &clock) == 0 ? read_clock(clock)
                                                     : std::chrono::nanoseconds{};
}

} // namespace sendcheck::fuzz
