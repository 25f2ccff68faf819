// Declares a command's flags to CLI11. Only main.cpp includes it, since CLI11 is slow to compile.
#pragma once

#include "cli/options.h"
#include "cli/reports/report_files.h"

#include <CLI/CLI.hpp>

namespace sendcheck::cli {

class Flags {
public:
  Flags(CLI::App& parent, const char* name, const char* purpose, const std::string& example)
      : command(*parent.add_subcommand(name, purpose)) {
    command.footer("Example: sendcheck " + example);
  }

  /// `value` is the word for it in the help. An argument without dashes is required.
  CLI::Option* add(const char* name, const char* value, auto& target, const char* help) {
    CLI::Option* added =
        command.add_option(name, target)->description(help)->required(name[0] != '-');
    return value == nullptr ? added : added->type_name(value);
  }
  template <class Number>
  void add_count(const char* name, const char* value, auto& target, Number most, const char* help) {
    add(name, value, target, help)->check(CLI::Range(Number{1}, most).description(""));
  }
  CLI::Option* add_runtime(
      std::string& runtime,
      const char* help =
          "builtin (default), builtin:PATH, gcc, libobjc2:PATH, objfw:PATH or plugin:PATH") {
    return add("--runtime", "KIND[:LIBRARY]", runtime, help);
  }
  void add_subject(SubjectOptions& subject) {
    add_runtime(subject.runtime);
    add("--baseline", "KIND:PATH", subject.baseline,
        "Another build of the runtime. A failure that it shares is old, and passes")
        ->check([](const std::string& value) { return value.empty() ? "it is empty" : ""; });
    add("--known", "PATH", subject.known, "Scenarios of known defects, which do not fail the run")
        ->allow_extra_args(false);
  }
  void add_toolchain(SubjectOptions& subject) {
    for (CLI::Option* option :
         {add("--include", "DIR", subject.includes, "A folder of the runtime's headers")
              ->allow_extra_args(false),
          add("--cflag", "FLAG", subject.compiler_flags, "Another flag for the compiler")
              ->allow_extra_args(false),
          add("--cc", "PROGRAM", subject.compiler,
              "The compiler (default: the usual one for the runtime)")
              ->take_last(),
          add("--runtime-version", "TEXT", subject.version, "For each finding's report.md")
              ->take_last()}) {
      option->group("Reproducers");
    }
  }
  void add_reports(ReportFiles& reports) {
    for (ReportFiles::File& report : reports.files) {
      add(report.flag, "FILE", report.path, report.help)->group("Reports");
    }
  }

  CLI::App& command;
};

} // namespace sendcheck::cli
