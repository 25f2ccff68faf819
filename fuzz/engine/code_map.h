// Names the functions and lines in which a runtime crashed.
#pragma once

#include "fuzz/engine/verdict.h"

#include <memory>

namespace sendcheck::fuzz {

class CodeMap {
public:
  virtual ~CodeMap() = default;

  /// `frames` are code addresses in this process or a fork of it, innermost first. Those of
  /// sendcheck itself and of the C and C++ libraries are left out.
  virtual Place place_of(std::span<const std::uintptr_t> frames) = 0;
  /// Whether a library in which a crash has been placed names this function.
  [[nodiscard]] virtual bool has_function(const std::string& name) const = 0;
  /// An indented line for each call, or only for those from the runtime's innermost on.
  virtual std::string backtrace(std::span<const std::uintptr_t> frames, bool from_runtime) = 0;
  /// What a fork printed, with the calls for each address in a sanitizer's report.
  virtual std::string annotate(std::string_view output) = 0;
};

/// Reads the libraries' symbol tables. Needs libelf and libdw, so it is not part of the engine.
std::unique_ptr<CodeMap> make_code_map();

} // namespace sendcheck::fuzz
