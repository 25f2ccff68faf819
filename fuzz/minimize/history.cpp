#include "fuzz/minimize/history.h"

namespace sendcheck::fuzz::shrink {

using namespace scenario;

namespace {

struct Historian : reference::Observer {
  std::vector<Performed> history;
  std::size_t top_level = 0;
  std::size_t nesting = 0;

  void step_started(const Step& step, const Action& action) override {
    history.push_back({&step, action, top_level, nesting++});
  }
  void step_ended() override { --nesting; }
  void recorded(const Event& event) override {
    top_level += event.kind == Event::Kind::end_of_step;
  }
};

} // namespace

std::vector<Performed> history_of(const Scenario& scenario, const reference::Profile& profile) {
  Historian historian;
  reference::predict(scenario, profile, &historian);
  return std::move(historian.history);
}

} // namespace sendcheck::fuzz::shrink
