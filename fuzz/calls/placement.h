// Where this machine's calling convention puts the parts of a message.
#pragma once

#include "scenario/trace.h"

namespace sendcheck::fuzz {

/// What decides the entry point of a send.
enum class Returns : std::uint8_t { plainly, on_x87, two_on_x87, through_first_argument };

/// Bytes that carry a value. `offset` counts from the start of their area.
struct Slot {
  scenario::Area area;
  std::size_t offset;
  std::size_t bytes;
  std::uint32_t argument = 0;
};

struct Placement {
  explicit Placement(const scenario::CallShape& shape);

  std::vector<Slot> arguments, results;
  Returns returns = Returns::plainly;
  std::size_t stack_bytes = 0;
  std::size_t vector_bytes = 16;
  std::size_t vectors_used = 0;
  std::optional<std::size_t> buffer_register; ///< It points to where a large result goes.

  /// The integer register of the receiver. The selector's is the next.
  [[nodiscard]] std::size_t receiver_register() const {
    return returns == Returns::through_first_argument ? 1 : 0;
  }
};

} // namespace sendcheck::fuzz
