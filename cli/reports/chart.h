#pragma once

#include "cli/reports/page.h"
#include "fuzz/campaign/coverage.h"

namespace sendcheck::cli {

/// A figure of one count against time, as inline SVG. Nothing if the count stayed at zero.
void add_chart(Page& page, std::string_view caption,
               const std::vector<fuzz::CoverageSample>& samples,
               std::uint64_t fuzz::CoverageSample::* count);

} // namespace sendcheck::cli
