#include "fuzz/program/reproducer.h"

#include "fuzz/program/build_command.h"
#include "fuzz/program/needs.h"
#include "fuzz/program/program.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "support/escaping.h"
#include "support/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace sendcheck::fuzz::evidence {

using namespace scenario;
using namespace program;

namespace {

std::string description(const Scenario& scenario, const Diagnosis& diagnosis) {
  std::string text;
  for (const std::string& line : split(print(scenario), '\n')) {
    text += "  " + line + '\n';
  }
  return text + fmt::format("\nExpected: {}\nGot:      {}\n", diagnosis.expected_text,
                            diagnosis.actual_text);
}

// In a sanitizer's last line, the words for the fault are joined by dashes or by spaces.
bool has_report_of(std::string output, const std::string& fault) {
  std::ranges::replace(output, ' ', '-');
  return !fault.empty() && output.find("Sanitizer:-" + fault) != std::string::npos;
}

bool is_about(const Diagnosis& diagnosis, Event::Kind kind) {
  return diagnosis.expected.kind == kind || diagnosis.actual.kind == kind;
}

// Old values are compared only if the failure is about one, to keep the program short.
bool notes_old_values(const Diagnosis& diagnosis) {
  return is_about(diagnosis, Event::Kind::old_imp) || is_about(diagnosis, Event::Kind::old_class);
}

// What note() collects for these events, up to the word for how the step ended.
std::string log_of(const Names& names, const Trace& events, const Diagnosis& diagnosis) {
  std::string text;
  for (const Event& event : events) {
    const bool is_old_value =
        event.kind == Event::Kind::old_imp || event.kind == Event::Kind::old_class;
    text += is_old_value && !notes_old_values(diagnosis) ? "" : describe(names, event) + "; ";
  }
  return text;
}

// A step that has gone wrong may go on to crash or hang, of which a verdict says nothing.
std::string start_of_log(const Names& names, const Verdict& verdict, const Diagnosis& diagnosis) {
  return log_of(names, verdict.actual, diagnosis) + (verdict.symptom == Symptom::hang    ? "hangs"
                                                     : verdict.symptom == Symptom::crash ? "crashes"
                                                     : verdict.divergence() == verdict.actual.size()
                                                         ? "returns"
                                                         : "");
}

bool has_damage_in(const Verdict& verdict, Area area) {
  return std::ranges::any_of(verdict.actual, [&](const Event& event) {
    return (event.kind == Event::Kind::wrong_result || event.kind == Event::Kind::wrong_argument) &&
           event.detail == Damage{area}.packed();
  });
}

Features features_for(const Scenario& scenario, const Verdict& verdict, const Diagnosis& diagnosis,
                      const Dialect& dialect, Language language) {
  // Runtimes disagree on whether a root that no compiler laid out has room for its isa.
  const bool creates = language == Language::objective_c && !any_step(scenario, is<Allocate>);
  const bool takes_down = verdict.step >= scenario.steps.size() && !dialect.reset.empty() &&
                          needs_of(scenario).contains("leaves_objects");
  const bool old_values = notes_old_values(diagnosis);
  return {"short_names",
          "classes_by_name",
          "answer",
          "sent_to_nil",
          creates ? "creates_instances" : "",
          diagnosis.reaches_body_limit ? "counts_entries" : "",
          old_values ? "old_imp" : "",
          old_values ? "old_class" : "",
          is_about(diagnosis, Event::Kind::wrong_result) ? "sent" : "",
          has_damage_in(verdict, Area::preserved) ? "saved_registers" : "",
          has_damage_in(verdict, Area::vector_count) ? "vector_count" : "",
          diagnosis.profile.has("metaclasses-hang-on-object") != nullptr ? "hangs_on_object" : "",
          takes_down ? "takes_down" : ""};
}

// Addresses decide sort order and collisions, which takes two selectors that are not hooks.
bool depends_on_selector_order(const Scenario& scenario) {
  std::set<SelectorId> own;
  for_each_step(scenario, [&](const Step& step) {
    for_each_part(step.action, [&](SelectorId id) {
      if (is_named(id) && !is_hook(id)) {
        own.insert(id);
      }
    });
  });
  return own.size() > 1 || any_step(scenario, is<PadSelectors>);
}

// The steps in a straight line, and a comparison of what the failing one did with what it should.
std::string source_of(const Scenario& scenario, const Verdict& verdict, const Diagnosis& diagnosis,
                      const Dialect& dialect, Language language, bool asks_siblings) {
  Features features = features_for(scenario, verdict, diagnosis, dialect, language);
  features.emplace(asks_siblings ? "siblings" : "");
  Program program(scenario,
                  {dialect, language, "reproducer", features, diagnosis.imps, scenario::describe,
                   diagnosis.profile.has("load-order-is-free") != nullptr});
  std::string logs;
  for (const Trace& lawful : diagnosis.lawful) {
    logs += "\n  " + c_string(log_of(scenario.names, lawful, diagnosis) + "returns") + ',';
  }
  const std::size_t room = logs.size() + start_of_log(scenario.names, verdict, diagnosis).size();
  program.snippets().define(
      {"lawful", "got"},
      fmt::format("static const char *const lawful[] = {{{} NULL}};\nstatic char got[{}];\n", logs,
                  (room / 1000 + 2) * 1000));

  // C registers selectors as the executor does.
  const bool keeps_order = language == Language::c && depends_on_selector_order(scenario);
  std::set<SelectorId> registered;
  const auto register_selectors = [&](const Action& action) {
    OrderSelectors fresh;
    for_each_part(action, [&](SelectorId id) {
      fresh.selectors.insert(fresh.selectors.end(), registered.insert(id).second ? 1 : 0, id);
    });
    return keeps_order && !is<Send, Responds, Add, Replace, Set>(action)
               ? program.statement({fresh}, false)
               : "";
  };
  std::string main =
      std::string(dialect.reset) + "  catch_forwards();\n" +
      register_selectors(OrderSelectors{
          {initialize_selector, resolve_instance_selector, resolve_class_selector, load_selector}});
  for (std::size_t index = 0; index < std::min(verdict.step + 1, scenario.steps.size()); ++index) {
    const Step& step = scenario.steps[index];
    if (const Launch* launch = program.launches().around(step); launch == nullptr) {
      main += register_selectors(step.action);
    } else if (is<EndImage>(step.action)) {
      for (const Step* member : launch->members()) {
        main += register_selectors(member->action);
      }
    }
    main += index == verdict.step ? "\n  watch();\n" : "";
    main += diagnosis.reaches_body_limit ? "  entries = 0;\n" : "";
    main += program.statement(step, index == verdict.step);
  }
  main += verdict.step < scenario.steps.size() ? "" : "\n  watch();\n" + program.taking_down();
  return std::move(program).finish(main + "  finish(0);\n");
}

} // namespace

