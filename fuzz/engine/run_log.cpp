#include "fuzz/engine/run_log.h"

#include "scenario/limits.h"
#include "support/errors.h"

#include <atomic>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace sendcheck::fuzz {

using namespace scenario;

struct RunLog::Head {
  std::atomic<std::size_t> ticks;
  std::atomic<std::size_t> size;
  std::size_t capacity;
  std::atomic<bool> started;
  std::atomic<bool> finished;
  std::atomic<bool> ran_out_of_memory; ///< In sendcheck's own code.
  std::atomic<bool> left_strays;
  std::size_t path_size, glimpse_count;
  std::array<char, 1024> locks;
  CrashStack stack;
  std::uint32_t path[limits::stop];
};

namespace {

// Room for the longest lawful trace, and for one more step that goes astray.
constexpr std::size_t most_events = limits::events + (std::size_t{1} << 20);

constexpr std::size_t most_glimpses = 2 * limits::stop;

constexpr off_t output_kept = 32768;

void save_lines() {
  if (save_line_counts != nullptr) {
    save_line_counts();
  }
}

/// Calls `visit(range, offset)` on each, as if they lay end to end. Returns their whole size.
std::size_t line_up(const TargetCounters& counters, auto visit) {
  std::size_t offset = 0;
  for (const auto range : counters) {
    visit(range, offset);
    offset += range.size();
  }
  return offset;
}

} // namespace

class RunLog::Writer final : public Recorder {
public:
  Writer(const RunLog& log, const Manner& manner)
      : log_(log), head_(log.head()), events_(log.events()), manner_(manner) {}

  void record(const Event& event) override {
    const std::size_t size = head_.size.load(std::memory_order_relaxed);
    if (size == events_.size()) {
      save_lines();
      _exit(0); // Far longer than the model's trace: the difference is already in the log.
    }
    events_[size] = event;
    head_.size.store(size + 1, std::memory_order_release);
    tick();
  }
  void started() override {
    tick();
    head_.started = true;
  }
  void tick() override { log_.tick(); }
  void give_up(std::string_view locks) override {
    head_.locks[locks.copy(head_.locks.data(), head_.locks.size() - 1)] = '\0';
    if (manner_.asks_threads) {
      head_.stack.catch_threads(getpid());
    }
  }
  [[nodiscard]] std::optional<Waypoint> waypoint() const override { return manner_.waypoint; }
  void passed(std::uint32_t offset) override { head_.path[head_.path_size++] = offset; }
  [[nodiscard]] bool takes_glimpses() const override { return manner_.takes_glimpses; }
  void glimpsed(const Glimpse& glimpse) override {
    if (head_.glimpse_count < most_glimpses) {
      (&log_.glimpses_->as<Glimpse>())[head_.glimpse_count++] = glimpse;
    }
  }
  [[nodiscard]] std::chrono::nanoseconds patience() const override { return manner_.patience; }

private:
  const RunLog& log_;
  Head& head_;
  std::span<Event> events_;
  const Manner& manner_;
};

RunLog::RunLog() : head_(sizeof(Head)), output_(memfd_create("runtime output", MFD_CLOEXEC)) {
  if (output_ < 0) {
    throw EnvironmentError(std::string("cannot create a memory file: ") + std::strerror(errno));
  }
}

RunLog::~RunLog() {
  close(output_);
}

bool RunLog::clear(std::size_t predicted_events, const RunOptions& options) {
  Head& log = head();
  log.ticks = log.size = log.path_size = log.glimpse_count = 0;
  log.started = log.finished = log.ran_out_of_memory = log.left_strays = false;
  log.stack.clear();
  log.locks[0] = '\0';
  log.capacity = std::min(most_events, 2 * predicted_events + 65536);
  bool has_moved = make_room(events_, log.capacity * sizeof(Event));
  has_moved |= make_room(carried_counters_, line_up(options.counters, [](auto, auto) {}));
  has_moved |= options.notes_accesses && make_room(glimpses_, most_glimpses * sizeof(Glimpse));
  return has_moved;
}

std::span<Event> RunLog::events() const {
  return {&events_->as<Event>(),
          std::min(head().capacity, events_->bytes().size() / sizeof(Event))};
}

void RunLog::take_over_output() const {
  // If the runtime forks, only the original may write the trace.
  madvise(&head(), sizeof(Head), MADV_DONTFORK);
  dup2(output_, STDOUT_FILENO);
  dup2(output_, STDERR_FILENO);
}

bool RunLog::execute(const Scenario& scenario, Events certain, Adapter& adapter,
                     const TargetCounters& counters, const Manner& manner) const {
  Writer writer(*this, manner);
  try {
    fuzz::execute(scenario, certain, adapter, writer);
  } catch (const std::bad_alloc&) {
    head().ran_out_of_memory = true;
    return false;
  }
  line_up(counters, [&](auto range, auto at) {
    std::memcpy(&carried_counters_->bytes()[at], range.data(), range.size());
  });
  save_lines();
  return true;
}

void RunLog::finish(bool has_left_strays) const {
  head().left_strays = has_left_strays;
  head().finished = true;
}

void RunLog::tick() const {
  std::atomic<std::size_t>& ticks = head().ticks;
  ticks.store(ticks.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

CrashStack& RunLog::stack() const {
  return head().stack;
}

bool RunLog::has_started() const {
  return head().started;
}

bool RunLog::has_finished() const {
  return head().finished;
}

std::size_t RunLog::ticks() const {
  return head().ticks;
}

std::string RunLog::locks() const {
  return head().locks.data();
}

void RunLog::drop_old_output() const {
  if (const off_t old = lseek(output_, 0, SEEK_CUR) - output_kept; old > 0) {
    fallocate(output_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, old);
  }
}

std::string RunLog::take_output() const {
  const off_t size = lseek(output_, 0, SEEK_CUR);
  if (size <= 0) {
    return {};
  }
  std::string output(static_cast<std::size_t>(std::min(size, output_kept)), '\0');
  const bool whole = pread(output_, output.data(), output.size(), size - std::ssize(output)) >= 0;
  lseek(output_, 0, SEEK_SET);
  return ftruncate(output_, 0) == 0 && whole ? output : "";
}

Run RunLog::read(std::optional<Ending> ending, const TargetCounters& counters) const {
  const Head& log = head();
  if (log.finished) {
    line_up(counters, [&](auto range, auto at) {
      std::memcpy(range.data(), &carried_counters_->bytes()[at], range.size());
    });
  }
  const auto recorded = events().first(std::min(log.size.load(), events().size()));
  Run run{.trace = {recorded.begin(), recorded.end()},
          .output = take_output(),
          .path = {log.path, log.path + std::min(log.path_size, limits::stop)},
          .has_started = log.started};
  if (log.glimpse_count != 0 && log.finished) {
    run.accesses =
        accesses_in({&glimpses_->as<Glimpse>(), std::min(log.glimpse_count, most_glimpses)});
  }
  if (!ending) {
    run.ending = Symptom::hang;
  } else if (ending->signal == SIGKILL || log.ran_out_of_memory) {
    throw EnvironmentError(
        "the process that ran a scenario was killed, perhaps for lack of memory");
  } else if (!ending->succeeded() || !log.finished) {
    run.ending = Symptom::crash;
    run.cause = log.stack.fault().empty() ? ending->describe() : log.stack.fault();
  } else if (log.left_strays) {
    run.ending = Symptom::crash;
    run.cause = "it leaves a process behind";
  }
  return run;
}

} // namespace sendcheck::fuzz
