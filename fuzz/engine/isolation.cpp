#include "fuzz/engine/isolation.h"

#include "scenario/limits.h"
#include "scenario/parts.h"
#include "scenario/threads.h"
#include "support/crash_stack.h"
#include "support/errors.h"

#include <atomic>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace sendcheck::fuzz {

using namespace scenario;
using namespace std::chrono_literals;

namespace {

// Room for the longest lawful trace, and for one more step that goes astray.
constexpr std::size_t log_capacity = limits::events + (std::size_t{1} << 20);

constexpr off_t output_kept = 32768;

struct Log {
  std::atomic<std::size_t> ticks;
  std::atomic<std::size_t> size;
  std::atomic<bool> started;
  std::atomic<bool> finished;
  std::atomic<bool> ran_out_of_memory; ///< In sendcheck's own code.
  std::atomic<bool> left_strays;
  std::size_t path_size;
  std::array<char, 1024> locks; ///< Who awaits which, if threads are stuck.
  CrashStack stack;
  std::uint32_t path[limits::stop];
};

void save_lines() {
  if (save_line_counts != nullptr) {
    save_line_counts();
  }
}

class LogRecorder final : public Recorder {
public:
  LogRecorder(Log& log, std::span<Event> events, std::chrono::nanoseconds patience,
              std::optional<Waypoint> waypoint, bool asks_threads)
      : log_(log), events_(events), patience_(patience), waypoint_(waypoint),
        asks_threads_(asks_threads) {}

