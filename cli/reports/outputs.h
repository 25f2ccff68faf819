// The files that a command is told to write, and what they must never be.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace sendcheck::cli {

/// Throws InputError if writing `output` would destroy a library or a program.
void refuse_binary(std::string_view flag, const std::filesystem::path& output);

/// Likewise, and also if it would destroy or pose as a scenario, or is one of `inputs`.
void refuse_overwriting(std::string_view flag, const std::filesystem::path& output,
                        const std::vector<std::filesystem::path>& inputs);

/// Whether what is written to `file` cannot be taken back, as with a pipe or /dev/stdout.
bool is_stream(const std::filesystem::path& file);

} // namespace sendcheck::cli
