// Names the functions in which a runtime crashed.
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
};

/// Reads the libraries' symbol tables. Needs libelf, so it is not part of the engine.
std::unique_ptr<CodeMap> make_code_map();

} // namespace sendcheck::fuzz
