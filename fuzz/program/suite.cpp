#include "fuzz/program/suite.h"

#include "fuzz/program/export.h"
#include "fuzz/program/public_steps.h"
#include "fuzz/program/snippets.h"
#include "reference/model/predict.h"
#include "scenario/parser.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "scenario/threads.h"
#include "support/errors.h"
#include "support/files.h"

#include <fmt/format.h>

namespace sendcheck::fuzz {

namespace fs = std::filesystem;
using namespace scenario;

namespace {

constexpr std::string_view project_mark = "# Written by `sendcheck export --suite`.";

std::string unique_name(std::string_view wanted, std::set<std::string>& taken) {
  std::string plain(wanted.substr(0, 48));
  // In lower case, since some file systems do not tell the cases apart.
  std::ranges::transform(plain, plain.begin(), [](unsigned char c) {
    return c < 0x80 && std::isalnum(c) != 0 ? static_cast<char>(std::tolower(c)) : '-';
  });
  plain.erase(0, plain.find_first_not_of('-'));
  plain = plain.empty() ? "case" : plain;
  std::string name = plain;
  for (int number = 2; !taken.insert(name).second; ++number) {
    name = fmt::format("{}-{}", plain, number);
  }
  return name;
}

void clear_earlier_suite(const fs::path& folder) {
  if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) {
    return;
  }
  const fs::path project = folder / "CMakeLists.txt";
  if (!fs::is_regular_file(project) || !read_file(project).starts_with(project_mark)) {
    throw InputError(folder.string() + " is neither empty nor a suite that sendcheck wrote");
  }
  if (fs::is_directory(folder / "cases")) {
    for (const fs::path& file : files_in(folder / "cases")) {
      if (read_file(file).starts_with(suite_program_mark)) {
        fs::remove(file);
      }
    }
  }
}

} // namespace

Scenario fit_for_suite(Scenario scenario, const program::Dialect& dialect,
                       const reference::Profile& profile) {
  scenario = first_steps(scenario, first_block(scenario));
  if (dialect.has_only_public_calls) {
    keep_to_public_calls(scenario);
  }
  // A body that never runs is compiled all the same.
  for (Body& body : scenario.bodies) {
    std::erase_if(body.steps,
                  [&](const Step& step) { return profile.lacks(facts_of(step.action)); });
  }
  reference::drop_undefined_steps(scenario, profile);
  const reference::Prediction prediction = reference::predict(scenario, profile);
  const Events certain = Events(prediction.trace).first(prediction.certain);
  scenario = first_steps(scenario, static_cast<std::size_t>(std::ranges::count(
                                       certain, Event::Kind::end_of_step, &Event::kind)));
  reference::drop_undefined_steps(scenario, profile);
  for (Step& step : scenario.steps) {
    step.expected.reset(); // It is written for the rules, from which a profile may differ.
  }
  return parse_or_empty(print(scenario));
}

void write_suite(const fs::path& folder, const std::vector<SuiteCase>& cases,
                 const program::Dialect& dialect, const reference::Profile& profile) {
  clear_earlier_suite(folder);
  std::set<std::string> taken;
  std::string files, failures;
  for (const SuiteCase& each : cases) {
    const std::string name = unique_name(each.name, taken);
    const std::string file = name + (any_step(each.scenario, is<Throw>) ? ".m" : ".c");
    files += "\n  " + file;
    failures += each.is_expected_to_fail ? name + '\n' : "";
    write_file(folder / "cases" / file, suite_program(each.scenario, dialect, profile));
  }
  write_file(folder / "CMakeLists.txt",
             fmt::format("{} It checks the dispatch of runtime {}.\n"
                         "cmake_minimum_required(VERSION 3.16)\nproject(sendcheck-suite C)\n\n"
                         "set(default_library {})\nset(objective_c_flags {})\nset(cases{})\n\n{}",
                         project_mark, dialect.kind, dialect.link_flag.substr(2), dialect.objc_flag,
                         files, program::snippet_file("suite_project")));
  write_file(folder / "run-case.cmake", program::snippet_file("suite_runner"));
  // It is the user's to edit.
  if (const fs::path list = folder / "expected-failures.txt"; !fs::exists(list)) {
    write_file(list,
               "# One case on each line. It must fail, and then counts as passed.\n" + failures);
  }
}

} // namespace sendcheck::fuzz
