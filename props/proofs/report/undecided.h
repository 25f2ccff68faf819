#pragma once

#include <stdexcept>

namespace sendcheck::proofs {

/// Something stands in the way of a proof without showing the code to be wrong.
struct Undecided : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace sendcheck::proofs
