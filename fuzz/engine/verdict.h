// The comparison of a runtime's trace with the model's.
#pragma once

#include "fuzz/engine/accesses.h"
#include "reference/model/predict.h"

#include <functional>

namespace sendcheck::fuzz {

enum class Symptom : std::uint8_t {
  none,
  wrong_method,   ///< Another IMP ran, or the send was or was not forwarded.
  wrong_receiver, ///< The right IMP ran with another self or selector.
  wrong_initialize,
  wrong_resolver,
  wrong_answer,
  wrong_return, ///< `replace`, `set` or `reparent` gave back the wrong old value.
  no_call,      ///< Nothing ran where something should have.
  extra_call,
  wrong_argument,
  crash,
  hang,
};

/// "wrong-method", and so on.
std::string_view name_of(Symptom symptom);

/// The runtime's functions that a crash happened in, innermost first. "?" is one without a name.
using Place = std::vector<std::string>;

struct Preemption {
  std::uint32_t step, place;
  std::uint32_t site = 0; ///< As a Passage has it, if it comes from a run.

  bool operator==(const Preemption& other) const {
    return step == other.step && place == other.place;
  }
};
using Schedule = std::vector<Preemption>;

/// How far the schedules of a scenario were explored.
struct Extent {
  std::size_t schedules = 0;
  std::size_t all_up_to = 0; ///< Each schedule with at most this many preemptions was run.
  bool is_sampled = false;   ///< Of those with more, only some were.
  std::size_t stops = 0;     ///< Of a step with `stop any`. Those not run could not differ.
};

struct Verdict {
  Symptom symptom = Symptom::none;
  std::string cause = {}; ///< For a crash: the signal, or the sanitizer's word for the fault.
  std::size_t step = 0;   ///< The first top-level step that went wrong.
  scenario::Trace expected = {}, actual = {}; ///< That step's events.
  std::string account = {}; ///< For a fault in a concurrent block: what happened, in words.
  std::uint32_t stop = scenario::no_stop; ///< The instruction at which `stop any` failed.
  std::string_view breach = {};           ///< The oracle's word for that fault.
  Place place = {};
  bool is_cut_short = false;  ///< The run ended in that step.
  bool is_in_start = false;   ///< The runtime did not get as far as the first step.
  scenario::Trace lead = {};  ///< The earlier steps' events, if open choices went into them.
  std::string backtrace = {}; ///< Of a crash or a hang, on indented lines, if the run was patient.
  scenario::Trace history = {}; ///< The whole trace, for a fault in a concurrent block.
  Schedule schedule = {};       ///< The preemptions that it had.

  [[nodiscard]] bool failed() const { return symptom != Symptom::none; }
  [[nodiscard]] bool is_fatal() const { return symptom >= Symptom::crash; }
  [[nodiscard]] bool same_failure(const Verdict& other) const {
    return symptom == other.symptom && cause == other.cause;
  }
  /// The index of the first event that differs.
  [[nodiscard]] std::size_t divergence() const;
};

/// What a runtime did. A run that was cut short has the trace up to that point.
struct Run {
  scenario::Trace trace;
  Symptom ending = Symptom::none; ///< `none`, `crash` or `hang`.
  std::string cause = {};
  std::string output = {}; ///< What an isolated run printed.
  std::vector<std::uint32_t> path =
      {}; ///< Each instruction that `stop any` passed, or each Passage.
  std::uint32_t stop = scenario::no_stop; ///< What `stop any` stood for in this run.
  Place place = {};
  bool has_started = true;
  std::string backtrace = {};
  Schedule schedule = {};
  Extent extent = {}; ///< Of the exploration that ended with this run.
  std::vector<Access> accesses = {};
  std::uint64_t snapshot = 0; ///< The same for runs that start from one, and 0 for a fork.
};

/// Told of each departure. It says whether the steps after it should still be compared.
using Overlook = std::function<bool(const Verdict&)>;

/// The first departure that is not overlooked. `prediction` is the model's without a record; open
/// choices are settled here.
Verdict judge(const scenario::Scenario& scenario, const reference::Profile& profile,
              const reference::Prediction& prediction, const Run& run,
              const Overlook& overlook = {});

/// What the runtime did at the first difference, as in "the runtime hangs".
std::string describe_actual(const scenario::Names& names, const Verdict& verdict);

/// The failing step, both outcomes and the first difference, on indented lines.
std::string describe(const scenario::Scenario& scenario, const Verdict& verdict);

} // namespace sendcheck::fuzz
