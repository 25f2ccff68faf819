// Where sendcheck's own files are. They are found from the running program, so a prefix can move.
#pragma once

#include <filesystem>
#include <string_view>

namespace sendcheck::installation {

/// NAME-VERSION if that program is on the PATH, as Debian has it, and else NAME.
std::string versioned_program(const std::string& name, const std::string& version);

/// Each throws EnvironmentError if the file is missing.
std::filesystem::path tool();
std::filesystem::path runtime_library();
std::filesystem::path fuzz_target(std::string_view name);
std::filesystem::path baseline_host();
std::filesystem::path coverage_writer();
/// Clang's shared library for "asan", "tsan" or "ubsan".
std::filesystem::path sanitizer_library(std::string_view kind);
std::filesystem::path corpus(std::string_view part);

} // namespace sendcheck::installation
