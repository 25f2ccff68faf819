#pragma once

#include "cli/results/results.h"
#include "fuzz/store/evidence.h"

namespace sendcheck::cli {

/// A failure in `file` on `runtime`, as reports show it. `evidence` may be empty.
Exhibit exhibit(const std::filesystem::path& file, const fuzz::RuntimeChoice& runtime,
                const fuzz::evidence::Failure& failure, const fuzz::evidence::Evidence& evidence);

} // namespace sendcheck::cli
