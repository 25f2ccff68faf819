// One defect shows in several ways, and a run steers away from it once it has seen the first. So
// the scenarios near a finding are tried at once, on the library that has the defect.
#pragma once

#include "fuzz/findings/finding.h"

namespace sendcheck::fuzz {

/// Adds to the finding each further way of failing that needs all that its first one needs.
void add_neighbouring_forms(Bench& bench, Recognizer& recognizer, Finding& finding);

} // namespace sendcheck::fuzz
