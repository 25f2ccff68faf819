#include "fuzz/calls/typed_call.h"

#include <bit>
#include <cstring>
#include <utility>

namespace sendcheck::fuzz {

using scenario::Area;

namespace {

// No byte is zero, so clearing any part of a value shows.
void fill(void* start, std::size_t bytes, std::uint64_t& state) {
  for (std::byte& byte : std::span(static_cast<std::byte*>(start), bytes)) {
    state = state * 6364136223846793005 + 1442695040888963407;
    byte = static_cast<std::byte>((state >> 40) % 255 + 1);
  }
}

void fill(Registers& registers, std::uint64_t& state) {
  fill(&registers, REGISTERS_X87_COUNT, state);
  for (auto& number : registers.x87) {
    number[7] |= std::byte{0x80}; // A normal number, which an emulator too leaves as it is.
    number[9] = std::byte{0x40};
  }
}

const std::byte* bytes_of(const Slot& slot, const Registers& registers, const std::byte* memory) {
  const void* area = slot.area == Area::vector || slot.area == Area::wide_vector
                         ? static_cast<const void*>(&registers.vectors)
                     : slot.area == Area::stack  ? registers.stack
                     : slot.area == Area::memory ? memory
                     : slot.area == Area::x87    ? static_cast<const void*>(&registers.x87)
                                                 : &registers.integers;
  return static_cast<const std::byte*>(area) + slot.offset;
}

template <class IsIntact>
TypedCall::Damage first_damage(std::span<const Slot> slots, IsIntact is_intact) {
  TypedCall::Damage first;
  for (const Slot& slot : slots) {
    if (!is_intact(slot) && (!first || slot.area < first->area)) {
      first = {slot.area, slot.argument};
    }
  }
  return first;
}

std::uint64_t x87_count(Returns returns) {
  return returns == Returns::on_x87 ? 1 : returns == Returns::two_on_x87 ? 2 : 0;
}

} // namespace

TypedCall::TypedCall(const Placement& placement, std::uint64_t seed)
    : placement_(placement),
      outer_vector_bytes_(std::exchange(sendcheck_vector_bytes, placement.vector_bytes)) {
  const bool has_upper_parts = seed % 4 != 0;
  fill(sent_, seed);
  // Compiled code leaves the upper parts zero where they hold nothing, and a runtime may look.
  const Registers full = sent_;
  for (auto& vector : sent_.vectors) {
    std::ranges::fill(std::span(vector).subspan(16), std::byte{0});
  }
  for (const Slot& slot : placement.arguments) {
    if (slot.area == Area::wide_vector && has_upper_parts) {
      std::memcpy(&sent_.vectors.at(slot.offset / VECTOR_STRIDE)[16], bytes_of(slot, full, nullptr),
                  slot.bytes);
    }
  }
  fill(given_, seed);
  fill(stack_.data(), placement.stack_bytes, seed);
  fill(given_buffer_.data(), given_buffer_.size(), seed);
  sent_.stack = stack_.data();
  sent_.stack_bytes = placement.stack_bytes;
  sent_.x87_count = given_.x87_count = x87_count(placement.returns);
  if (!placement.arguments.empty() && placement.arguments.back().area == Area::vector_count) {
    sent_.integers.back() = placement.vectors_used;
  }
  if (placement.buffer_register) {
    given_.integers[0] = sent_.integers.at(*placement.buffer_register) =
        std::bit_cast<std::uintptr_t>(buffer_.data());
  }
}

void TypedCall::make(const void* function, const void* first, const void* second) {
  sent_.integers.at(placement_.receiver_register()) = std::bit_cast<std::uintptr_t>(first);
  sent_.integers.at(placement_.receiver_register() + 1) = std::bit_cast<std::uintptr_t>(second);
  returned_ = sent_;
  sendcheck_call_with(function, &returned_);
}

TypedCall::Damage TypedCall::damage_to_result() const {
  if (returned_.changed != 0) {
    return {{Area::preserved}};
  }
  // The callee hands the buffer's address back, and the caller may use that.
  if (placement_.returns == Returns::through_first_argument &&
      returned_.integers[0] != given_.integers[0]) {
    return {{Area::integer}};
  }
  return first_damage(placement_.results, [&](const Slot& slot) {
    return std::memcmp(bytes_of(slot, returned_, buffer_.data()),
                       bytes_of(slot, given_, given_buffer_.data()), slot.bytes) == 0;
  });
}

TypedCall::Damage TypedCall::damage_to_nil_result() const {
  if (returned_.changed != 0) {
    return {{Area::preserved}};
  }
  constexpr Buffer zeros{};
  return first_damage(placement_.results, [&](const Slot& slot) {
    return std::memcmp(bytes_of(slot, returned_, zeros.data()), zeros.data(), slot.bytes) == 0;
  });
}

TypedCall::Damage TypedCall::damage_to_arguments(const Registers& received) const {
  if (const auto buffer = placement_.buffer_register;
      buffer && received.integers.at(*buffer) != sent_.integers.at(*buffer)) {
    return {{Area::integer}};
  }
  return first_damage(placement_.arguments, [&](const Slot& slot) {
    const std::byte* got = bytes_of(slot, received, nullptr);
    // It need only be an upper bound, and no more than there are registers.
    return slot.area == Area::vector_count
               ? std::to_integer<std::size_t>(*got) >= placement_.vectors_used &&
                     std::to_integer<std::size_t>(*got) <= received.vectors.size()
               : std::memcmp(got, bytes_of(slot, sent_, nullptr), slot.bytes) == 0;
  });
}

void TypedCall::pass_on(const void* function, Registers& received) const {
  received.stack_bytes = sent_.stack_bytes;
  received.x87_count = sent_.x87_count;
  sendcheck_call_with(function, &received);
}

void TypedCall::give_result(Registers& received) {
  received = given_;
  buffer_ = given_buffer_;
}

void return_word(Registers& registers, std::uintptr_t result) {
  std::memset(&registers, 0xa5, REGISTERS_X87_COUNT);
  registers.x87_count = 0;
  registers.integers[0] = result;
}

} // namespace sendcheck::fuzz
