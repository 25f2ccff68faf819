// A wrong guess that a thread is blocked only changes the schedule, and the oracle judges what
// really happened. Only "stuck" is a verdict, and time spent waiting for a CPU never counts to it.
#include "fuzz/threads/conductor.h"

#include "fuzz/threads/guest.h"
#include "fuzz/threads/worker.h"
#include "scenario/limits.h"
#include "support/watchdog.h"

#include <algorithm>
#include <cerrno>
#include <deque>
#include <optional>
#include <sched.h>
#include <sys/prctl.h>
#include <utility>

namespace sendcheck::fuzz {

using namespace scenario;
using namespace std::chrono_literals;
using std::chrono::nanoseconds;

namespace {

constexpr auto poll_interval = 100us;
constexpr auto longest_spin = 5ms;

// A thread that polls under a lock must at some point stop counting as one that gets on.
constexpr std::uint32_t most_meetings = 20'000;

// Threads that get further than this while another is stopped are quicker run than watched.
constexpr std::uint32_t most_glimpses = 800;

class Conductor;

struct Lane final : Guest {
  Lane(Conductor& owner, std::uint32_t number) : conductor(owner), thread(number) {}
  void meet(Meeting kind, const void* caller) override;
  bool give_way() override;

  Conductor& conductor;
  std::uint32_t thread;
  std::vector<std::size_t> steps;
  std::size_t started = 0; ///< Steps whose line the schedule has reached.
  std::atomic<std::size_t> finished = 0;
  std::atomic<bool> is_at_stop = false;
  std::optional<Worker> worker;
  std::optional<Watchdog> watchdog; ///< Once its thread runs freely.
  nanoseconds cpu_at_poll{};
  // For its own thread.
  Worker* own = nullptr;
  const char* stack_base = nullptr;
  std::uint32_t meetings_in_step = 0;
};

class Conductor {
public:
  Conductor(std::span<const Step> block, const Stage& stage) : block_(block), stage_(stage) {
    for (std::size_t index = 0; index < block.size(); ++index) {
      lane_of(block[index]).steps.push_back(index);
    }
    for (Lane& lane : lanes_) {
      lane.worker.emplace([this, &lane](Worker& worker) { work(lane, worker); });
    }
  }

  void run() {
    if (stage_.is_scheduled) {
      follow_schedule();
    }
    for (Lane& lane : lanes_) {
      lane.worker->release();
      lane.watchdog.emplace(*lane.worker);
    }
    await_end();
  }

  void meet(Lane& lane, Meeting kind, const void* caller) {
    if (!stage_.is_scheduled || lane.own->is_released() || meetings_ == most_meetings) {
      lose_sight();
      return;
    }
    ++meetings_;
    if (kind == Meeting::allocation) { // It may free what the stopped thread is about to use.
      lose_sight();
    }
    if (!stage_.is_preempted) {
      return;
    }
    const std::size_t index = lane.steps[lane.finished];
    // Many calls reach a lock through one wrapper, and the depth tells most of them apart.
    const auto depth = static_cast<std::uintptr_t>(
        lane.stack_base - static_cast<const char*>(__builtin_frame_address(0)));
    const std::uintptr_t site =
        (reinterpret_cast<std::uintptr_t>(caller) % 4096 + 4096 * depth) * 0x9e3779b97f4a7c15;
    stage_.met(index, static_cast<std::uint32_t>(site >> 40), promise_of(lane, kind));
    if (std::ranges::count(block_[index].preemptions, ++lane.meetings_in_step) != 0) {
      stop(lane, static_cast<std::uint32_t>(kind));
    }
  }

  bool give_way(Lane& lane) const {
    if (!stage_.is_scheduled || lane.own->is_released()) {
      return false;
    }
    lane.own->hand_back();
    lane.own->await_turn();
    return true;
  }

private:
  [[nodiscard]] Promise promise_of(const Lane& lane, Meeting kind) const {
    Promise best = Promise::none;
    for (const Lane& other : lanes_) {
      if (&other != &lane && other.finished < other.steps.size()) {
        const bool is_let_in =
            kind == Meeting::unlock && other.awaited.address == lane.last_released;
        best = std::max(best, is_let_in                     ? Promise::high
                              : kind >= Meeting::allocation ? Promise::low
                                                            : Promise::fair);
      }
    }
    return best;
  }

  /// No other thread has a step under way.
  [[nodiscard]] bool is_alone(const Lane& lane) const {
    return std::ranges::all_of(lanes_, [&](const Lane& other) {
      return &other == &lane || other.finished == other.started;
    });
  }

