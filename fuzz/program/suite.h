// A conformance suite: scenarios as portable programs, in a CMake project that needs no sendcheck.
#pragma once

#include "fuzz/program/dialect.h"
#include "reference/model/profile.h"
#include "scenario/scenario.h"

#include <filesystem>

namespace sendcheck::fuzz {

struct SuiteCase {
  std::string name; ///< Any text. It is made fit for a file and for CTest.
  scenario::Scenario scenario;
  bool is_expected_to_fail = false;
};

/// The part of the scenario that a program in this dialect can check alone: it ends before the
/// first block of threads, and before the first step whose outcome the rules leave open.
scenario::Scenario fit_for_suite(scenario::Scenario scenario, const program::Dialect& dialect,
                                 const reference::Profile& profile);

/// The cases must have been fitted. Throws InputError if `folder` holds something else.
void write_suite(const std::filesystem::path& folder, const std::vector<SuiteCase>& cases,
                 const program::Dialect& dialect, const reference::Profile& profile);

} // namespace sendcheck::fuzz
