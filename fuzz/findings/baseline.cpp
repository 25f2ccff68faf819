#include "fuzz/findings/baseline.h"

#include "fuzz/engine/isolation.h"
#include "scenario/packing.h"
#include "support/errors.h"
#include "support/installation.h"
#include "support/watchdog.h"

#include <algorithm>
#include <csignal>

namespace sendcheck::fuzz {

using namespace scenario;
using namespace std::chrono_literals;

namespace {

enum class Reply : std::uint8_t { done, refused, failed };

struct Request {
  std::optional<Waypoint> waypoint;
  bool is_whole;
  Process process;
  bool notes_accesses;
  std::chrono::nanoseconds least_patience;
};

std::string answer(Unpacker request, Isolation& isolation) {
  const auto [waypoint, is_whole, process, notes_accesses, least_patience] =
      request.take<Request>();
  const auto scenario = request.take<Scenario>();
  const reference::Prediction prediction = reference::predict(scenario, isolation.profile());
  const Run run =
      prediction.undefined.empty()
          ? isolation.run_once(scenario, prediction,
                               {{}, waypoint, is_whole, process, notes_accesses, least_patience})
          : Run{.trace = {}, .ending = Symptom::crash, .has_started = false};
  return Packer()(Reply::done, run.ending, run.has_started, run.trace, run.cause, run.path,
                  run.place, run.accesses, run.snapshot)
      .bytes();
}

} // namespace

int host_baseline(std::string_view runtime, CodeMap& code) {
  // Ctrl-C is for the tool, which may need more runs to wind up.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  const Channel channel = Channel::from_standard_input();
  const auto fail = [&](Reply reply, const std::string& cause) {
    return channel.send(Packer()(reply, cause).bytes()) ? 0 : 1;
  };
  try {
    const std::unique_ptr<Adapter> adapter = RuntimeChoice::parse(runtime).open();
    Isolation isolation(*adapter, first_patience, &code);
    for (std::string reply = Packer()(Reply::done).bytes(); channel.send(reply);) {
      const std::optional<std::string> request = channel.receive();
      if (!request) {
        break;
      }
      reply = answer(Unpacker(*request), isolation);
    }
    return 0;
  } catch (const InputError& error) {
    return fail(Reply::refused, error.what());
  } catch (const std::exception& error) {
    return fail(Reply::failed, error.what());
  }
}

Baseline::Baseline(const RuntimeChoice& choice, const reference::Profile& profile)
    : Baseline(choice, profile, Channel::open()) {
  await_reply();
}

Baseline::Baseline(const RuntimeChoice& choice, const reference::Profile& profile,
                   std::pair<Channel, Channel> ends)
    : profile_(profile), channel_(std::move(ends.first)),
      host_(Command{.arguments = {installation::baseline_host(), choice.text()},
                    .input = ends.second.descriptor()}) {}

std::string Baseline::await_reply() {
  // The host watches each run itself. This only bounds the wait for a host that is stuck.
  constexpr auto interval = 100ms;
  constexpr auto patience = 3 * starting_patience;
  Watchdog watchdog(host_);
  while (!channel_.has_news(interval)) {
    if (watchdog.silence(0, interval) > patience) {
      throw EnvironmentError("the baseline has not answered for " +
                             std::to_string(patience.count()) + " seconds");
    }
  }
  const std::optional<std::string> bytes = channel_.receive();
  if (!bytes) {
    throw EnvironmentError("the process that runs the baseline has ended");
  }
  Unpacker reply(*bytes);
  if (const auto kind = reply.take<Reply>(); kind != Reply::done) {
    const std::string cause = "--baseline: " + reply.take<std::string>();
    kind == Reply::refused ? throw InputError(cause) : throw EnvironmentError(cause);
  }
  return bytes->substr(sizeof(Reply));
}

Run Baseline::perform(const Scenario& scenario, const reference::Prediction& /*prediction*/,
                      const RunOptions& options) {
  // A slow step that was taken for a hang would hide the failures after it, and make them look new.
  const std::chrono::nanoseconds patience =
      options.expects_hang ? options.least_patience : searching_patience;
  // If the host is gone, the wait for its reply says so.
  (void)channel_.send(Packer()(Request{options.waypoint, options.is_whole, options.process,
                                       options.notes_accesses, patience},
                               scenario)
                          .bytes());
  const std::string reply = await_reply();
  Run run;
  Unpacker{reply}(run.ending, run.has_started, run.trace, run.cause, run.path, run.place,
                  run.accesses, run.snapshot);
  return run;
}

bool is_shared_place(const Place& one, const Place& other) {
  return one.empty() || other.empty() || one.front() == "?" || other.front() == "?" ||
         std::ranges::count(one, other.front()) != 0 || std::ranges::count(other, one.front()) != 0;
}

bool shares(const Run& run, const Verdict& verdict, std::size_t steps) {
  const auto finished = static_cast<std::size_t>(
      std::ranges::count(run.trace, Event::Kind::end_of_step, &Event::kind));
  if (!run.has_started || verdict.is_in_start || finished < verdict.step) {
    return false;
  }
  Events rest = Events(run.trace).subspan(events_in_steps(run.trace, verdict.step));
  if (verdict.step < steps && !std::ranges::equal(take_step(rest), verdict.actual)) {
    return false;
  }
  const bool is_fatal = verdict.is_fatal();
  const bool ends_here = finished == verdict.step;
  return is_fatal ? ends_here && run.ending == verdict.symptom && run.cause == verdict.cause &&
                        is_shared_place(run.place, verdict.place)
                  : ends_here == verdict.is_cut_short;
}

} // namespace sendcheck::fuzz
