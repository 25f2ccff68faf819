#include "support/rewinder.h"

#include "support/rewinder_desk.h"

#include <cerrno>

namespace sendcheck {

using namespace std::chrono_literals;

Rewinder::Rewinder(const Duties& duties) : desk_(sizeof(RewinderDesk)) {
  sem_init(&desk().begun, 1, 0);
  sem_init(&desk().ended, 1, 0);
  child_.emplace([&] {
    enclosure_.enter();
    serve(desk(), duties);
    return 0;
  });
}

void Rewinder::begin(const SameCore& core) {
  if (core_ != core.core()) {
    core.bring(child_->pid());
    for (const Seat& seat : std::span(desk().seats).subspan(1)) {
      if (seat.id() != 0) {
        core.bring(seat.id());
      }
    }
    core_ = desk().has_snapshot ? core.core() : -1; // Until then, it may have more threads to come.
  }
  desk().has_declined = desk().is_to_stop = false;
  desk().exit_code = desk().signal = 0;
  sem_post(&desk().begun);
}

std::optional<Ending> Rewinder::wait_for(std::chrono::nanoseconds limit) {
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now().time_since_epoch() + limit;
  const timespec deadline{time.count() / std::nano::den, time.count() % std::nano::den};
  if (TEMP_FAILURE_RETRY(sem_clockwait(&desk().ended, CLOCK_MONOTONIC, &deadline)) == 0) {
    return Ending{desk().exit_code, desk().signal};
  }
  const std::optional<Ending> death = child_->ending();
  if (death) {
    desk().has_declined = desk().is_spent = true;
  }
  return death;
}

void Rewinder::abandon() {
  desk().is_to_stop = true;
  tgkill(child_->pid(), child_->pid(), Seat::stop_signal);
  if (!wait_for(20ms)) { // The work may have blocked the signal.
    child_->send(SIGKILL);
    child_->wait();
    desk().is_spent = true;
  }
  desk().has_declined = false;
}

RewinderDesk& Rewinder::desk() const {
  return desk_.as<RewinderDesk>();
}

bool Rewinder::has_declined() const {
  return desk().has_declined;
}

bool Rewinder::is_fit() const {
  return !desk().is_spent;
}

bool Rewinder::has_ever_been_fit() const {
  return desk().has_snapshot;
}

} // namespace sendcheck
