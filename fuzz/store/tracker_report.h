// report.md, which goes into a runtime's own tracker as it is. So it has no local path, and needs
// no knowledge of sendcheck.
#pragma once

#include "fuzz/store/evidence.h"

namespace sendcheck::fuzz::evidence {

/// Its first words.
constexpr std::string_view tracker_report_mark = "<!-- Found by sendcheck -->";

/// A failure in words.
struct Telling {
  std::string step, expected, got;
  std::string behaviour; ///< What a runtime must do here. Empty if no one rule says.
};

std::string tracker_report(const Failure& failure, const Telling& telling, const Evidence& evidence,
                           const RuntimeChoice& runtime);

} // namespace sendcheck::fuzz::evidence
