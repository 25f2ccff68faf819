#include "fuzz/isolation.h"

#include "fuzz/threads/schedules.h"
#include "scenario/limits.h"
#include "scenario/parts.h"
#include "scenario/threads.h"
#include "support/child.h"
#include "support/errors.h"
#include "support/files.h"

#include <atomic>
#include <csignal>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace sendcheck::fuzz {

using namespace scenario;
using namespace std::chrono_literals;

namespace {

// Room for the longest lawful trace, and for one more step that goes astray.
constexpr std::size_t log_capacity = limits::events + (std::size_t{1} << 20);

constexpr off_t output_kept = 8192;

struct Log {
  std::atomic<std::size_t> ticks;
  std::atomic<std::size_t> size;
  std::atomic<bool> finished;
  std::atomic<bool> left_strays;
  std::size_t path_size;
  Event events[log_capacity];
  std::uint32_t path[limits::stop];
};

class LogRecorder final : public Recorder {
public:
  LogRecorder(Log& log, std::size_t most, std::chrono::nanoseconds patience,
              std::optional<Waypoint> waypoint)
      : log_(log), most_(most), patience_(patience), waypoint_(waypoint) {}

  void record(const Event& event) override {
    const std::size_t size = log_.size.load(std::memory_order_relaxed);
    if (size == most_) {
      _exit(0); // Far longer than the model's trace: the difference is already in the log.
    }
    log_.events[size] = event;
    log_.size.store(size + 1, std::memory_order_release);
    tick();
  }
  void tick() override {
    log_.ticks.store(log_.ticks.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }
  [[nodiscard]] std::optional<Waypoint> waypoint() const override { return waypoint_; }
  void passed(std::uint32_t offset) override { log_.path[log_.path_size++] = offset; }
  [[nodiscard]] std::chrono::nanoseconds patience() const override { return patience_; }

private:
  Log& log_;
  std::size_t most_;
  std::chrono::nanoseconds patience_;
  std::optional<Waypoint> waypoint_;
};

std::chrono::nanoseconds cpu_time(pid_t pid) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) == 0) {
    clock_gettime(clock, &time);
  }
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// Asleep, stopped, or without its main thread.
bool is_idle(pid_t pid) {
  constexpr std::string_view label = "\nState:\t";
  const std::string status = read_file("/proc/" + std::to_string(pid) + "/status");
  const char state = status.at(status.find(label) + label.size());
  return state == 'S' || state == 'T' || state == 'Z';
}

// A runtime that prints without end must not fill the memory before it counts as hung.
void drop_old_output(int file) {
  if (const off_t old = lseek(file, 0, SEEK_CUR) - output_kept; old > 0) {
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, old);
  }
}

// Nothing if the child hangs.
std::optional<Ending> watch(Child& child, const Log& log, int output,
                            std::chrono::nanoseconds patience) {
  constexpr auto interval = 5ms;
  std::size_t ticks = 0;
  std::chrono::nanoseconds cpu_at_tick{};
  std::chrono::nanoseconds slept{};
  for (;;) {
    if (const auto ending = child.wait_for(interval)) {
      return ending;
    }
    drop_old_output(output);
    const auto cpu = cpu_time(child.pid());
    if (log.ticks != ticks) {
      ticks = log.ticks;
      cpu_at_tick = cpu;
      slept = {};
    } else if (is_idle(child.pid())) {
      slept += interval;
    }
    if (cpu - cpu_at_tick + slept > patience) {
      return {};
    }
  }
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

void save(const TargetCounters& counters, std::byte* copy) {
  for (const auto range : counters) {
    std::memcpy(copy, range.data(), range.size());
    copy += range.size();
  }
}

void restore(const TargetCounters& counters, const std::byte* copy) {
  for (const auto range : counters) {
    std::memcpy(range.data(), copy, range.size());
    copy += range.size();
  }
}

} // namespace

Isolation::Isolation(Adapter& adapter, std::chrono::milliseconds patience)
    : adapter_(adapter), patience_(patience), log_(sizeof(Log)),
      output_(memfd_create("runtime output", MFD_CLOEXEC)) {
  if (output_ < 0) {
    throw EnvironmentError(std::string("cannot create a memory file: ") + std::strerror(errno));
  }
}

Isolation::~Isolation() {
  close(output_);
}

std::byte* Isolation::room_for(const TargetCounters& counters) {
  std::size_t size = 0;
  for (const auto range : counters) {
    size += range.size();
  }
  if (size == 0) {
    return nullptr;
  }
  if (!carried_counters_ || carried_counters_->bytes().size() < size) {
    carried_counters_.emplace(size);
  }
  return carried_counters_->bytes().data();
}

Run Isolation::run(const Scenario& scenario, const reference::Prediction& prediction,
                   const TargetCounters& counters) {
  return is_concurrent(scenario)
             ? run_schedules(*this, scenario, prediction, every_stop_coarse_first)
             : run_once(scenario, prediction, counters);
}

Run Isolation::run_once(const Scenario& scenario, const reference::Prediction& prediction,
                        const TargetCounters& counters, std::optional<Waypoint> waypoint) {
  Log& log = log_.as<Log>();
  log.ticks = log.size = log.path_size = 0;
  log.finished = log.left_strays = false;
  prepare_to_execute(scenario);
  std::byte* const carried = room_for(counters);

  const auto patience = patience_ + allowance_for_size(scenario);
  std::optional<Ending> ending;
  {
    const Enclosure enclosure;
    Child child([&] {
      enclosure.enter();
      // If the runtime forks, only the original may write the trace.
      madvise(&log, sizeof log, MADV_DONTFORK);
      dup2(output_, STDOUT_FILENO);
      dup2(output_, STDERR_FILENO);
      LogRecorder recorder(log, std::min(log_capacity, 2 * prediction.trace.size() + 65536),
                           patience, waypoint);
      execute(scenario, Events(prediction.trace).first(prediction.certain), adapter_, recorder);
      save(counters, carried);
      log.left_strays = Enclosure::has_strays();
      log.finished = true;
      return 0;
    });
    ending = watch(child, log, output_, patience);
  }

  if (log.finished) {
    restore(counters, carried);
  }
  Run run{.trace = {log.events, log.events + std::min(log.size.load(), log_capacity)},
          .output = take_output(output_),
          .path = {log.path, log.path + std::min(log.path_size, limits::stop)}};
  if (!ending) {
    run.ending = Symptom::hang;
  } else if (ending->signal == SIGKILL) {
    throw EnvironmentError(
        "the process that ran a scenario was killed, perhaps for lack of memory");
  } else if (!ending->succeeded() || !log.finished) {
    run.ending = Symptom::crash;
    run.cause = ending->describe();
  } else if (log.left_strays) {
    run.ending = Symptom::crash;
    run.cause = "it leaves a process behind";
  }
  return run;
}

Verdict Isolation::check(const Scenario& scenario) {
  const reference::Prediction prediction = reference::predict(scenario, adapter_.profile());
  return judge(scenario, adapter_.profile(), prediction, run(scenario, prediction));
}

} // namespace sendcheck::fuzz
