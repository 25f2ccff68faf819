#include "fuzz/program/race_program.h"

#include "fuzz/program/build_command.h"
#include "fuzz/program/program.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/escaping.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sendcheck::fuzz::evidence {

using namespace scenario;
using namespace program;

namespace {

constexpr std::string_view defect = "This order of events is the defect.";

// The steps of a body have no moments of their own, only those of what they call.
std::string table_of_moments(const Scenario& scenario, Events trace) {
  std::map<std::uint32_t, std::string> rows;
  for (const Step& step : scenario.steps) {
    std::size_t depth = 0;
    for (const Event& event : take_step(trace)) {
      std::string what;
      if (event.kind == Event::Kind::began) {
        what = depth++ == 0 ? print(scenario.names, step.action) : "";
      } else if (event.kind == Event::Kind::ended) {
        what = --depth == 0 ? "the step ends" : "";
      } else if (event.kind == Event::Kind::returned) {
        what = "the IMP returns";
      } else if (event.kind < Event::Kind::stopped) {
        what = describe(scenario.names, event);
      }
      if (!what.empty() && event.time != 0) {
        rows[event.time] = fmt::format("  {{{}, {}}},\n", step.thread, c_string(what));
      }
    }
  }
  std::string text = "static const Moment history[] = {\n";
  for (const auto& [time, row] : rows) {
    text += row;
  }
  return text + "  {0}};\n";
}

class RaceWriter {
public:
  RaceWriter(const Scenario& scenario, const Dialect& dialect, const reference::Profile& profile)
      : scenario_(scenario), dialect_(dialect),
        program_(scenario, {dialect,
                            Language::c,
                            "reproducer",
                            {"short_names", "answer", "sent_to_nil", "old_imp", "old_class",
                             "counts_entries", "gates"},
                            reference::predict(scenario, profile).imps,
                            scenario::describe}) {}

  std::string write(Events history) && {
    const bool ends_stuck = std::ranges::count(history, Event::Kind::stuck, &Event::kind) != 0;
    program_.add_snippets("race");
    Snippets& snippets = program_.snippets();
    snippets.define({"history"}, table_of_moments(scenario_, history));
    snippets.define({"SELECTOR_COUNT"},
                    fmt::format("#define SELECTOR_COUNT {}\n", scenario_.names.selectors.size()));
    snippets.define({"ENDS_STUCK", "DEFECT"},
                    fmt::format("#define ENDS_STUCK {:d}\n#define DEFECT \"{}{}\"\n", ends_stuck,
                                ends_stuck ? "Then threads wait for ever. " : "", defect));
    std::string main = std::string(dialect_.reset) + "  catch_forwards();\n  learn_selectors();\n";
    for (std::size_t next = 0; next < scenario_.steps.size();) {
      const auto block = block_from(scenario_, next);
      main += !block.empty()                  ? threads(block)
              : next < first_block(scenario_) ? program_.statement(scenario_.steps[next], false)
                                              : gated(scenario_.steps[next]);
      next += std::max(block.size(), std::size_t{1});
    }
    return std::move(program_).finish(main + "  conclude(0, \"The runtime goes another way.\");\n",
                                      functions_);
  }

private:
  std::string gated(const Step& step) {
    return fmt::format("  reach({}), entries = 0;\n{}  reach(\"the step ends\");\n",
                       c_string(print(scenario_.names, step.action)),
                       program_.statement(step, true));
  }

  std::string threads(std::span<const Step> block) {
    std::map<std::uint32_t, std::string> lanes;
    for (const Step& step : block) {
      lanes[step.thread] += gated(step);
    }
    ++blocks_;
    std::vector<std::string> names;
    for (const auto& [thread, code] : lanes) {
      names.push_back(fmt::format("block_{}_thread_{}", blocks_, thread));
      functions_ += fmt::format(
          "static void *{}(void *unused) {{\n  own_thread = {};\n{}  return NULL;\n}}\n\n",
          names.back(), thread, code);
    }
    return fmt::format("  run_threads({}, (void *(*[])(void *)){{{}}});\n", names.size(),
                       fmt::join(names, ", "));
  }

  const Scenario& scenario_;
  const Dialect& dialect_;
  Program program_;
  std::string functions_;
  std::size_t blocks_ = 0;
};

} // namespace

std::optional<Reproducer> race_reproducer(const Scenario& scenario, const Verdict& verdict,
                                          const RuntimeChoice& runtime,
                                          const reference::Profile& profile) {
  const Dialect* dialect = dialect_of(runtime.kind);
  // The events of a block that crashes are lost, and a program cannot see who holds a lock.
  const bool is_unseen = verdict.breach == "keeps-lock" &&
                         std::ranges::count(verdict.history, Event::Kind::stuck, &Event::kind) == 0;
  if (dialect == nullptr || verdict.breach.empty() || is_unseen) {
    return {};
  }
  const BuildCommand command(*dialect, runtime, {.threads = true});
  const std::string fault = describe_actual(scenario.names, verdict);
  Reproducer result = command.tried(
      command.reproducer(print(scenario) + "\nFault: " + fault + '\n',
                         RaceWriter(scenario, *dialect, profile).write(verdict.history)),
      [](std::string_view output) { return output.find(defect) != std::string_view::npos; });
  return result.trial == Reproducer::Trial::fails ? std::optional(std::move(result)) : std::nullopt;
}

} // namespace sendcheck::fuzz::evidence