  void lose_sight() {
    if (glimpses_left_.exchange(0) != 0) {
      stage_.glimpsed({Glimpse::Kind::unseen});
    }
  }

  // What they do unwatched is to signal or to run an IMP, and no stop is moved past the like.
  bool glimpse_rival(const Glimpse& glimpse) {
    if (glimpses_left_ <= 1) {
      lose_sight();
    } else if (glimpse.kind != Glimpse::Kind::unseen) {
      --glimpses_left_;
      stage_.glimpsed(glimpse);
    }
    return glimpses_left_ != 0;
  }

  void watch(std::optional<Stepper>& stepper, Lane& lane, std::uint32_t stop) {
    if (stop == no_stop) {
      if (glimpses_left_ != 0) {
        stepper.emplace(
            stage_.code, std::nullopt, [](std::uint32_t) { return true; },
            [this](const Glimpse& glimpse) { return glimpse_rival(glimpse); });
      }
      return;
    }
    lose_sight();
    std::optional<std::uint32_t> only;
    const bool is_glimpsed = stop == any_stop && !stage_.waypoint && stage_.takes_glimpses;
    if (stop == any_stop && stage_.waypoint) {
      only = stage_.waypoint->offset;
      stop = stage_.waypoint->visit;
    }
    stepper.emplace(
        stage_.code, only,
        [this, &lane, stop, count = 0U](std::uint32_t offset) mutable {
          return before_instruction(lane, *lane.own, offset, ++count == stop) &&
                 count < limits::stop;
        },
        is_glimpsed ? stage_.glimpsed : nullptr);
  }

  void stop(Lane& lane, std::uint32_t meeting) {
    stage_.stopped(meeting);
    lane.is_at_stop = true;
    const bool is_explored = block_[lane.steps[lane.finished]].stop == any_stop;
    if (is_explored && stage_.takes_glimpses) {
      glimpses_left_ = most_glimpses;
      if (!is_alone(lane)) {
        lose_sight(); // Another thread is under way without a Stepper.
      }
    }
    give_way(lane);
    glimpses_left_ = is_explored ? 0 : glimpses_left_.load();
    lane.is_at_stop = false;
  }

  [[nodiscard]] std::string awaited_locks() const {
    std::vector<const void*> locks;
    std::string text;
    for (const Lane& lane : lanes_) {
      const Guest::Lock& lock = lane.awaited;
      if (lock.address == nullptr) {
        continue;
      }
      if (std::ranges::count(locks, lock.address) == 0) {
        locks.push_back(lock.address);
      }
      const auto holder = std::ranges::find_if(lanes_, [&](const Lane& any) {
        return lock.is_mutex ? any.worker->id() == lock.owner() : any.holds(lock.address);
      });
      text += "    thread " + std::to_string(lane.thread) + " awaits lock " +
              std::to_string(std::ranges::find(locks, lock.address) - locks.begin() + 1) +
              ", which " +
              (holder == lanes_.end() ? "no thread of this block"
                                      : "thread " + std::to_string(holder->thread)) +
              " holds\n";
    }
    return text;
  }

  Lane& lane_of(const Step& step) {
    const auto found = std::ranges::find(lanes_, step.thread, &Lane::thread);
    return found != lanes_.end() ? *found : lanes_.emplace_back(*this, step.thread);
  }

  void work(Lane& lane, Worker& worker) {
    // For backtraces.
    own_system_call(SYS_prctl, PR_SET_NAME, ("thread " + std::to_string(lane.thread)).c_str());
    lane.own = &worker;
    lane.stack_base = static_cast<const char*>(__builtin_frame_address(0));
    if (!stage_.is_scheduled) {
      for (++arrived_; arrived_ < lanes_.size();) {
        sched_yield();
      }
    }
    for (const std::size_t index : lane.steps) {
      if (stage_.is_scheduled) {
        worker.await_turn();
      }
      std::optional<Stepper> stepper;
      if (stage_.is_scheduled && !worker.is_released()) {
        watch(stepper, lane, block_[index].stop);
      }
      lane.meetings_in_step = 0;
      Guest::current = &lane;
      stage_.perform(index);
      Guest::current = nullptr;
      stepper.reset();
      if (stage_.is_preempted && lane.holds_any()) {
        stage_.kept_lock();
      }
      ++lane.finished;
      worker.hand_back();
    }
  }

