#pragma once

#include "cli/results/results.h"
#include "support/files.h"

#include <string_view>

namespace sendcheck::cli {

/// Shows what is going on, on one line that the next replaces. Silent without a terminal.
void show_progress(std::string_view text);
void clear_progress();

/// Prints to standard output, or standard error, above the progress line.
void say(std::string_view text);
void complain(std::string_view text);

/// Why a write to either has failed, if one has.
std::optional<std::string> lost_output();
/// Makes writes to a closed stream fail, where they would go to the next file that is opened.
void occupy_closed_streams();

/// "ok", "FAILED", "UNDECIDED" or "REFUSED", padded, and in colour on a terminal.
std::string label(Status status);

inline void say_or_write(const std::filesystem::path& file, std::string_view text) {
  file.empty() ? say(text) : write_file(file, text);
}

} // namespace sendcheck::cli
