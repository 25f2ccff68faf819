#include "support/seat.h"

#include <cstdlib>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace sendcheck {
namespace {

constexpr std::size_t stack_bytes = std::size_t{8} << 20, guard_bytes = std::size_t{1} << 20;

void wait_while(std::atomic<int>& word, int value, const timespec* limit) {
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, value, limit);
}

void set_and_wake(std::atomic<int>& word, int value) {
  word = value;
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT32_MAX);
}

} // namespace

std::byte* reserve_guarded(std::size_t size) {
  void* const whole = mmap(nullptr, guard_bytes + size, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  std::byte* const usable = static_cast<std::byte*>(whole) + guard_bytes;
  return whole != MAP_FAILED && mprotect(usable, size, PROT_READ | PROT_WRITE) == 0 ? usable
                                                                                    : nullptr;
}

bool Seat::take() {
  // The thread's part of the heap then has no need of the kernel.
  constexpr std::size_t heap_bytes = std::size_t{4} << 20;
  void* volatile block = std::malloc(heap_bytes);
  std::free(block);

  own = this;
  thread_ = pthread_self();
  getcontext(&at_work_);
  at_work_.uc_stack = {reserve_guarded(stack_bytes), 0, stack_bytes};
  const stack_t stack{signal_stack_.data(), 0, signal_stack_.size()};
  id_ = at_work_.uc_stack.ss_sp != nullptr && sigaltstack(&stack, nullptr) == 0 ? gettid() : 0;
  return id_ != 0;
}

bool Seat::take_with_new_thread() {
  const auto start = [](void* self) -> void* {
    Seat& seat = *static_cast<Seat*>(self);
    seat.take();
    ucontext_t resting{};
    getcontext(&resting);
    resting.uc_stack = {seat.resting_stack_.data(), 0, seat.resting_stack_.size()};
    makecontext(&resting, rest, 0);
    setcontext(&resting);
    return nullptr;
  };
  is_assigned_ = 1;
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, start, this) != 0) {
    return false;
  }
  while (!await_rest(std::chrono::seconds(1))) {
  }
  return id_ != 0;
}

void Seat::rest() {
  for (Seat& seat = *own;; seat.perform(seat.work_, seat.argument_)) {
    set_and_wake(seat.is_assigned_, 0);
    while (seat.is_assigned_ == 0) {
      wait_while(seat.is_assigned_, 0, nullptr);
    }
  }
}

void Seat::perform(Work work, void* argument) {
  work_ = work;
  argument_ = argument;
  makecontext(
      &at_work_,
      [] {
        own->is_working_ = true;
        own->work_(own->argument_);
        own->leave();
      },
      0);
  swapcontext(&at_rest_, &at_work_);
  is_working_ = false;
}

void Seat::leave() {
  if (is_working_) {
    setcontext(&at_rest_);
  }
}

void Seat::assign(Work work, void* argument) {
  work_ = work;
  argument_ = argument;
  set_and_wake(is_assigned_, 1);
}

bool Seat::await_rest(std::chrono::nanoseconds wait) {
  if (is_assigned_ != 0 && wait.count() != 0) {
    const timespec limit{wait.count() / std::nano::den, wait.count() % std::nano::den};
    wait_while(is_assigned_, 1, &limit);
  }
  return is_assigned_ == 0;
}

std::span<std::byte> Seat::depths() const {
  constexpr std::size_t usual_bytes = 128 << 10;
  return {static_cast<std::byte*>(at_work_.uc_stack.ss_sp), stack_bytes - usual_bytes};
}

void Seat::stop() const {
  tgkill(getpid(), id_, stop_signal);
}

} // namespace sendcheck
