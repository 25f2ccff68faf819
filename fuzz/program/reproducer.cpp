#include "fuzz/program/reproducer.h"

#include "support/escaping.h"
#include "fuzz/program/step_queries.h"
#include "scenario/printer.h"
#include "support/child.h"
#include "support/files.h"
#include "support/installation.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace sendcheck::fuzz::evidence {

namespace fs = std::filesystem;
using namespace scenario;

namespace {

/// Lines of a C comment.
std::string commented(std::string_view text, std::string_view margin) {
  std::string lines;
  char last = '\n';
  for (const char c : legible(text)) {
    lines += last == '\n' ? margin : "";
    const bool is_token =
        (last == '*' && c == '/') || (last == '/' && c == '*') || (last == '?' && c == '?');
    lines += is_token ? " " : "";
    lines += last = c;
  }
  return lines;
}

// Where an installed prefix, a multiarch one, GCC and a source tree with a build folder keep them.
fs::path header_folder(const Dialect& dialect, const fs::path& library) {
  const fs::path folder = library.parent_path();
  const fs::path prefix = folder.parent_path();
  if (dialect.kind == "builtin") {
    const fs::path own = prefix / "include/sendcheck";
    return fs::exists(own)
               ? own
               : installation::runtime_library().parent_path().parent_path() / "include/sendcheck";
  }
  for (const fs::path& candidate :
       {prefix / "include", folder / "include", prefix.parent_path() / "include", prefix}) {
    std::error_code unreadable;
    if (fs::exists(candidate / dialect.headers[0], unreadable)) {
      return candidate;
    }
  }
  return prefix / "include";
}

std::vector<std::string> compile_command(const Dialect& dialect, const RuntimeChoice& runtime,
                                         Language language, const fs::path& source,
                                         const fs::path& program) {
  std::vector<std::string> words{std::string(dialect.c_compiler)};
  if (language == Language::objective_c) {
    words = {std::string(dialect.objc_compiler), std::string(dialect.objc_flag)};
  }
  words.insert(words.end(), {source, "-o", program});
  if (runtime.library.empty() && !dialect.system_library.empty()) {
    words.emplace_back(dialect.system_library);
    return words;
  }
  const fs::path library =
      runtime.library.empty() ? runtime.builtin_library() : fs::absolute(runtime.library);
  const std::string folder = library.parent_path();
  words.insert(words.end(), {"-I" + header_folder(dialect, library).string(), library});
  if (folder.find(',') == std::string::npos) {
    words.push_back("-Wl,-rpath," + folder);
  } else {
    words.insert(words.end(), {"-Xlinker", "-rpath", "-Xlinker", folder});
  }
  return words;
}

std::string heading(const Scenario& scenario, const Diagnosis& diagnosis,
                    const RuntimeChoice& runtime, const std::string& command) {
  std::string facts =
      fmt::format("Expected: {}\nGot:      {}\n", diagnosis.expected_text, diagnosis.actual_text);
  return fmt::format("{} in runtime {}. Exits non-zero while the defect exists.\n *\n"
                     " *   {}\n *\n{} *\n{} */\n",
                     reproducer_mark, runtime.kind, command, commented(print(scenario), " *   "),
                     commented(facts, " * "));
}

} // namespace

bool can_be_compiled(const Scenario& scenario, const Verdict& verdict) {
  const objc::Spelling spelling(scenario);
  std::set<ClassId> compiled;
  std::set<std::tuple<ClassId, Side, SelectorId, bool>> methods;
  bool is_opening = true;
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    const Action& action = scenario.steps[index].action;
    const bool is_category = is<LoadCategory>(action);
    is_opening = is_opening && is<LoadClass, LoadCategory>(action);
    if (!is<LoadClass, LoadCategory>(action)) {
      continue;
    }
    const ClassId base = is_category ? target_of(action) : *superclass_of(action);
    if (index >= verdict.step || (is_category && !is_opening) ||
        (base != no_class && !compiled.contains(base))) {
      return false;
    }
    compiled.insert(target_of(action));
    for (const auto& [method, imp] : entries_of(action)) {
      const SelectorId id = method.selector;
      // The language does not say which of two categories wins.
      if (!methods.emplace(target_of(action), method.side, id, is_category).second ||
          !spelling.is_plain(id) || id == load_selector ||
          (scenario.names[id].ends_with(':') && !is_resolver(id))) {
        return false;
      }
    }
  }
  const auto is_beyond_the_language = [&](const Action& action) {
    // An exchange could make a resolver of a method that takes no argument.
    return (is<Allocate>(action) && compiled.contains(target_of(action))) ||
           (is<Exchange>(action) && any_step(scenario, names_resolver));
  };
  const auto loads = [](const Body& body) {
    return std::ranges::any_of(body.steps, is<LoadClass, LoadCategory>, &Step::action);
  };
  return !compiled.empty() && !any_step(scenario, is_beyond_the_language) &&
         std::ranges::none_of(scenario.bodies, loads);
}

std::optional<Reproducer> try_reproducer(const Scenario& scenario, const Verdict& verdict,
                                         const Diagnosis& diagnosis, const RuntimeChoice& runtime,
                                         Language language) {
  const Dialect* dialect = dialect_of(runtime.kind);
  if (dialect == nullptr) {
    return {};
  }
  Reproducer result{language == Language::c ? "repro.c" : "repro.m", {}, {}};
  for (const std::string& word :
       compile_command(*dialect, runtime, language, result.file_name, "repro")) {
    result.command += shell_word(word) + ' ';
  }
  result.command += "&& ./repro";
  const Program program = write_program(scenario, verdict, diagnosis, *dialect, language);
  result.source = heading(scenario, diagnosis, runtime, result.command) + program.source;

  const TemporaryFolder folder;
  const fs::path source = folder.path() / result.file_name;
  const fs::path executable = folder.path() / "repro";
  const fs::path log = folder.path() / "log";
  const auto run = [&](std::vector<std::string> words, std::chrono::seconds limit) {
    write_file(log, "");
    const auto ending = Child(Command{std::move(words), {"LC_ALL=C"}, log}).wait_for(limit);
    result.output = read_file(log);
    return ending;
  };
  write_file(source, result.source);
  const auto built = run(compile_command(*dialect, runtime, language, source, executable),
                         std::chrono::seconds(60));
  if (!built || !built->succeeded()) {
    return result;
  }
  const auto ending = run({executable}, std::chrono::seconds(10));
  if (ending && ending->exit_code == Child::cannot_start) {
    return result;
  }
  const bool is_same = result.output.find("got:      " + program.got) != std::string::npos;
  result.trial = ending && ending->succeeded() ? Reproducer::Trial::passes
                 : is_same                     ? Reproducer::Trial::fails
                                               : Reproducer::Trial::fails_otherwise;
  return result;
}

std::optional<Reproducer> best_reproducer(const Scenario& scenario, const Verdict& verdict,
                                          const Diagnosis& diagnosis,
                                          const RuntimeChoice& runtime) {
  const Dialect* dialect = dialect_of(runtime.kind);
  if (dialect == nullptr || dialect->objc_compiler.empty() || !can_be_compiled(scenario, verdict)) {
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
