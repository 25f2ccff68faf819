// What a maintainer is handed for one failure. docs/evidence.md describes each piece.
#pragma once

#include "fuzz/program/reproducer.h"
#include "reference/threads/history.h"

namespace sendcheck::fuzz::evidence {

struct Failure {
  std::string title;
  const scenario::Scenario& scenario;
  const Verdict& verdict;
  bool flaky = false;
  std::string output = {}; ///< What the runtime or a sanitizer printed.
};

struct Evidence {
  std::string headline; ///< The failure, on one line.
  std::string summary;
  std::string tracker_report;
  std::vector<reference::Moment> timeline; ///< Empty without threads.
  std::string rule; ///< The one that is broken, with its wording; empty if none is.
  std::optional<Reproducer> reproducer; ///< Nothing for a plugin, or for most races.
  std::string dot;                      ///< Empty with threads.
  std::optional<std::string> svg;       ///< Nothing without Graphviz.
};

/// Runs a compiler, the reproducer and Graphviz, each with a time limit. None has to be installed.
Evidence gather(const Failure& failure, const RuntimeChoice& runtime,
                const reference::Profile& profile);

/// Writes minimal.scn, then the evidence, in place of any that the folder held.
Evidence write_folder(const std::filesystem::path& folder, const Failure& failure,
                      const RuntimeChoice& runtime, const reference::Profile& profile);

/// Removes the evidence, and leaves the scenario and any file of the user's.
void clear_folder(const std::filesystem::path& folder);

/// For a shell: opens the scenario in gdb. Empty if a debugger cannot follow it.
std::string debugger_command(const scenario::Scenario& scenario, const std::filesystem::path& file,
                             const RuntimeChoice& runtime);

/// What became of a reproducer, as a sentence that leads up to its output.
std::string_view describe(Reproducer::Trial trial);

} // namespace sendcheck::fuzz::evidence
