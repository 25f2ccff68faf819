// A program that shows a failure without sendcheck, and the command that builds it.
#pragma once

#include "fuzz/adapters/runtime_choice.h"
#include "fuzz/diagnosis/diagnosis.h"
#include "fuzz/program/spelling.h"

namespace sendcheck::fuzz::evidence {

using program::Language;

struct Reproducer {
  std::string file_name; ///< repro.c or repro.m.
  std::string source;
  std::string command; ///< For a shell, in the file's folder. It builds the program and runs it.
  std::string portable_command = {}; ///< The same with no path, for a runtime that is installed.
  std::string code = {};             ///< The source without its first comment, which has `command`.

  /// Each shows more than the one before.
  enum class Trial : std::uint8_t { not_built, passes, fails_otherwise, fails };
  Trial trial = Trial::not_built; ///< What became of that command on this machine.
  std::string output = {};        ///< What the program printed, or else the compiler.
};

/// The first words of every reproducer.
constexpr std::string_view reproducer_mark = "/* Found by sendcheck";

/// Whether every class and category can be an @implementation that is loaded at start-up.
bool can_be_compiled(const scenario::Scenario& scenario, const Verdict& verdict);

/// Writes the program, then builds and runs it. Nothing if the runtime has no dialect.
std::optional<Reproducer> try_reproducer(const scenario::Scenario& scenario, const Verdict& verdict,
                                         const Diagnosis& diagnosis, const RuntimeChoice& runtime,
                                         Language language);

/// Objective-C if that fails just as the scenario does; else C, which loads as the adapter does.
std::optional<Reproducer> best_reproducer(const scenario::Scenario& scenario,
                                          const Verdict& verdict, const Diagnosis& diagnosis,
                                          const RuntimeChoice& runtime);

} // namespace sendcheck::fuzz::evidence
