#include "scenario/packing.h"

#include "scenario/fields.h"

namespace sendcheck::scenario {

namespace {

void visit_fields(auto& step, auto& visit) {
  for_each_field(step.action, [&](auto& field, auto... /*role*/) { visit(field); });
  if (step.thread != 0) {
    visit(step.stop, step.likely_stop, step.preemptions, step.explores_preemptions);
  }
}

} // namespace

void Packer::put(const Step& step) {
  (*this)(kind_of(step.action), step.thread);
  visit_fields(step, *this);
}

void Unpacker::get(Step& step) {
  step.action = blank(take<StepKind>());
  get(step.thread);
  visit_fields(step, *this);
}

void Packer::put(const Scenario& scenario) {
  const Names& names = scenario.names;
  (*this)(names.classes, names.selectors, names.imps, scenario.bodies, scenario.steps);
}

void Unpacker::get(Scenario& scenario) {
  Names& names = scenario.names;
  (*this)(names.classes, names.selectors, names.imps, scenario.bodies, scenario.steps);
}

} // namespace sendcheck::scenario
