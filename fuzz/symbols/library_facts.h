// What a shared library says of itself.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sendcheck::fuzz {

/// Each is empty if the file does not say, or cannot be read.
struct LibraryFacts {
  std::string soname;
  std::vector<std::string> needed;
  std::string build_id;      ///< In hexadecimal.
  std::string clang_version; ///< Such as "19", if clang built it.

  static LibraryFacts of(const std::filesystem::path& library);
};

} // namespace sendcheck::fuzz
