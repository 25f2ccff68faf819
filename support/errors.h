// The two ways in which work can stop without a verdict. Each has its own exit code.
#pragma once

#include <stdexcept>

namespace sendcheck {

/// Something that the user gave is wrong: exit code 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The machine or the installation is in the way: exit code 3.
struct EnvironmentError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace sendcheck
