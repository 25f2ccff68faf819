// The trace of a concurrent run, read back into the steps and calls that made it.
#pragma once

#include "reference/threads/orders.h"
#include "scenario/trace.h"

#include <deque>
#include <limits>

namespace sendcheck::reference {

constexpr Time never = std::numeric_limits<Time>::max();

struct Call {
  scenario::Event entry;
  Time returned = never;
};

/// One step as it ran, at the top level or in a body.
struct Performance {
  std::size_t top_level; ///< The index of the top-level step that it is, or is part of.
  std::uint32_t thread;
  scenario::Action action; ///< With `self` and `$sel` filled in.
  Time began;
  Time ended = never;
  std::vector<Call> calls = {}; ///< Those that the runtime made, without nested ones.
  std::optional<scenario::Event> answer = {};
  bool is_stuck = false; ///< Only the innermost step of a thread is.
  bool keeps_lock = false;
};

/// A deque, since operations point into it.
using History = std::deque<Performance>;

/// From the first block on. A step whose events `trace` does not hold to the end is left out.
History read_history(const scenario::Scenario& scenario, scenario::Events trace);

struct Moment {
  std::uint32_t thread; ///< 0 is the main one.
  std::string text;     ///< Indented by its depth.
};

/// Every event from the first block on, in the order of time.
std::vector<Moment> timeline_of(const scenario::Scenario& scenario, scenario::Events trace);
/// The threads that have a moment, in rising order.
std::vector<std::uint32_t> lanes_of(const std::vector<Moment>& timeline);

/// A line for each moment, after the name of its thread.
std::string print_timeline(const scenario::Scenario& scenario, scenario::Events trace);
/// The same, with a lane for each thread.
std::string draw_timeline(const std::vector<Moment>& timeline);

std::string name_of_thread(std::uint32_t thread);

} // namespace sendcheck::reference