  void record(const Event& event) override {
    const std::size_t size = log_.size.load(std::memory_order_relaxed);
    if (size == events_.size()) {
      save_lines();
      _exit(0); // Far longer than the model's trace: the difference is already in the log.
    }
    events_[size] = event;
    log_.size.store(size + 1, std::memory_order_release);
    tick();
  }
  void started() override {
    tick();
    log_.started = true;
  }
  void tick() override {
    log_.ticks.store(log_.ticks.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }
  void give_up(std::string_view locks) override {
    log_.locks[locks.copy(log_.locks.data(), log_.locks.size() - 1)] = '\0';
    if (asks_threads_) {
      log_.stack.catch_threads(getpid());
    }
  }
  [[nodiscard]] std::optional<Waypoint> waypoint() const override { return waypoint_; }
  void passed(std::uint32_t offset) override { log_.path[log_.path_size++] = offset; }
  [[nodiscard]] std::chrono::nanoseconds patience() const override { return patience_; }

private:
  Log& log_;
  std::span<Event> events_;
  std::chrono::nanoseconds patience_;
  std::optional<Waypoint> waypoint_;
  bool asks_threads_;
};

// A runtime that prints without end must not fill the memory before it counts as hung.
void drop_old_output(int file) {
  if (const off_t old = lseek(file, 0, SEEK_CUR) - output_kept; old > 0) {
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, old);
  }
}

struct Watched {
  std::optional<Ending> ending = {}; ///< Nothing if the child hangs.
  std::chrono::nanoseconds longest_silence = {};
};

Watched watch(Child& child, const Log& log, int output, std::chrono::nanoseconds patience) {
  const auto interval = patience < searching_patience ? 1ms : 5ms;
  Watchdog watchdog(child);
  Watched watched;
  while (!(watched.ending = child.wait_for(interval))) {
    drop_old_output(output);
    const bool has_started = log.started;
    const auto silence = watchdog.silence(log.ticks, interval);
    if (!has_started && silence > starting_patience) {
      throw EnvironmentError("the runtime has not started after " +
                             std::to_string(starting_patience.count()) + " seconds");
    }
    if (has_started) {
      watched.longest_silence = std::max(watched.longest_silence, silence);
      if (silence > patience) {
        break;
      }
    }
  }
  return watched;
}

// One call may sort or flush everything that the scenario has built.
std::chrono::nanoseconds allowance_for_size(const Scenario& scenario) {
  std::size_t size = scenario.names.selectors.size();
  for_each_step(scenario, [&](const Step& step) {
    const auto* pad = std::get_if<PadSelectors>(&step.action);
    size += 1 + entries_of(step.action).size() + (pad != nullptr ? pad->count : 0);
  });
  return size * 20us;
}

std::string take_output(int file) {
  const off_t size = lseek(file, 0, SEEK_CUR);
  if (size <= 0) {
    return {};
  }
  std::string output(static_cast<std::size_t>(std::min(size, output_kept)), '\0');
  const bool whole = pread(file, output.data(), output.size(), size - std::ssize(output)) >= 0;
  lseek(file, 0, SEEK_SET);
  return ftruncate(file, 0) == 0 && whole ? output : "";
}

std::string backtrace_of(const CrashStack& stack, CodeMap& code) {
  if (stack.threads().empty()) {
    // After a sanitizer's report, the innermost calls are those that made it.
    return stack.frames().empty()
               ? ""
               : "  backtrace:\n" + code.backtrace(stack.frames(), !stack.is_from_signal());
  }
  std::string text;
  for (const CrashStack::Thread& thread : stack.threads()) {
    const std::string name = thread.name.data();
    text += (name.empty() ? "  backtrace" : "  backtrace of " + name) + ":\n" +
            code.backtrace(thread.frames(), false);
  }
  return text;
}

// A large request has the allocator merge and sort what has been freed. Otherwise each fork would
// do that, and copy every page that it touches.
void tidy_heap() {
  constexpr std::size_t large = 64 << 10;
  void* volatile block = std::malloc(large);
  std::free(block);
}

// Mapped by need, since address space may be limited.
std::byte* room_in(std::optional<SharedMemory>& memory, std::size_t size) {
  if (!memory || memory->bytes().size() < size) {
    memory.emplace(std::max(2 * size, std::size_t{1}));
  }
  return memory->bytes().data();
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

Isolation::Isolation(Adapter& adapter, std::chrono::milliseconds patience, CodeMap* code)
    : adapter_(adapter), patience_(patience), is_for_reports_(patience >= reporting_patience),
      code_(code), log_(sizeof(Log)), output_(memfd_create("runtime output", MFD_CLOEXEC)) {
  if (output_ < 0) {
    throw EnvironmentError(std::string("cannot create a memory file: ") + std::strerror(errno));
  }
}

Isolation::~Isolation() {
  close(output_);
}

Run Isolation::perform(const Scenario& scenario, const reference::Prediction& prediction,
                       const RunOptions& options) {
  // Threads need time to be scheduled.
  const auto least = is_concurrent(scenario) ? searching_patience : 0ms;
  Run run =
      attempt(scenario, prediction, options, std::max<std::chrono::nanoseconds>(patience_, least));
  if (run.ending != Symptom::hang || patience_ >= reporting_patience ||
      hangs_believed_++ < next_hang_doubted_) {
    return run;
  }
  const std::size_t events_before = run.trace.size();
  // A runtime that has been seen to hang for good is doubted with less.
  run = attempt(scenario, prediction, options,
                next_hang_doubted_ == 0 ? reporting_patience
                                        : std::max<std::chrono::nanoseconds>(100ms, 4 * patience_));
  if (run.ending == Symptom::hang && run.trace.size() == events_before) {
    next_hang_doubted_ = 64 * hangs_believed_;
  } else {
    const auto needed = run.ending == Symptom::hang ? 2 * patience_ : 2 * longest_silence_;
    patience_ = std::clamp<std::chrono::nanoseconds>(needed, patience_, reporting_patience);
    hangs_believed_ = next_hang_doubted_ = 0;
  }
  return run;
}

Run Isolation::attempt(const Scenario& scenario, const reference::Prediction& prediction,
                       const RunOptions& options, std::chrono::nanoseconds patience) {
  Log& log = log_.as<Log>();
  log.ticks = log.size = log.path_size = 0;
  log.started = log.finished = log.ran_out_of_memory = log.left_strays = false;
  log.stack.clear();
  log.locks[0] = '\0';
  prepare_to_execute(scenario);
  const std::size_t capacity = std::min(log_capacity, 2 * prediction.trace.size() + 65536);
  const std::span events(reinterpret_cast<Event*>(room_in(events_, capacity * sizeof(Event))),
                         capacity);
  std::byte* const carried =
      room_in(carried_counters_, line_up(options.counters, [](auto, auto) {}));

  patience += allowance_for_size(scenario);
  // A search has no use for a backtrace, but a thread saves its line counts when asked for one.
  const bool is_shown = code_ != nullptr && is_for_reports_;
  const bool asks_threads = is_shown || save_line_counts != nullptr;
  tidy_heap();
  Watched watched;
  {
    const Enclosure enclosure;
    Child child([&] {
      enclosure.enter();
      // If the runtime forks, only the original may write the trace.
      madvise(&log, sizeof log, MADV_DONTFORK);
      dup2(output_, STDOUT_FILENO);
      dup2(output_, STDERR_FILENO);
      if (code_ != nullptr) {
        log.stack.catch_crashes(save_line_counts);
      }
      LogRecorder recorder(log, events, patience, options.waypoint, asks_threads);
      try {
        execute(scenario, Events(prediction.trace).first(options.is_whole ? 0 : prediction.certain),
                adapter_, recorder);
      } catch (const std::bad_alloc&) {
        log.ran_out_of_memory = true;
        return 1;
      }
      line_up(options.counters,
              [&](auto range, auto at) { std::memcpy(carried + at, range.data(), range.size()); });
      save_lines();
      log.left_strays = Enclosure::has_strays();
      log.finished = true;
      return 0;
    });
    watched = watch(child, log, output_, patience);
    if (!watched.ending && asks_threads && log.stack.threads().empty()) {
      log.stack.catch_threads(child.pid());
    }
  }
  longest_silence_ = watched.longest_silence;

  if (log.finished) {
    line_up(options.counters,
            [&](auto range, auto at) { std::memcpy(range.data(), carried + at, range.size()); });
  }
  const auto recorded = events.first(std::min(log.size.load(), capacity));
  Run run{.trace = {recorded.begin(), recorded.end()},
          .output = take_output(output_),
          .path = {log.path, log.path + std::min(log.path_size, limits::stop)},
          .has_started = log.started};
  if (!watched.ending) {
    run.ending = Symptom::hang;
  } else if (watched.ending->signal == SIGKILL || log.ran_out_of_memory) {
    throw EnvironmentError(
        "the process that ran a scenario was killed, perhaps for lack of memory");
  } else if (!watched.ending->succeeded() || !log.finished) {
    run.ending = Symptom::crash;
    const std::string_view fault = log.stack.fault();
    run.cause = fault.empty() ? watched.ending->describe() : fault;
    if (code_ != nullptr && (watched.ending->signal != 0 || !fault.empty())) {
      run.place =
          log.stack.is_full() ? Place{"stack-overflow"} : code_->place_of(log.stack.frames());
    }
  } else if (log.left_strays) {
    run.ending = Symptom::crash;
    run.cause = "it leaves a process behind";
  }
  if (is_shown && run.ending != Symptom::none) {
    const std::string locks = log.locks.data();
    run.backtrace = (locks.empty() ? "" : "  locks:\n" + locks) + backtrace_of(log.stack, *code_);
    run.output = log.stack.fault().empty() ? run.output : code_->annotate(run.output);
  }
  return run;
}

} // namespace sendcheck::fuzz
