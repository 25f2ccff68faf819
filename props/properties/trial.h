// Runs a property so that nothing the runtime does can lose the counterexample.
//
// A first fork runs the cases until one fails, crashes or hangs. A second generates the same
// cases, skips to that one, and lets RapidCheck shrink it with each candidate in a fork of its own.
#pragma once

#include "props/properties/properties.h"

#include <optional>

namespace sendcheck::props {

struct Violation {
  std::string claim; ///< What is wrong, in words that stay the same while the input shrinks.
  std::string detail = {};
};
using Judgement = std::optional<Violation>;

class Trial {
public:
  using Check = std::function<Judgement()>;

  virtual ~Trial() = default;

  /// Whether the case holds. `input` is the case as it is shown if it does not.
  virtual bool holds(const std::string& input, const Check& check) = 0;

  /// Fails the property for a reason that no one case shows.
  virtual void require(bool condition, const std::string& otherwise) = 0;
};

/// Must generate the same cases whenever it gets the same seed.
using Property = std::function<void(Trial&, std::uint64_t seed)>;

PropertyResult run_property(std::string name, const Property& property, std::uint64_t seed);

} // namespace sendcheck::props
