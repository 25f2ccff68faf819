// One message with a signature, from both ends: what is sent and returned, and what became of it.
#pragma once

#include "fuzz/calls/placement.h"
#include "fuzz/calls/registers.h"

namespace sendcheck::fuzz {

class TypedCall {
public:
  using Damage = std::optional<scenario::Damage>;

  /// The values follow from the seed.
  TypedCall(const Placement& placement, std::uint64_t seed);
  TypedCall(const TypedCall&) = delete;
  TypedCall& operator=(const TypedCall&) = delete;
  ~TypedCall() { sendcheck_vector_bytes = outer_vector_bytes_; }

  [[nodiscard]] const Placement& placement() const { return placement_; }

  // The sender's end.
  void make(const void* function, const void* first, const void* second);
  [[nodiscard]] Damage damage_to_result() const;
  /// A message to nil gives zero in every register of the result (rule 6).
  [[nodiscard]] Damage damage_to_nil_result() const;

  // The IMP's end.
  [[nodiscard]] Damage damage_to_arguments(const Registers& received) const;
  /// Calls another function with what was received, and leaves its results there.
  void pass_on(const void* function, Registers& received) const;
  void give_result(Registers& received);

private:
  using Buffer = std::array<std::byte, 64>;

  const Placement& placement_;
  std::uint64_t outer_vector_bytes_;
  Buffer buffer_{}, given_buffer_{};
  std::array<std::byte, MOST_STACK_BYTES> stack_{};
  Registers sent_{}, given_{}, returned_{};
};

/// Fills every register that a function may change, but for a result of one word.
void return_word(Registers& registers, std::uintptr_t result);

} // namespace sendcheck::fuzz
