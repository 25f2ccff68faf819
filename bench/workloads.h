#pragma once

#include "bench/program.h"
#include "bench/table.h"

namespace sendcheck::bench {

/// `ours` against each of `peers`.
Rows dispatch_rows(const fuzz::RuntimeChoice& ours, const std::vector<fuzz::RuntimeChoice>& peers);

/// A class with a constant cache against the same class without.
Rows constant_cache_rows(const fuzz::RuntimeChoice& ours);

/// The shipped method search against other ways to write it.
Rows search_rows(const fuzz::RuntimeChoice& ours);

/// The time per item at one size against that at a tenth of it, and memory under repeated change.
Rows scaling_rows(const fuzz::RuntimeChoice& ours);

/// What isolation and jobs cost the fuzzer.
Rows checker_rows();

/// The tool's commands, against those of `other_tool` unless that is empty.
Rows command_rows(const std::vector<fuzz::RuntimeChoice>& runtimes,
                  const std::filesystem::path& other_tool);

} // namespace sendcheck::bench
