#include "fuzz/calls/placement.h"

#include "fuzz/calls/registers.h"
#include "scenario/limits.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

#if defined(__x86_64__)
constexpr bool is_x86 = true;
#else
constexpr bool is_x86 = false;
#endif
constexpr std::size_t integer_registers = is_x86 ? 6 : 8;
constexpr std::size_t vector_registers = 8;
constexpr std::size_t last_register = 8; // rax or x8
constexpr std::size_t x87_bytes = 10;
static_assert(limits::arguments * VECTOR_STRIDE <= MOST_STACK_BYTES);

/// The bytes of a value that go in each register. None, if it never goes in these.
struct Parts {
  std::vector<std::size_t> integers = {}, vectors = {};
};

Parts parts_of(Type type) {
  const std::size_t bytes = facts_of(type).bytes;
  switch (type) {
  case Type::nothing:
  case Type::big:
    return {};
  case Type::extended:
    return is_x86 ? Parts{} : Parts{{}, {16}};
  case Type::complex:
    return is_x86 ? Parts{} : Parts{{}, {16, 16}};
  case Type::pair:
    return {{8, 8}};
  case Type::point:
    return {{}, {8, 8}};
  case Type::mixed:
    return is_x86 ? Parts{{8}, {8}} : Parts{{8, 8}};
  case Type::floats:
    return is_x86 ? Parts{{}, {8, 4}} : Parts{{}, {4, 4, 4}};
  default:
    return type < Type::real ? Parts{{bytes}} : Parts{{}, {bytes}};
  }
}

struct Next {
  std::size_t integer = 0, vector = 0;

  void place(const Parts& parts, std::uint32_t argument, std::vector<Slot>& slots) {
    for (const std::size_t bytes : parts.integers) {
      slots.push_back({Area::integer, 8 * integer++, bytes, argument});
    }
    for (const std::size_t bytes : parts.vectors) {
      const std::size_t offset = VECTOR_STRIDE * vector++;
      slots.push_back({Area::vector, offset, std::min<std::size_t>(bytes, 16), argument});
      if (bytes > 16) {
        slots.push_back({Area::wide_vector, offset + 16, bytes - 16, argument});
      }
    }
  }
};

std::size_t round_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

void place_result(Type type, Placement& placement) {
  Next().place(parts_of(type), 0, placement.results);
  if (type == Type::big) {
    placement.results.push_back({Area::memory, 0, facts_of(type).bytes});
    placement.buffer_register = is_x86 ? 0 : last_register;
    placement.returns = is_x86 ? Returns::through_first_argument : Returns::plainly;
  } else if (is_x86 && (type == Type::extended || type == Type::complex)) {
    placement.returns = type == Type::extended ? Returns::on_x87 : Returns::two_on_x87;
    for (std::size_t offset = 0; offset < facts_of(type).bytes; offset += 16) {
      placement.results.push_back({Area::x87, offset, x87_bytes});
    }
  }
}

} // namespace

Placement::Placement(const CallShape& shape) {
  place_result(shape.result, *this);
  Next next{receiver_register() + 2};
  std::uint32_t argument = 0;
  for (Type type : shape.arguments) {
    if (type == Type::ellipsis) {
      continue;
    }
    ++argument;
    // arm64 passes these as pointers, which no runtime follows.
    type = !is_x86 && (type == Type::big || is_wide(type)) ? Type::word : type;
    const Parts parts = parts_of(type);
    const std::size_t bytes = facts_of(type).bytes;
    if (parts.integers.size() + parts.vectors.size() != 0 &&
        next.integer + parts.integers.size() <= integer_registers &&
        next.vector + parts.vectors.size() <= vector_registers) {
      next.place(parts, argument, arguments);
      vector_bytes = std::max(vector_bytes, is_wide(type) ? bytes : 0);
      continue;
    }
    if (!is_x86) { // What has not fitted closes its kind of register.
      (parts.vectors.empty() ? next.integer : next.vector) = 8;
    }
    const bool is_aligned_to_size = type == Type::extended || type >= Type::vector128;
    stack_bytes = round_up(stack_bytes, is_aligned_to_size ? bytes : 8);
    arguments.push_back(
        {Area::stack, stack_bytes, is_x86 && type == Type::extended ? x87_bytes : bytes, argument});
    stack_bytes += round_up(bytes, 8);
  }
  vectors_used = next.vector;
  if (is_x86 && shape.has(Type::ellipsis)) {
    arguments.push_back({Area::vector_count, 8 * last_register, 1});
  }
}

} // namespace sendcheck::fuzz
