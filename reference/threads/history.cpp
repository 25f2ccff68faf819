#include "reference/threads/history.h"

#include "scenario/parts.h"
#include "scenario/printer.h"
#include "scenario/threads.h"

namespace sendcheck::reference {

using namespace scenario;

namespace {

class Reader {
public:
  Reader(const Scenario& scenario, Events trace)
      : scenario_(scenario), bodies_(bodies_by_imp(scenario)) {
    const std::size_t first = first_block(scenario);
    for (; index_ < scenario.steps.size(); ++index_) {
      const std::size_t remaining = trace.size();
      rest_ = take_step(trace);
      if (index_ >= first && rest_.size() < remaining && sees(Event::Kind::began)) {
        read_step(scenario.steps[index_].action, 0);
      }
    }
  }

  History history;
  std::map<Time, std::string> lines;

private:
  [[nodiscard]] bool sees(Event::Kind kind) const {
    return !rest_.empty() && rest_[0].kind == kind;
  }

  Event next() {
    const Event event = rest_.front();
    rest_ = rest_.subspan(1);
    return event;
  }

  void note(const Event& event, std::size_t depth, const std::string& text) {
    const std::uint32_t thread = scenario_.steps[index_].thread;
    lines[event.time] = (thread == 0 ? "main:     " : "thread " + std::to_string(thread) + ": ") +
                        std::string(2 * depth, ' ') + text;
  }

  void read_step(const Action& action, std::size_t depth) {
    const Event began = next();
    note(began, depth, print(scenario_.names, action));
    Performance& step = history.emplace_back(
        Performance{index_, scenario_.steps[index_].thread, action, began.time});
    while (!rest_.empty()) {
      const Event event = next();
      if (event.kind == Event::Kind::ended) {
        step.ended = event.time;
        return;
      }
      note(event, depth + 1, describe(scenario_.names, event));
      if (event.is_entry()) {
        step.calls.push_back({event, read_body(event, depth + 2)});
      } else if (event.kind == Event::Kind::stuck) {
        step.is_stuck = true;
      } else if (event.kind != Event::Kind::stopped) {
        step.answer = event;
      }
    }
  }

  Time read_body(const Event& entry, std::size_t depth) {
    const SelectorId selector = entry.resolving != no_selector ? entry.resolving : entry.selector;
    for (std::size_t index = 0; sees(Event::Kind::began); ++index) {
      const Step& step = bodies_[index_of(entry.imp)]->steps[index];
      read_step(bound(step.action, entry.self.of, selector), depth);
    }
    if (!sees(Event::Kind::returned)) {
      return never;
    }
    const Event returned = next();
    if (is_hook(entry.selector)) {
      note(returned, depth - 1, '+' + scenario_.names[entry.selector] + " returns");
    }
    return returned.time;
  }

  const Scenario& scenario_;
  std::vector<const Body*> bodies_;
  std::size_t index_ = 0;
  Events rest_;
};

} // namespace

History read_history(const Scenario& scenario, Events trace) {
  return Reader(scenario, trace).history;
}

std::string print_timeline(const Scenario& scenario, Events trace) {
  const Reader reader(scenario, trace);
  std::string text;
  for (const auto& [time, line] : reader.lines) {
    text += "    " + line + '\n';
  }
  return text;
}

} // namespace sendcheck::reference
