// What a Rewinder and its fork share. It is outside the snapshot.
#pragma once

#include "support/rewinder.h"
#include "support/seat.h"

#include <semaphore.h>

namespace sendcheck {

struct RewinderDesk {
  sem_t begun, ended;
  std::atomic<bool> is_to_stop, has_declined, is_spent, has_snapshot;
  std::atomic<int> exit_code, signal;
  std::array<Seat, 1 + Rewinder::most_threads> seats; ///< The main thread's comes first.
};

/// The life of the fork. It returns only if it can take no snapshot.
void serve(RewinderDesk& desk, const Rewinder::Duties& duties);

} // namespace sendcheck
