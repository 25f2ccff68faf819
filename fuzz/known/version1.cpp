#include "fuzz/known/version1.h"

#include "fuzz/findings/finding.h"
#include "scenario/printer.h"
#include "support/files.h"

#include <algorithm>
#include <sstream>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

using namespace scenario;

namespace {

bool is_in_finding(const fs::path& file) {
  return file.filename() == "minimal.scn";
}

// The line "got:" of a finding's summary, which `corpus keep` copied as a comment.
std::optional<std::string> what_it_got(const fs::path& file, std::string_view text) {
  const fs::path summary = file.parent_path() / "summary.txt";
  const bool has_summary = is_in_finding(file) && fs::is_regular_file(summary);
  const std::string label = has_summary ? "  got:      " : "# got:      ";
  for (const std::string& line : split(has_summary ? read_file(summary) : text, '\n')) {
    if (line.starts_with(label)) {
      return line.substr(label.size(), line.find_last_not_of(" \t\r") + 1 - label.size());
    }
  }
  return {};
}

// "wrong", "crash" or "hang", if the file or its folder is named by a signature.
std::optional<std::string> kind_in_name(const fs::path& file) {
  std::istringstream words(is_in_finding(file) ? fs::absolute(file).parent_path().filename()
                                               : file.stem());
  std::string kind, trait;
  std::getline(words, kind, '-');
  const bool is_signature = (kind == "wrong" || kind == "crash" || kind == "hang") &&
                            std::getline(words, trait, '-') &&
                            (trait == "send" || trait_named(trait));
  return is_signature ? std::optional(kind) : std::nullopt;
}

// A finding was minimized to end with its failing step, which has the only `=>`.
bool is_its_step(const Scenario& scenario, std::size_t step) {
  const auto later = std::span(scenario.steps).subspan(std::min(step + 1, scenario.steps.size()));
  const auto expects = [](const Step& any) { return any.expected.has_value(); };
  return later.empty() || (expects(scenario.steps[step]) && std::ranges::none_of(later, expects));
}

// The minimizer named receivers in a `=>` only if the failure was about one, or about a hook.
bool names_receivers(const Scenario& scenario, std::size_t step) {
  const auto is_named = [](const OutcomeItem& item) { return item.self != no_class; };
  return step < scenario.steps.size() && scenario.steps[step].expected &&
         std::ranges::any_of(*scenario.steps[step].expected, is_named);
}

} // namespace

std::optional<std::string> contradiction(const fs::path& file, std::string_view text,
                                         const Failure& failure) {
  const auto& [scenario, verdict, departure, is_after_excused] = failure;
  const bool is_fatal = verdict.is_fatal();
  const std::string now = describe_actual(scenario.names, verdict);
  if (const auto kind = kind_in_name(file); kind && (*kind != "wrong") != is_fatal) {
    return "it is named for another kind of failure, and now " + now;
  }
  if (departure.is_race()) {
    return {};
  }
  if (!is_its_step(scenario, verdict.step)) {
    return "it fails at line " + std::to_string(scenario.steps[verdict.step].position.line) +
           ", before the step that it is about";
  }
  if (const auto got = what_it_got(file, text)) {
    return *got == now ? std::nullopt : std::optional("it was kept for: " + *got + "; now " + now);
  }
  if (names_receivers(scenario, verdict.step) &&
      (is_fatal || verdict.symptom == Symptom::no_call)) {
    return "its `=>` is about a receiver, and now " + now;
  }
  return {};
}

Form infer_form(Bench& bench, const Failure& failure) {
  // Only what the failing step has nothing to do with may go, or a worse library would widen it.
  const Wanted is_the_same = [&](const Departure& other) { return other == failure.departure; };
  Form form = failure.departure.is_race() ? Form::of(failure, bench.profile())
                                          : form_of(bench, bench.shrink(failure, {is_the_same}));
  if (failure.departure.is_race()) {
    form.departure.place.clear(); // It depends on the stop.
  }
  form.is_inferred = true;
  return form;
}

} // namespace sendcheck::fuzz
