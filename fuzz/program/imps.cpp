// The function behind each IMP.
#include "fuzz/program/program.h"

#include "fuzz/calls/placement.h"
#include "scenario/parts.h"
#include "scenario/shape_text.h"
#include "support/escaping.h"

#include <fmt/format.h>

namespace sendcheck::fuzz::program {

using namespace scenario;
using Nature = reference::ImpUse::Nature;

namespace {

bool returns_in_memory(const CallShape& shape) {
  return Placement(shape).returns == Returns::through_first_argument;
}

} // namespace

// The model may never enter an IMP that a faulty runtime does, most likely by the last message.
void Program::settle_imps() {
  static const CallShape plain;
  std::map<SelectorId, const CallShape*> declared;
  for (const Step& step : scenario_.steps) {
    if (const auto* declare = std::get_if<Declare>(&step.action)) {
      declared[declare->method.selector] = declared[current_selector] = &declare->shape;
    }
  }
  style_.imps.resize(scenario_.names.imps.size());
  for_each_step(scenario_, [&](const Step& step) {
    for (const auto& [method, imp] : entries_of(step.action)) {
      const CallShape*& shape = style_.imps[index_of(imp)].shape;
      shape = shape != nullptr ? shape : declared[method.selector];
    }
  });
  for (reference::ImpUse& use : style_.imps) {
    use.shape = use.shape != nullptr ? use.shape : &plain;
  }
}

std::string Program::block_variable(ImpId id) const {
  return "block_of_" + spelling_.function(id);
}

std::string Program::imp_value(ImpId id) const {
  const reference::ImpUse& use = style_.imps[index_of(id)];
  std::string value = "(IMP)" + spelling_.function(id);
  if (use.nature == Nature::block) {
    value = "block_imp(&" + block_variable(id) + ')';
  } else if (use.nature == Nature::forwarder) {
    value = returns_in_memory(*use.shape) ? "(IMP)_objc_msgForward_stret" : "(IMP)_objc_msgForward";
  }
  const bool is_named_later = has("exact_methods") && (has("old_imp") || has("reports_methods"));
  return is_named_later ? fmt::format("named_imp({}, {})", c_string(scenario_.names[id]), value)
                        : value;
}

std::string Program::function(const CallShape& shape, const ImpText& imp) const {
  if (!shape.is_called_like({})) {
    return layouts_.typed_imp(shape, imp);
  }
  return fmt::format(
      "static Result {}({}, SEL missing) {{ return {}({}, {}, self, {}, missing); }}\n",
      imp.function, imp.first_parameters, has("messages") ? "enter_plainly" : "enter", imp.name,
      imp.body, imp.selector);
}

std::string Program::block(ImpId id, ImpText imp) const {
  const reference::ImpUse& use = style_.imps[index_of(id)];
  imp.first_parameters = "void *block, id self";
  imp.selector = fmt::format("block_selector(block, &{}, {})", block_variable(id),
                             c_string(scenario_.names[use.selector]));
  return fmt::format(
      "static GlobalBlock {0};\n{1}static GlobalBlock {0} = GLOBAL_BLOCK({2}, {3}, {4});\n",
      block_variable(id), function(*use.shape, imp), imp.function,
      c_string(block_encoding(*use.shape)),
      returns_in_memory(*use.shape) ? "BLOCK_RETURNS_IN_MEMORY" : "0");
}

std::string Program::imps() const {
  const std::vector<const Body*> bodies = bodies_by_imp(scenario_);
  std::string text = layouts_.definitions();
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    const auto id = id_at<ImpId>(index);
    const reference::ImpUse& use = style_.imps[index];
    ImpText imp{spelling_.function(id), c_string(scenario_.names[id])};
    if (bodies[index] != nullptr) {
      imp.body = "body_of_" + imp.function;
      text += body_heading(id) + ";\n";
    }
    if (use.nature == Nature::block) {
      text += block(id, imp);
    } else if (use.nature == Nature::function) {
      text += function(*use.shape, imp);
    }
  }
  return text + '\n';
}

std::string Program::taking_down() const {
  std::string text = has("takes_down") ? "  free_objects();\n" : "";
  for (std::size_t index = 0; index < style_.imps.size(); ++index) {
    if (style_.imps[index].nature == Nature::block) {
      text += "  remove_block(&" + block_variable(id_at<ImpId>(index)) + ");\n";
    }
  }
  return text + std::string(style_.dialect.reset);
}

} // namespace sendcheck::fuzz::program
