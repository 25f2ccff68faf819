#include "scenario/shape_text.h"

#include "scenario/limits.h"
#include "scenario/spelling.h"

namespace sendcheck::scenario {
namespace {

Type type_named(Scanner& in, Position where, std::string_view word) {
  for (const TypeFacts& type : type_table) {
    if (is_keyword(word, type.keyword)) {
      return static_cast<Type>(&type - type_table.data());
    }
  }
  std::vector<std::string_view> known;
  std::string all;
  for (const TypeFacts& type : type_table) {
    known.push_back(type.keyword);
    (all += ' ') += type.keyword;
  }
  const std::string nearest = suggestion(word, known);
  in.fail(where, "unknown type '" + std::string(word) + '\'' +
                     (nearest.empty() ? "; the types are" + all : nearest));
  return Type::word;
}

void add_argument(Scanner& in, Position where, CallShape& shape, Type type) {
  const std::string name = '\'' + std::string(facts_of(type).keyword) + '\'';
  if (!can_be_argument(type)) {
    in.fail(where, name + " can only be a result" +
                       (type == Type::nothing ? "; write () for no arguments" : ""));
  } else if (shape.has(Type::ellipsis) && !can_follow_ellipsis(type)) {
    in.fail(where, name + " cannot follow '...'");
  } else if (shape.arguments.size() == limits::arguments) {
    in.fail(where, "more than " + std::to_string(limits::arguments) + " arguments");
  }
  shape.arguments.push_back(type);
}

std::string encode(const CallShape& shape, std::string_view first_two) {
  std::string rest;
  unsigned offset = 16;
  for (const Type type : shape.arguments) {
    if (type == Type::ellipsis) {
      break;
    }
    (rest += facts_of(type).encoding) += std::to_string(offset);
    offset += std::max(facts_of(type).bytes, 4U);
  }
  return std::string(facts_of(shape.result).encoding) + std::to_string(offset) +
         std::string(first_two) + rest;
}

} // namespace

CallShape read_shape(Scanner& in) {
  Position where = in.position();
  const std::string_view result = in.word();
  if (result.empty()) {
    in.fail_expecting("the type of the result");
  }
  CallShape shape{type_named(in, where, result), {}};
  if (!can_be_result(shape.result)) {
    in.fail(where, '\'' + std::string(result) + "' cannot be a result");
  } else if (!in.accept("(")) {
    in.fail_expecting("'(' and the types of the arguments");
  }
  while (!in.error() && !in.accept(")")) {
    where = in.position();
    std::string_view words = in.word();
    if (words.empty()) {
      in.fail_expecting("a type or ')'");
    }
    // A comma is no end of a name elsewhere, but here it is what a C programmer types.
    while (!words.empty() && !in.error()) {
      const std::string_view word = words.substr(0, words.find(','));
      words.remove_prefix(std::min(word.size() + 1, words.size()));
      if (!word.empty()) {
        add_argument(in, where, shape, type_named(in, where, word));
      }
    }
  }
  return shape;
}

std::string print(const CallShape& shape) {
  std::string text = std::string(facts_of(shape.result).keyword) + " (";
  for (const Type& type : shape.arguments) {
    (text += &type == shape.arguments.data() ? "" : " ") += facts_of(type).keyword;
  }
  return text + ')';
}

std::string method_encoding(const CallShape& shape) {
  return encode(shape, "@0:8");
}

std::string block_encoding(const CallShape& shape) {
  return encode(shape, "@?0@8");
}

} // namespace sendcheck::scenario