  bool before_instruction(Lane& lane, Worker& worker, std::uint32_t offset, bool is_stop) {
    if (worker.is_released()) {
      return false;
    }
    stage_.passed(offset);
    if (is_stop) {
      stop(lane, 0);
    }
    return !is_stop;
  }

  // A call into libc, stepped through, takes long enough to look like a spin.
  [[nodiscard]] std::uint64_t progress() const {
    return stage_.clock + meetings_ + Stepper::instructions();
  }

  // Lets one thread run until its step ends, stops or blocks.
  void take_turn(Lane& lane) {
    // With no other step under way there is nobody to wait for, so a pause is most likely the
    // machine's. Taking it for a block would cut short the path that `stop any` explores.
    const bool is_only = is_alone(lane);
    Worker& worker = *lane.worker;
    Watchdog watchdog(worker);
    watchdog.silence(progress(), {});
    worker.give_turn();
    // On one core, the thread has now had its turn or has blocked, and no clock has been waited
    // for.
    sched_yield();
    if (worker.has_handed_back({})) {
      return stage_.tick();
    }
    // A rewound process has no other thread that could wake it.
    if ((!is_only || Seat::own != nullptr) && worker.activity() == Worker::Activity::waiting) {
      worker.interrupt();
    }
    while (!worker.has_handed_back(poll_interval)) {
      stage_.tick();
      const nanoseconds silence = watchdog.silence(progress(), poll_interval);
      const bool has_slept = silence > watchdog.spun();
      if (is_only ? silence > stage_.patience : has_slept || silence > longest_spin) {
        worker.interrupt();
      }
    }
    stage_.tick();
  }

  void catch_up(Lane& lane) {
    for (std::size_t before = lane.finished; before < lane.started; ++before) {
      take_turn(lane);
      if (lane.finished == before) {
        return;
      }
    }
  }

  void follow_schedule() {
    for (const Step& step : block_) {
      Lane& lane = lane_of(step);
      ++lane.started;
      catch_up(lane);
    }
    // Blocked threads go first: one that was woken too early then gets through.
    for (std::uint64_t seen = 0; seen != progress();) {
      seen = progress();
      for (const bool is_at_stop : {false, true}) {
        for (Lane& lane : lanes_) {
          if (lane.is_at_stop == is_at_stop) {
            catch_up(lane);
          }
        }
      }
    }
  }

  void await_end() {
    bool all_waited = false;
    for (std::uint64_t seen = ~progress();; stage_.tick()) {
      const bool has_progressed = std::exchange(seen, progress()) != progress();
      bool all_ended = true;
      bool all_wait = true;
      bool none_ran = !has_progressed;
      bool all_out_of_patience = true;
      for (Lane& lane : lanes_) {
        if (lane.worker->join(all_ended ? poll_interval : 0us)) {
          continue;
        }
        all_ended = false;
        const Worker::Activity activity = lane.worker->activity();
        const nanoseconds cpu = lane.worker->cpu_time();
        const nanoseconds silence = lane.watchdog->silence(seen, poll_interval);
        all_wait = all_wait && activity == Worker::Activity::waiting;
        none_ran = std::exchange(lane.cpu_at_poll, cpu) == cpu && none_ran;
        // A thread that has just been woken, and waits for a CPU, has not run out.
        const nanoseconds spent =
            activity == Worker::Activity::running ? lane.watchdog->spun() : silence;
        all_out_of_patience = all_out_of_patience && spent > stage_.patience;
      }
      if (all_ended) {
        return;
      }
      // One look is no snapshot. Two, between which no thread has run, are.
      if (all_out_of_patience || (all_wait && all_waited && none_ran)) {
        stage_.stuck(awaited_locks());
      }
      all_waited = all_wait;
    }
  }

  std::span<const Step> block_;
  const Stage& stage_;
  std::deque<Lane> lanes_;
  std::atomic<std::size_t> arrived_ = 0;
  std::atomic<std::uint32_t> meetings_ = 0;
  std::atomic<std::uint32_t> glimpses_left_ = 0; ///< Of the others, while the explored step stops.
};

void Lane::meet(Meeting kind, const void* caller) {
  const int saved_errno = errno;
  conductor.meet(*this, kind, caller);
  errno = saved_errno;
}

bool Lane::give_way() {
  return conductor.give_way(*this);
}

} // namespace

void conduct(std::span<const Step> block, const Stage& stage) {
  Conductor(block, stage).run();
}

} // namespace sendcheck::fuzz
