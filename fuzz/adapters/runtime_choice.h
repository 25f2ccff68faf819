#pragma once

#include "fuzz/adapters/adapter.h"
#include "support/library.h"

#include <filesystem>

namespace sendcheck::fuzz {

/// What programs and reports need to know of a build, and cannot read from its library.
struct Toolchain {
  std::vector<std::filesystem::path> includes = {};
  std::vector<std::string> flags = {};
  std::string compiler = {}, version = {};
};

/// The value of `--runtime KIND[:LIBRARY]`.
struct RuntimeChoice {
  std::string kind = "builtin";
  std::filesystem::path library = {};
  Toolchain toolchain = {};

  /// Throws InputError.
  static RuntimeChoice parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  /// The runtime that was built with this tool, of which there is also a sanitized copy.
  [[nodiscard]] bool is_shipped() const { return kind == "builtin" && library.empty(); }
  /// The file of a builtin runtime. Throws InputError for any other.
  [[nodiscard]] std::filesystem::path builtin_library() const;

  /// Throws InputError if the library cannot be loaded, crashes in loading or lacks a symbol.
  [[nodiscard]] std::unique_ptr<Adapter> open() const;
  /// The library itself, once open() has accepted it.
  [[nodiscard]] Library open_library() const;
};

} // namespace sendcheck::fuzz
