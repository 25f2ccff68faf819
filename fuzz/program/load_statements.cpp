// The steps that load what a compiler would have emitted.
#include "fuzz/program/statements.h"

#include "scenario/parts.h"

#include <fmt/ranges.h>

namespace sendcheck::fuzz::program {

using namespace scenario;

std::string Program::Statements::lists(const std::vector<Entry>& entries) const {
  std::array<std::vector<std::string>, 2> sides;
  for (const auto& [method, id] : entries) {
    sides.at(index_of(method.side))
        .push_back(fmt::format("{{{}, {}, {}}}", selector_name(method.selector),
                               types_of(method.selector), program_.imp_value(id)));
  }
  const auto list = [](const auto& items) {
    return items.empty() ? "NULL" : fmt::format("METHODS({})", fmt::join(items, ", "));
  };
  return list(sides[0]) + ", " + list(sides[1]);
}

std::string Program::Statements::member(const Action& action) const {
  if (const auto* step = std::get_if<LoadClass>(&action)) {
    return call("class_member", name(step->target), class_name(step->target), cls(step->superclass),
                lists(step->entries));
  }
  const auto& step = std::get<LoadCategory>(action);
  return call("category_member", cls(step.target), class_name(step.target), lists(step.entries));
}

std::string Program::Statements::due_loads(const Launch& launch) const {
  if (!is_observed_ || !program_.has_open_order(launch)) {
    return {};
  }
  std::string rows;
  for (const auto& [event, after] : launch.loads()) {
    rows += fmt::format("      {{{}, {}}},\n", c_string(program_.style_.wording(names_, event)),
                        after ? std::to_string(*after) : "-1");
  }
  return "    static DueLoad any_order[] = {\n" + rows +
         "      {NULL}};\n    due_loads = any_order;\n";
}

std::string Program::Statements::operator()(const LoadClass& step) const {
  if (program_.has("images")) {
    return call("load_alone", member(step));
  }
  return call("load_class", name(step.target), class_name(step.target), cls(step.superclass),
              lists(step.entries));
}

std::string Program::Statements::operator()(const LoadCategory& step) const {
  if (program_.has("images")) {
    return call("load_alone", member(step));
  }
  return call("load_category", cls(step.target), lists(step.entries));
}

std::string Program::Statements::operator()(const EndImage& /*step*/) const {
  const Launch& launch = *program_.launches_.around(step_);
  std::map<const Step*, std::string> variables;
  std::string text = "{\n";
  for (const Step* each : launch.members()) {
    const std::string variable = fmt::format("member_{}", variables.size() + 1);
    variables[each] = variable;
    text += fmt::format("    Member {} = {};\n", variable, member(each->action));
  }
  std::vector<std::string> images;
  for (const auto& image : launch.images) {
    std::vector<std::string> members;
    std::ranges::transform(image, std::back_inserter(members),
                           [&](const Step* each) { return variables[each]; });
    images.push_back(image.empty() ? "{0}"
                                   : fmt::format("{{{}, (Member[]){{{}}}}}", image.size(),
                                                 fmt::join(members, ", ")));
  }
  return fmt::format("{}{}    load_launch({}, (Image[]){{{}}});\n  }}", text, due_loads(launch),
                     images.size(), fmt::join(images, ", "));
}

std::string Program::Statements::operator()(const SmallLists& step) const {
  return fmt::format("are_lists_small = {:d}", step.are_on);
}

} // namespace sendcheck::fuzz::program
