// What a method takes after self and _cmd, and what it gives back.
#pragma once

#include "scenario/ids.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace sendcheck::scenario {

/// Plainer types come first, which is how the minimizer ranks them.
enum class Type : std::uint8_t {
  word,
  int64,
  object,
  selector,
  pointer,
  const_pointer,
  nothing,
  int32,
  int16,
  int8,
  real,
  single,
  extended,
  pair,
  point,
  mixed,
  floats,
  big,
  complex,
  vector128,
  vector256,
  vector512,
  ellipsis,
};

struct TypeFacts {
  std::string_view keyword;
  std::string_view encoding; ///< As @encode gives it.
  unsigned bytes;
};

inline constexpr auto type_table = std::to_array<TypeFacts>({
    {"word", "Q", 8},
    {"int64", "q", 8},
    {"object", "@", 8},
    {"selector", ":", 8},
    {"pointer", "^v", 8},
    {"constpointer", "r^v", 8},
    {"void", "v", 0},
    {"int32", "i", 4},
    {"int16", "s", 2},
    {"int8", "c", 1},
    {"double", "d", 8},
    {"float", "f", 4},
    {"longdouble", "D", 16},
    {"pair", "{Pair=qq}", 16},
    {"point", "{Point=dd}", 16},
    {"mixed", "{Mixed=qd}", 16},
    {"floats", "{Floats=fff}", 12},
    {"big", "{Big=[5q]}", 40},
    {"complex", "jD", 32},
    {"vector128", "![16,16i]", 16},
    {"vector256", "![32,32i]", 32},
    {"vector512", "![64,64i]", 64},
    {"...", "", 0},
});
static_assert(type_table.size() == index_of(Type::ellipsis) + 1);

constexpr const TypeFacts& facts_of(Type type) {
  return type_table[index_of(type)];
}

/// These differ only in their encodings.
constexpr bool is_word(Type type) {
  return type <= Type::const_pointer;
}

constexpr bool is_wide(Type type) {
  return type == Type::vector256 || type == Type::vector512;
}

constexpr bool can_be_result(Type type) {
  return type != Type::ellipsis && !is_wide(type);
}

constexpr bool can_be_argument(Type type) {
  return type != Type::nothing && type != Type::complex;
}

/// C promotes the narrower numbers there, and has no one way to pass a wide vector.
constexpr bool can_follow_ellipsis(Type type) {
  return can_be_argument(type) && can_be_result(type) && type != Type::int16 &&
         type != Type::int8 && type != Type::single;
}

struct CallShape {
  Type result = Type::word;
  std::vector<Type> arguments = {Type::selector};

  [[nodiscard]] bool has(Type type) const { return std::ranges::count(arguments, type) != 0; }

  /// Whether a function of one shape may be called as the other.
  [[nodiscard]] bool is_called_like(const CallShape& other) const {
    return matches(other, [](Type type) { return is_word(type) ? Type::word : type; });
  }
  /// Whether the two have one encoding, but for qualifiers, which a runtime need not keep.
  [[nodiscard]] bool has_types_of(const CallShape& other) const {
    return without_variadic_part().matches(other.without_variadic_part(), [](Type type) {
      return type == Type::const_pointer ? Type::pointer : type;
    });
  }
  bool operator==(const CallShape&) const = default;

private:
  [[nodiscard]] CallShape without_variadic_part() const {
    return {result, {arguments.begin(), std::ranges::find(arguments, Type::ellipsis)}};
  }
  [[nodiscard]] bool matches(const CallShape& other, Type (*plain)(Type)) const {
    return plain(result) == plain(other.result) &&
           std::ranges::equal(arguments, other.arguments, {}, plain, plain);
  }
};

/// Numbers the encodings of a run as events do: 0 for the default, then in order of declaration.
class TypeNumbers {
public:
  std::uint32_t of(const CallShape& shape) {
    if (shape.has_types_of({})) {
      return 0;
    }
    auto same =
        std::ranges::find_if(seen_, [&](const CallShape& any) { return any.has_types_of(shape); });
    same = same != seen_.end() ? same : seen_.insert(same, shape);
    return static_cast<std::uint32_t>(same - seen_.begin()) + 1;
  }

private:
  std::vector<CallShape> seen_;
};

} // namespace sendcheck::scenario
