#pragma once

#include "fuzz/verdict.h"

namespace sendcheck::fuzz {

/// A name for the defect behind a minimal scenario, fit to be a folder's name.
std::string signature(const scenario::Scenario& minimal, const Verdict& verdict);

} // namespace sendcheck::fuzz
