// A sanitizer's library has to be in a process from its start, so a program that is to load a
// sanitized runtime starts itself again with it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sendcheck::fuzz {

struct Sanitizers {
  bool address = false, thread = false, undefined = false;
  bool guides_fuzzer = false;              ///< It has the callbacks of -fsanitize=fuzzer-no-link.
  std::vector<std::string> libraries = {}; ///< Those of their own that the runtime links.

  /// What `library`, and each that it links, was built with. An empty path has none.
  /// Throws InputError, with the flags to use, for a build that cannot be hosted.
  static Sanitizers of(const std::filesystem::path& library);

  /// The value for -fsanitize=. Empty if there is none.
  [[nodiscard]] std::string names() const;
  [[nodiscard]] bool links_those_of_gcc() const;
};

/// Returns once this process has the sanitizers that `library` needs. That may take a new start,
/// with the same arguments, so call it before any other work.
void host_sanitizers_of(const std::filesystem::path& library);

} // namespace sendcheck::fuzz
