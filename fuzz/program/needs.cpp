#include "fuzz/program/needs.h"

#include "fuzz/calls/placement.h"
#include "scenario/parts.h"

namespace sendcheck::fuzz::program {

using namespace scenario;

namespace {

struct Need {
  std::string_view feature;
  bool (*is_had_by)(const Action& action);
};

constexpr auto step_needs = std::to_array<Need>({
    // Helpers and bodies are given names, since a class does not tell which one is meant.
    {"by_name",
     is<Declare, MakeBlock, Redirect, Save, Invoke, NewObject, NewTagged, Destroy, Associate,
        GetAssociation, Own, Dissociate, Synchronize, AddCounting, Retain, Release, Alloc,
        GetMethod, ListMethods, FindClass, ListClasses, GetLinks, GetClass, AuditIvars,
        AuditProtocols, AuditCalls, BeginImage, SmallLists, NameForwarder>},
    // A method must have the very IMP and types that the scenario gives it, so none is compiled.
    {"exact_methods", is<Declare, MakeBlock, NameForwarder, AddCounting, GetMethod, ListMethods>},
    {"reports_methods", is<GetMethod, ListMethods>},
    {"reports_classes", is<FindClass, ListClasses>},
    {"audits", is<AuditIvars, AuditProtocols, AuditCalls>},
    {"hides_methods", is<Redirect, AddCounting>},
    {"messages", is<Declare, Redirect, Invoke>},
    {"signatures", is<Declare>},
    {"redirects", is<Redirect>},
    {"invokes", is<Invoke>},
    {"blocks", is<MakeBlock>},
    {"throws", is<Throw>},
    {"images", is<BeginImage, SmallLists>},
    {"small_lists", is<SmallLists>},
    {"counts", is<Own, Retain, Release, Alloc>},
    {"leaves_objects", is<NewObject, Associate, Own>},
});

void add_needs(const CallShape& shape, Features& needs) {
  const Returns returns = Placement(shape).returns;
  const std::pair<const char*, bool> facts[]{
      {"stret", returns == Returns::through_first_argument},
      {"fpret", returns == Returns::on_x87},
      {"fp2ret", returns == Returns::two_on_x87},
      {"x87", returns == Returns::on_x87 || returns == Returns::two_on_x87},
      {"vector256", shape.has(Type::vector256)},
      {"vector512", shape.has(Type::vector512)},
      {"wide", std::ranges::any_of(shape.arguments, is_wide)},
      {"variadics", shape.has(Type::ellipsis)},
      {"plain_layout", shape.is_called_like({})}};
  for (const auto& [feature, holds] : facts) {
    if (holds) {
      needs.emplace(feature);
    }
  }
}

} // namespace

Features needs_of(const Scenario& scenario) {
  Features needs;
  for_each_step(scenario, [&](const Step& step) {
    for (const auto& [feature, is_had_by] : step_needs) {
      if (is_had_by(step.action)) {
        needs.emplace(feature);
      }
    }
    if (const auto* declare = std::get_if<Declare>(&step.action)) {
      add_needs(declare->shape, needs);
    }
  });
  if (needs.contains("by_name") && any_step(scenario, is<Dispose, Destroy>)) {
    needs.emplace("frees");
  }
  return needs;
}

} // namespace sendcheck::fuzz::program
