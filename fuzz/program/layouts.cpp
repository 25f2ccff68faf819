#include "fuzz/program/layouts.h"

#include "fuzz/calls/placement.h"
#include "scenario/printer.h"
#include "scenario/shape_text.h"
#include "support/escaping.h"

#include <fmt/format.h>

#include <map>

namespace sendcheck::fuzz::program {

using namespace scenario;

namespace {

std::string_view c_type(Type type) {
  static constexpr std::array names{"uint64_t",
                                    "int64_t",
                                    "id",
                                    "SEL",
                                    "void *",
                                    "const void *",
                                    "void",
                                    "int32_t",
                                    "int16_t",
                                    "int8_t",
                                    "double",
                                    "float",
                                    "long double",
                                    "Pair",
                                    "Point",
                                    "Mixed",
                                    "Floats",
                                    "Big",
                                    "long double _Complex",
                                    "Vector128",
                                    "Vector256",
                                    "Vector512",
                                    "..."};
  static_assert(names.size() == type_table.size());
  return names.at(index_of(type));
}

/// The result and then the arguments, as the C numbers them.
std::vector<Type> values_of(const CallShape& shape) {
  std::vector<Type> values{shape.result};
  std::ranges::remove_copy(shape.arguments, std::back_inserter(values), Type::ellipsis);
  return values;
}

std::size_t count_named(const CallShape& shape) {
  return static_cast<std::size_t>(std::ranges::find(shape.arguments, Type::ellipsis) -
                                  shape.arguments.begin());
}

std::string_view attribute(const CallShape& shape) {
  return std::ranges::any_of(shape.arguments, is_wide) ? "WIDE " : "";
}

/// After the first two, each with a comma before it.
std::string parameters(const CallShape& shape) {
  std::string text;
  for (std::size_t index = 0; index < count_named(shape); ++index) {
    text += fmt::format(", {} a{}", c_type(shape.arguments[index]), index + 1);
  }
  return text + (shape.has(Type::ellipsis) ? ", ..." : "");
}

std::string variadic_arguments(const CallShape& shape, std::string_view second_parameter) {
  const std::vector<Type> values = values_of(shape);
  const std::size_t named = count_named(shape);
  if (named + 1 == values.size()) {
    return {};
  }
  std::string text =
      fmt::format("  va_list rest;\n  va_start(rest, {});\n",
                  named == 0 ? std::string(second_parameter) : fmt::format("a{}", named));
  for (std::size_t index = named + 1; index < values.size(); ++index) {
    text += fmt::format("  {0} a{1} = va_arg(rest, {0});\n", c_type(values[index]), index);
  }
  return text + "  va_end(rest);\n";
}

std::string typed_call(const CallShape& shape, std::size_t number, bool tests_saved_registers) {
  const std::vector<Type> values = values_of(shape);
  std::string arguments;
  for (std::size_t index = 1; index < values.size(); ++index) {
    arguments += fmt::format(",\n      *({} *)values[{}]", c_type(values[index]), index);
  }
  const std::string result =
      shape.result == Type::nothing ? "" : fmt::format("*({} *)values[0] = ", c_type(shape.result));
  const std::string call =
      fmt::format("  {}((Typed *)function)(first, second{});\n", result, arguments);
  return fmt::format(
      "{}static void call_{}(void *function, const void *first, const void *second, void **values) "
      "{{\n  typedef {} Typed(const void *self, const void *_cmd{});\n{}}}\n\n",
      attribute(shape), number, c_type(shape.result), parameters(shape),
      tests_saved_registers ? "  HOLD_REGISTERS\n" + call + "  TEST_REGISTERS\n" : call);
}

// In the order in which the executor looks for damage. The count of vector registers is no value.
std::string parts(const Names& names, const CallShape& shape, std::span<const Slot> slots,
                  Event::Kind if_wrong) {
  const std::vector<Type> values = values_of(shape);
  std::vector<std::size_t> offsets(values.size());
  std::multimap<Area, std::string> rows;
  for (const Slot& slot : slots) {
    if (slot.area == Area::vector_count) {
      continue;
    }
    const Type type = values[slot.argument];
    const bool is_pointed_to = slot.bytes == 8 && (type == Type::big || is_wide(type));
    const Event event{.kind = if_wrong, .detail = Damage{slot.area, slot.argument}.packed()};
    rows.emplace(slot.area,
                 fmt::format("  {{{}, {}, {}, {}}},\n", slot.argument,
                             slot.area == Area::x87 ? slot.offset : offsets[slot.argument],
                             is_pointed_to ? facts_of(type).bytes : slot.bytes,
                             c_string(describe(names, event))));
    offsets[slot.argument] += slot.bytes;
  }
  std::string text = "{\n";
  for (const auto& [area, row] : rows) {
    text += row;
  }
  return text + "  {0}}";
}

// Whole values, but for the padding of a long double. Value 0 is the result.
std::string portable_parts(const CallShape& shape, bool of_result) {
  const std::vector<Type> values = values_of(shape);
  std::string text = "{\n";
  for (std::size_t index = of_result ? 0 : 1; index < (of_result ? 1 : values.size()); ++index) {
    const std::string_view type = c_type(values[index]);
    const auto row = [&](std::string_view offset, const std::string& bytes) {
      text += fmt::format("  {{{}, {}, {}, \"{} ({})\"}},\n", index, offset, bytes,
                          of_result ? "the sender gets a wrong result"
                                    : fmt::format("the IMP gets a wrong argument {}", index),
                          type);
    };
    if (values[index] != Type::nothing) {
      row("0",
          type.starts_with("long double") ? "LONG_DOUBLE_BYTES" : fmt::format("sizeof({})", type));
    }
    if (type.ends_with("_Complex")) {
      row("sizeof(long double)", "LONG_DOUBLE_BYTES");
    }
  }
  return text + "  {0}}";
}

std::string portable_place(Type result) {
  const std::string_view type = c_type(result);
  return result == Type::nothing || type.starts_with("Vector") ? "PLAINLY"
         : type == "long double"                               ? "PLACE_OF_LONG_DOUBLE"
         : type.ends_with("_Complex")                          ? "PLACE_OF_COMPLEX"
                                                               : fmt::format("PLACE_OF({})", type);
}

} // namespace

Layouts::Layouts(const Scenario& scenario, Extras extras)
    : names_(scenario.names), extras_(extras) {
  for (const Step& step : scenario.steps) {
    if (const auto* declare = std::get_if<Declare>(&step.action)) {
      numbers_.of(declare->shape);
      if (index_for(declare->shape) == shapes_.size()) {
        shapes_.push_back(&declare->shape);
      }
    }
  }
}

std::size_t Layouts::index_for(const CallShape& shape) const {
  const auto is_alike = [&](const CallShape* any) { return any->is_called_like(shape); };
  return static_cast<std::size_t>(std::ranges::find_if(shapes_, is_alike) - shapes_.begin());
}

std::string Layouts::variable(const CallShape& shape) const {
  return fmt::format("layout_{}", index_for(shape) + 1);
}

std::uint32_t Layouts::number_of(const Declare& step) const {
  return numbers_.of(step.shape);
}

std::string Layouts::typed_imp(const CallShape& shape, const ImpText& imp) const {
  if (!extras_.vector_count || !shape.has(Type::ellipsis)) {
    return function(shape, imp);
  }
  ImpText inner = imp;
  inner.function = "rest_of_" + imp.function;
  return fmt::format("__attribute__((used))\n{}KEEP_COUNT({}, {})\n\n", function(shape, inner),
                     imp.function, inner.function);
}

std::string Layouts::function(const CallShape& shape, const ImpText& imp) const {
  const bool has_result = shape.result != Type::nothing;
  std::string addresses = has_result ? "&result" : "NULL";
  for (std::size_t index = 1; index < values_of(shape).size(); ++index) {
    addresses += fmt::format(", &a{}", index);
  }
  const std::string entry =
      fmt::format("  enter_typed({}, {}, self, {}, &{}, (void *[]){{{}}});\n", imp.name, imp.body,
                  imp.selector, variable(shape), addresses);
  return fmt::format(
      "{}static {} {}({}{}) {{\n{}{}}}\n\n", attribute(shape), c_type(shape.result), imp.function,
      imp.first_parameters, parameters(shape),
      variadic_arguments(shape, imp.first_parameters.substr(imp.first_parameters.rfind(' ') + 1)),
      has_result ? fmt::format("  {} result;\n{}  return result;\n", c_type(shape.result), entry)
                 : entry);
}

std::string Layouts::definitions() const {
  static constexpr std::array places{"PLAINLY", "ON_X87", "TWO_ON_X87", "IN_MEMORY"};
  std::string text;
  for (std::size_t number = 1; number <= shapes_.size(); ++number) {
    const CallShape& shape = *shapes_[number - 1];
    const Placement placement(shape);
    const std::string count = fmt::format(", .is_variadic = {:d}, .vectors = {}",
                                          shape.has(Type::ellipsis), placement.vectors_used);
    const bool is_portable = extras_.any_machine;
    const std::string place =
        is_portable ? portable_place(shape.result) : places.at(index_of(placement.returns));
    text += fmt::format(
        "/* {1} */\nstatic const Layout layout_{0};\n\n{2}{3}"
        "static const Part arguments_{0}[] = {4};\nstatic const Part results_{0}[] = {5};\n"
        "static const Layout layout_{0} = {{{6}, call_{0}, (void *)forwarded_{0}, arguments_{0}, "
        "results_{0},\n  .nil_gives_zero = {7}, .is_plain = {8:d}{9}}};\n\n",
        number, print(shape), typed_call(shape, number, extras_.saved_registers),
        typed_imp(shape, {fmt::format("forwarded_{}", number)}),
        is_portable ? portable_parts(shape, false)
                    : parts(names_, shape, placement.arguments, Event::Kind::wrong_argument),
        is_portable ? portable_parts(shape, true)
                    : parts(names_, shape, placement.results, Event::Kind::wrong_result),
        place,
        shape.result == Type::big ? "0"
        : is_portable             ? place + " != IN_MEMORY"
                                  : "1",
        shape.is_called_like({}), extras_.vector_count ? count : "");
  }
  return text;
}

} // namespace sendcheck::fuzz::program
