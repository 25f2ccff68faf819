#include "support/installation.h"

#include "support/errors.h"
#include "support/files.h"

#include <cstdlib>

namespace sendcheck::installation {
namespace fs = std::filesystem;
namespace {

// A program lies in libexec/sendcheck, or else one folder below the prefix.
fs::path in_prefix(const fs::path& relative) {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  const bool is_helper = folder.native().ends_with("/libexec/sendcheck");
  fs::path file = (is_helper ? folder.parent_path() : folder).parent_path() / relative;
  if (!fs::exists(file)) {
    throw EnvironmentError("the installation is incomplete: " + file.string() + " is missing");
  }
  return file;
}

} // namespace

std::string versioned_program(const std::string& name, const std::string& version) {
  const std::string versioned = name + '-' + version;
  const char* path = std::getenv("PATH");
  for (const fs::path folder : split(path == nullptr ? "" : path, ':')) {
    if (std::error_code unreadable; fs::exists(folder / versioned, unreadable)) {
      return versioned;
    }
  }
  return name;
}

fs::path tool() {
  return in_prefix("bin/sendcheck");
}

fs::path runtime_library() {
  return in_prefix("lib/libsendcheck-objc.so");
}

fs::path fuzz_target(std::string_view name) {
  return in_prefix("libexec/sendcheck/fuzz-" + std::string(name));
}

fs::path baseline_host() {
  return in_prefix("libexec/sendcheck/baseline-host");
}

fs::path coverage_writer() {
  return in_prefix("libexec/sendcheck/coverage-writer");
}

fs::path sanitizer_library(std::string_view kind) {
  return in_prefix("libexec/sendcheck/sanitizers/libclang_rt." + std::string(kind) + ".so");
}

fs::path corpus(std::string_view part) {
  return in_prefix(fs::path("share/sendcheck/corpus") / part);
}

} // namespace sendcheck::installation
