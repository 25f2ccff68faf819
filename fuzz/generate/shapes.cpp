#include "fuzz/generate/shapes.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

template <class Fits>
Type type_where(Random& random, Fits fits) {
  for (;;) {
    if (const auto type = static_cast<Type>(random.below(index_of(Type::ellipsis))); fits(type)) {
      return type;
    }
  }
}

} // namespace

CallShape some_shape(Random& random, const reference::Profile& profile) {
  // Each of these has an entry point of its own.
  constexpr std::array special{Type::big, Type::big, Type::big, Type::extended, Type::complex};
  CallShape shape{random.one_in(3) ? random.pick(special) : type_where(random, can_be_result), {}};
  const bool has_wide = random.one_in(4);
  const auto fits = [&](Type type) {
    return shape.has(Type::ellipsis)
               ? can_follow_ellipsis(type)
               : can_be_argument(type) &&
                     (!is_wide(type) ||
                      (has_wide && !(type == Type::vector256 ? profile.has("no-vector256")
                                                             : profile.has("no-vector512"))));
  };
  const std::size_t style = random.below(4);
  std::vector<Type> wanted(style == 0 ? random.below(4) : random.between(0, 12));
  std::ranges::generate(wanted, [&] { return type_where(random, fits); });
  if (style >= 2) {
    const Type vector = type_where(random, [&](Type type) {
      return fits(type) && (type == Type::real || type >= Type::vector128);
    });
    // In every vector register, or in just one of them.
    wanted.insert(wanted.begin(), 9, style == 2 ? vector : Type::real);
    wanted[random.one_in(3) ? 7 : random.below(9)] = vector;
    wanted.insert(wanted.begin(), 7, Type::word);
  }
  const std::size_t fixed = random.one_in(4) ? random.between(0, wanted.size()) : SIZE_MAX;
  for (std::size_t index = 0; index <= wanted.size(); ++index) {
    if (index == fixed) {
      shape.arguments.push_back(Type::ellipsis);
    }
    if (index < wanted.size()) {
      shape.arguments.push_back(fits(wanted[index]) ? wanted[index] : Type::real);
    }
  }
  return shape;
}

CallShape respelled(CallShape shape, Random& random) {
  const auto respell = [&](Type& type) {
    type = is_word(type) && random.one_in(2) ? type_where(random, is_word) : type;
  };
  respell(shape.result);
  std::ranges::for_each(shape.arguments, respell);
  return shape;
}

} // namespace sendcheck::fuzz