bool can_be_compiled(const Scenario& scenario, const Verdict& verdict) {
  const Spelling spelling(scenario, Language::objective_c, true);
  const Plan plan(scenario, spelling, Language::objective_c);
  std::set<std::tuple<ClassId, Side, SelectorId, bool>> methods;
  bool has_class = false, fits = true;
  for_each_step(scenario, [&](const Step& step) {
    if (is<LoadClass, LoadCategory>(step.action)) {
      has_class = true;
      fits = fits && plan.loads_at_start(step) &&
             std::cmp_less(&step - scenario.steps.data(), verdict.step);
      // The language does not say which of two categories wins.
      for_each_method(step.action, [&](ClassId, Method method) {
        fits = fits && method.selector != load_selector &&
               methods
                   .emplace(target_of(step.action), method.side, method.selector,
                            is<LoadCategory>(step.action))
                   .second;
      });
    }
  });
  return has_class && fits;
}

std::optional<Reproducer> try_reproducer(const Scenario& scenario, const Verdict& verdict,
                                         const Diagnosis& diagnosis, const RuntimeChoice& runtime,
                                         Language language) {
  const Dialect* dialect = dialect_of(runtime.kind);
  if (dialect == nullptr) {
    return {};
  }
  const Features needs = needs_of(scenario);
  // C cannot catch.
  const BuildCommand command(*dialect, runtime,
                             {language == Language::objective_c, any_step(scenario, is<Throw>),
                              false,
                              needs.contains("vector512")   ? "-mavx512f"
                              : needs.contains("vector256") ? "-mavx"
                                                            : ""});
  const auto written = [&](bool asks_siblings) {
    return command.reproducer(
        description(scenario, diagnosis),
        source_of(scenario, verdict, diagnosis, *dialect, language, asks_siblings));
  };
  const auto is_same = [&](std::string_view output) {
    return output.find("got:      " + start_of_log(scenario.names, verdict, diagnosis)) !=
               output.npos ||
           has_report_of(std::string(output), verdict.cause);
  };
  Reproducer plain = command.tried(written(false), is_same);
  if (plain.trial == Reproducer::Trial::fails || plain.trial == Reproducer::Trial::not_built) {
    return plain;
  }
  // An adapter asks each of the calls that should agree, and the defect may be in any of them.
  Reproducer thorough = written(true);
  if (thorough.source != plain.source) {
    thorough = command.tried(thorough, is_same);
  }
  return thorough.trial > plain.trial ? thorough : plain;
}

std::optional<Reproducer> best_reproducer(const Scenario& scenario, const Verdict& verdict,
                                          const Diagnosis& diagnosis,
                                          const RuntimeChoice& runtime) {
  const Dialect* dialect = dialect_of(runtime.kind);
  if (dialect == nullptr || !dialect->compiles_classes || !can_be_compiled(scenario, verdict)) {
    return try_reproducer(scenario, verdict, diagnosis, runtime, Language::c);
  }
  auto compiled = try_reproducer(scenario, verdict, diagnosis, runtime, Language::objective_c);
  if (compiled->trial == Reproducer::Trial::fails) {
    return compiled;
  }
  auto plain = try_reproducer(scenario, verdict, diagnosis, runtime, Language::c);
  const bool compiled_shows_as_much = compiled->trial == Reproducer::Trial::fails_otherwise &&
                                      plain->trial != Reproducer::Trial::fails;
  return compiled_shows_as_much ? compiled : plain;
}

} // namespace sendcheck::fuzz::evidence
