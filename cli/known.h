#pragma once

#include "cli/results.h"
#include "fuzz/findings/known.h"

namespace sendcheck::cli {

/// Says of each known finding whether it still fails, and adds it to `suite` as a passed case.
void report_known(const fuzz::KnownFindings& known, Suite& suite);

/// "FILE no longer fails ...", for each known finding of which that is true.
std::string stale_notices(const fuzz::KnownFindings& known);

} // namespace sendcheck::cli
