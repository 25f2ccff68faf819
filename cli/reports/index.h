// The list of findings with which the HTML report starts.
#pragma once

#include "cli/reports/page.h"
#include "cli/results/results.h"

namespace sendcheck::cli {

inline std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find('\n'));
}

/// The id of the case's section. It holds none of the user's text.
std::string anchor_of(const std::vector<Suite>& suites, const Case& one);

/// A line and a link for each of `problems`, then for what is old, and then for what is fixed.
void add_index(Page& page, const std::vector<Suite>& suites,
               const std::vector<const Case*>& problems);

} // namespace sendcheck::cli
