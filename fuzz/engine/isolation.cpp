#include "fuzz/engine/isolation.h"

#include "scenario/packing.h"
#include "scenario/parts.h"
#include "scenario/threads.h"
#include "support/errors.h"
#include "support/sanitizer.h"

namespace sendcheck::fuzz {

using namespace scenario;
using namespace std::chrono_literals;
using std::chrono::nanoseconds;

namespace {

// One call may sort or flush everything that the scenario has built.
std::int64_t size_of(const Scenario& scenario) {
  std::size_t size = scenario.names.selectors.size();
  for_each_step(scenario, [&](const Step& step) {
    const auto* pad = std::get_if<PadSelectors>(&step.action);
    size += 1 + entries_of(step.action).size() + (pad != nullptr ? pad->count : 0);
  });
  return static_cast<std::int64_t>(size);
}

// What a runtime does once it has gone wrong says nothing of its speed.
bool has_departed(const Run& run, const reference::Prediction& prediction) {
  const std::size_t size = std::min(run.trace.size(), prediction.certain);
  return !std::ranges::equal(Events(run.trace).first(size), Events(prediction.trace).first(size));
}

RunLog::Manner manner_of(const RunOptions& options, nanoseconds patience, bool asks_threads) {
  return {patience, options.waypoint, asks_threads,
          options.notes_accesses && decode_accesses != nullptr};
}

bool is_stuck(const Run& run) {
  return std::ranges::count(run.trace, Event::Kind::stuck, &Event::kind) != 0;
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

} // namespace

// A sanitizer's state is too large to put back, and line counts are written to files.
Isolation::Isolation(Adapter& adapter, nanoseconds patience, CodeMap* code)
    : adapter_(adapter), first_patience_(patience), patience_(patience),
      is_for_reports_(patience >= reporting_patience), code_(code),
      can_rewind_(!sanitizer::is_present()) {}

Run Isolation::perform(const Scenario& scenario, const reference::Prediction& prediction,
                       const RunOptions& options) {
  // Patience is for a scenario of no size. It has doubled by this one.
  constexpr std::int64_t usual_size = 50;
  const std::int64_t scale = usual_size + size_of(scenario);
  // Threads need time to be scheduled.
  const nanoseconds least = std::max<nanoseconds>(
      options.least_patience, is_concurrent(scenario) ? searching_patience : 0ms);
  const nanoseconds patience = std::clamp<nanoseconds>(
      patience_ * scale / usual_size, least, std::max<nanoseconds>(patience_, reporting_patience));
  Run run = attempt(scenario, prediction, options, patience);
  if (run.ending == Symptom::hang && run.snapshot != 0 && patience < searching_patience) {
    // The machine can stall for that long, and a change may rebuild the table of every class.
    constexpr std::int64_t few_classes = 8;
    const auto classes =
        std::max(std::ssize(scenario.names.classes) - few_classes, std::int64_t{0});
    run = attempt(scenario, prediction, options, patience + classes * 40us);
  }
  if (run.ending != Symptom::hang) {
    recent_need_ = std::max(recent_need_ * 63 / 64, 2 * longest_silence_ * usual_size / scale);
    return run;
  }
  if (patience >= reporting_patience || hangs_believed_++ < next_hang_doubted_) {
    // One slow scenario must not make each later hang slow.
    patience_ = std::min(patience_, std::max({first_patience_, patience_ / 2, recent_need_}));
    return run;
  }
  const std::size_t events_before = run.trace.size();
  // A runtime that has been seen to hang for good is doubted with less.
  run = attempt(scenario, prediction, options,
                !has_hung_for_good_ ? reporting_patience
                                    : std::max<nanoseconds>(100ms, 4 * patience));
  const bool has_run_away = run.place == Place{"stack-overflow"} ||
                            (run.ending != Symptom::crash && has_departed(run, prediction));
  if (has_run_away || (run.ending == Symptom::hang && run.trace.size() == events_before)) {
    has_hung_for_good_ = has_hung_for_good_ || run.ending == Symptom::hang;
    next_hang_doubted_ = 64 * hangs_believed_;
  } else {
    const auto needed = run.ending == Symptom::hang ? 2 * patience : 2 * longest_silence_;
    patience_ = std::clamp<nanoseconds>(needed * usual_size / scale, patience_, reporting_patience);
    hangs_believed_ = next_hang_doubted_ = 0;
  }
  return run;
}

Run Isolation::attempt(const Scenario& scenario, const reference::Prediction& prediction,
                       const RunOptions& options, nanoseconds patience) {
  const auto clear_log = [&] {
    if (log_.clear(prediction.trace.size(), options)) {
      drop_rewinders();
    }
  };
  const Events certain = Events(prediction.trace).first(options.is_whole ? 0 : prediction.certain);
  prepare_to_execute(scenario);
  const Process usual = is_for_reports_ ? Process::fork : Process::rewound;
  std::optional<Run> stuck;
  // Threads that run freely need cores of their own.
  if ((options.process == Process::usual ? usual : options.process) == Process::rewound &&
      can_rewind_ && save_line_counts == nullptr &&
      is_concurrent(scenario) == is_scheduled(scenario)) {
    clear_log();
    const std::optional<End> end = run_and_rewind(scenario, certain, options, patience);
    Run run = read_log(end.value_or(End()), options);
    run.snapshot = snapshots_;
    // Only a fork shows where threads hang.
    if (end && (!is_shown() || (run.ending != Symptom::hang && !is_stuck(run)))) {
      return run;
    }
    stuck = end && is_stuck(run) ? std::optional(std::move(run)) : std::nullopt;
  }
  clear_log();
  // Each page that a fork touches is a fault.
  const nanoseconds slower = std::max<nanoseconds>(patience, 2ms) + size_of(scenario) * 20us;
  Run run = read_log(run_in_fork(scenario, certain, options, slower), options);
  return stuck && !is_stuck(run) ? *stuck : run;
}

Run Isolation::read_log(const End& end, const RunOptions& options) {
  Run run = log_.read(end, options.counters);
  const CrashStack& stack = log_.stack();
  if (code_ != nullptr && end && (end->signal != 0 || !stack.fault().empty())) {
    run.place = stack.is_full() ? Place{"stack-overflow"} : code_->place_of(stack.frames());
  }
  if (is_shown() && run.ending != Symptom::none) {
    const std::string locks = log_.locks();
    run.backtrace = (locks.empty() ? "" : "  locks:\n" + locks) + backtrace_of(stack, *code_);
    run.output = stack.fault().empty() ? run.output : code_->annotate(run.output);
  }
  return run;
}

Isolation::End Isolation::watch(auto& process, auto interval, nanoseconds patience) {
  Watchdog watchdog(process);
  longest_silence_ = {};
  End ending;
  while (longest_silence_ <= patience && !(ending = process.wait_for(interval))) {
    log_.drop_old_output();
    const bool has_started = log_.has_started();
    // Putting a snapshot back is no work of the runtime's.
    const nanoseconds spared = log_.has_finished() ? searching_patience : 0ms;
    const auto silence = watchdog.silence(log_.ticks(), interval);
    if (!has_started && silence > starting_patience) {
      throw EnvironmentError("the runtime has not started after " +
                             std::to_string(starting_patience.count()) + " seconds");
    }
    longest_silence_ = std::max(longest_silence_, has_started ? silence - spared : 0ns);
  }
  return ending;
}

Isolation::End Isolation::run_in_fork(const Scenario& scenario, Events certain,
                                      const RunOptions& options, nanoseconds patience) {
  // A search has no use for a backtrace, but a thread saves its line counts when asked for one.
  const bool asks_threads = is_shown() || save_line_counts != nullptr;
  tidy_heap();
  std::optional<SameCore> core;
  if (is_scheduled(scenario) && !sanitizer::watches_threads()) {
    core.emplace();
  }
  const Enclosure enclosure;
  ++processes_;
  Child child([&] {
    enclosure.enter();
    log_.take_over_output();
    if (code_ != nullptr) {
      log_.stack().catch_crashes(save_line_counts);
    }
    if (!log_.execute(scenario, certain, adapter_, options.counters,
                      manner_of(options, patience, asks_threads))) {
      return 1;
    }
    log_.finish(Enclosure::has_strays());
    return 0;
  });
  const End ending = watch(child, patience < searching_patience ? 1ms : 5ms, patience);
  if (!ending && asks_threads && log_.stack().threads().empty()) {
    log_.stack().catch_threads(child.pid());
  }
  return ending;
}

void Isolation::start_rewinder(bool with_threads) {
  const auto prepare = [&] {
    log_.take_over_output();
    prepare_to_rewind(adapter_, with_threads);
  };
  const auto work = [this] {
    Unpacker request({&request_->as<char>(), request_->bytes().size()});
    const auto scenario = request.take<Scenario>();
    const auto certain = request.take<Trace>();
    const auto counters = request.take<TargetCounters>();
    for (const auto range : counters) { // The snapshot may have been taken after a run.
      std::ranges::fill(range, 0);
    }
    if (!log_.execute(scenario, certain, adapter_, counters, request.take<RunLog::Manner>())) {
      return 1;
    }
    log_.finish(false);
    return 0;
  };
  ++processes_;
  ++snapshots_;
  rewinders_[with_threads].emplace(Rewinder::Duties{prepare, work, [this] { log_.tick(); },
                                                    code_ != nullptr ? &log_.stack() : nullptr,
                                                    with_threads ? limits::threads : 0});
}

std::optional<Isolation::End> Isolation::run_and_rewind(const Scenario& scenario, Events certain,
                                                        const RunOptions& options,
                                                        nanoseconds patience) try {
  constexpr std::size_t usual_bytes = 1 << 18;
  Packer request;
  request(scenario, Trace(certain.begin(), certain.end()), options.counters,
          manner_of(options, patience, false));
  if (make_room(request_, std::max(request.bytes().size(), usual_bytes))) {
    drop_rewinders();
  }
  request.bytes().copy(&request_->as<char>(), request.bytes().size());
  std::optional<Rewinder>& rewinder = rewinders_[is_concurrent(scenario)];
  if (!rewinder || !rewinder->is_fit()) {
    start_rewinder(is_concurrent(scenario));
  }
  const SameCore core;
  rewinder->begin(core);
  const End ending = watch(*rewinder, std::min<nanoseconds>(patience / 4, 5ms), patience);
  if (!ending) {
    rewinder->abandon();
  }
  can_rewind_ = rewinder->has_ever_been_fit();
  return rewinder->has_declined() ? std::nullopt : std::optional<End>(std::in_place, ending);
} catch (...) {
  drop_rewinders(); // One may be at work.
  throw;
}

} // namespace sendcheck::fuzz
