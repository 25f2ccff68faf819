#include "support/installation.h"

#include "support/errors.h"

namespace sendcheck::installation {
namespace fs = std::filesystem;
namespace {

// Every program that calls this lies one folder below the prefix.
fs::path in_prefix(const fs::path& relative) {
  fs::path file = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
  if (!fs::exists(file)) {
    throw EnvironmentError("the installation is incomplete: " + file.string() + " is missing");
  }
  return file;
}

} // namespace

fs::path tool() {
  return in_prefix("bin/sendcheck");
}

fs::path runtime_library() {
  return in_prefix("lib/libsendcheck-objc.so");
}

fs::path fuzz_target(std::string_view name) {
  return in_prefix("libexec/sendcheck/fuzz-" + std::string(name));
}

fs::path corpus(std::string_view part) {
  return in_prefix(fs::path("share/sendcheck/corpus") / part);
}

} // namespace sendcheck::installation
