#include "reference/threads/history.h"

#include "scenario/parts.h"
#include "scenario/printer.h"
#include "scenario/threads.h"

#include <set>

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
  std::map<Time, Moment> moments;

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
    moments[event.time] = {scenario_.steps[index_].thread, std::string(2 * depth, ' ') + text};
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
      } else if (event.kind == Event::Kind::keeps_lock) {
        step.keeps_lock = true;
      } else if (event.kind != Event::Kind::stopped) {
        step.answer = event;
      }
    }
  }

  void read_preemptions(std::size_t depth) {
    while (sees(Event::Kind::stopped)) {
      const Event event = next();
      note(event, depth, describe(scenario_.names, event));
    }
  }

  Time read_body(const Event& entry, std::size_t depth) {
    const SelectorId selector = entry.resolving != no_selector ? entry.resolving : entry.selector;
    for (std::size_t index = 0; sees(Event::Kind::began); ++index) {
      const Step& step = bodies_[index_of(entry.imp)]->steps[index];
      read_step(bound(step.action, entry.self.of, selector), depth);
    }
    read_preemptions(depth);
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

std::vector<Moment> timeline_of(const Scenario& scenario, Events trace) {
  std::vector<Moment> timeline;
  for (auto& [time, moment] : Reader(scenario, trace).moments) {
    timeline.push_back(std::move(moment));
  }
  return timeline;
}

std::vector<std::uint32_t> lanes_of(const std::vector<Moment>& timeline) {
  std::set<std::uint32_t> threads;
  for (const Moment& moment : timeline) {
    threads.insert(moment.thread);
  }
  return {threads.begin(), threads.end()};
}

std::string name_of_thread(std::uint32_t thread) {
  return thread == 0 ? "main" : "thread " + std::to_string(thread);
}

std::string print_timeline(const Scenario& scenario, Events trace) {
  std::string text;
  for (const auto& [thread, line] : timeline_of(scenario, trace)) {
    text += "    " + name_of_thread(thread) + (thread == 0 ? ":     " : ": ") + line + '\n';
  }
  return text;
}

std::string draw_timeline(const std::vector<Moment>& timeline) {
  const std::vector<std::uint32_t> lanes = lanes_of(timeline);
  std::map<std::uint32_t, std::size_t> widths;
  for (const auto& [thread, line] : timeline) {
    widths[thread] = std::max({widths[thread], line.size(), name_of_thread(thread).size()});
  }
  const auto row = [&](auto cell_of) {
    std::string text;
    for (const std::uint32_t lane : lanes) {
      std::string cell = cell_of(lane);
      cell.resize(widths[lane], ' ');
      text += (text.empty() ? "" : " | ") + cell;
    }
    return text.erase(text.find_last_not_of(' ') + 1) + '\n';
  };
  std::string text = lanes.empty() ? "" : row(name_of_thread);
  for (const Moment& moment : timeline) {
    text += row([&](std::uint32_t lane) { return lane == moment.thread ? moment.text : ""; });
  }
  return text;
}

} // namespace sendcheck::reference
