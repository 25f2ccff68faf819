#include "fuzz/findings/baseline.h"

#include "fuzz/engine/isolation.h"
#include "scenario/parser.h"
#include "scenario/printer.h"
#include "support/errors.h"
#include "support/installation.h"
#include "support/watchdog.h"

#include <algorithm>
#include <csignal>
#include <cstring>

namespace sendcheck::fuzz {

using namespace scenario;
using namespace std::chrono_literals;

namespace {

enum class Reply : std::uint8_t { done, refused, failed };

struct Request {
  std::optional<Waypoint> waypoint;
  bool is_whole;
};

struct Ended {
  Symptom ending;
  bool has_started;
};

/// Plain values and lists of them. Both programs come from one build, so they lay them out alike.
class Message {
public:
  explicit Message(std::string bytes = {}) : bytes_(std::move(bytes)) {}
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  Message& put(const auto& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }
  Message& put_list(const auto& list) {
    put(list.size());
    bytes_.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof list[0]);
    return *this;
  }

  Message& put_words(const std::vector<std::string>& words) {
    put(words.size());
    std::ranges::for_each(words, [this](const std::string& word) { put_list(word); });
    return *this;
  }

  template <class Value>
  Value take() {
    Value value{};
    copy_to(&value, sizeof value);
    return value;
  }
  template <class List>
  List take_list() {
    List list(take<std::size_t>(), typename List::value_type{});
    copy_to(list.data(), list.size() * sizeof list[0]);
    return list;
  }
  std::vector<std::string> take_words() {
    std::vector<std::string> words(take<std::size_t>());
    std::ranges::generate(words, [this] { return take_list<std::string>(); });
    return words;
  }

private:
  void copy_to(void* place, std::size_t size) {
    taken_ += bytes_.copy(static_cast<char*>(place), size, taken_);
  }

  std::string bytes_;
  std::size_t taken_ = 0;
};

Message answer(Message request, Isolation& isolation) {
  const auto [waypoint, is_whole] = request.take<Request>();
  const auto text = request.take_list<std::string>();
  const Names names{request.take_words(), request.take_words(), request.take_words()};
  const auto parsed = parse(text, names);
  if (const auto* refusal = std::get_if<Refusal>(&parsed)) {
    throw EnvironmentError("it cannot read this scenario, as " + refusal->cause + ":\n" + text);
  }
  const auto& scenario = std::get<Scenario>(parsed);
  const reference::Prediction prediction = reference::predict(scenario, isolation.profile());
  const Run run = prediction.undefined.empty()
                      ? isolation.run_once(scenario, prediction, {{}, waypoint, is_whole})
                      : Run{.trace = {}, .ending = Symptom::crash, .has_started = false};
  Message reply;
  reply.put(Reply::done).put(Ended{run.ending, run.has_started});
  reply.put_list(run.trace).put_list(run.cause).put_list(run.path).put_words(run.place);
  return reply;
}

} // namespace

int host_baseline(std::string_view runtime, CodeMap& code) {
  // Ctrl-C is for the tool, which may need more runs to wind up.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  const Channel channel = Channel::from_standard_input();
  const auto fail = [&](Reply reply, std::string_view cause) {
    return channel.send(Message().put(reply).put_list(cause).bytes()) ? 0 : 1;
  };
  try {
    const std::unique_ptr<Adapter> adapter = RuntimeChoice::parse(runtime).open();
    Isolation isolation(*adapter, first_patience, &code);
    for (Message reply = Message().put(Reply::done); channel.send(reply.bytes());) {
      std::optional<std::string> request = channel.receive();
      if (!request) {
        break;
      }
      reply = answer(Message(std::move(*request)), isolation);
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
  Message reply(*bytes);
  if (const auto kind = reply.take<Reply>(); kind != Reply::done) {
    const std::string cause = "--baseline: " + reply.take_list<std::string>();
    kind == Reply::refused ? throw InputError(cause) : throw EnvironmentError(cause);
  }
  return bytes->substr(sizeof(Reply));
}

Run Baseline::perform(const Scenario& scenario, const reference::Prediction& /*prediction*/,
                      const RunOptions& options) {
  const Names& names = scenario.names;
  Message request;
  request.put(Request{options.waypoint, options.is_whole}).put_list(print(scenario));
  request.put_words(names.classes).put_words(names.selectors).put_words(names.imps);
  (void)channel_.send(request.bytes()); // If the host is gone, the wait for its reply says so.
  Message reply(await_reply());
  const auto [ending, has_started] = reply.take<Ended>();
  Run run{.trace = reply.take_list<Trace>(), .ending = ending, .has_started = has_started};
  run.cause = reply.take_list<std::string>();
  run.path = reply.take_list<std::vector<std::uint32_t>>();
  run.place = reply.take_words();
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
