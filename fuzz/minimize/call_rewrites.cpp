// Rewrites that take away what signatures, images and objects add to a failure.
#include "fuzz/minimize/passes.h"

#include "scenario/images.h"

namespace sendcheck::fuzz::shrink {

using namespace scenario;

void use_plainer_signature(Site& site) {
  const auto* declare = std::get_if<Declare>(&site.action());
  if (declare == nullptr) {
    return;
  }
  const auto propose = [&]() -> CallShape& {
    return std::get<Declare>(site.action_in(site.propose())).shape;
  };
  const CallShape& shape = declare->shape;
  const auto count = std::ssize(shape.arguments);
  for (auto size = count; size != 0; size /= 2) {
    for (auto end = count; end >= size; end -= size) {
      std::vector<Type>& arguments = propose().arguments;
      arguments.erase(arguments.begin() + end - size, arguments.begin() + end);
    }
  }
  for (const Type plainer : {Type::word, Type::int64, Type::real, Type::vector256}) {
    if (plainer < shape.result && can_be_result(plainer)) {
      propose().result = plainer;
    }
    for (std::size_t index = 0; index < shape.arguments.size(); ++index) {
      if (plainer < shape.arguments[index]) {
        propose().arguments[index] = plainer;
      }
    }
  }
}

// Without its image, a class must come after its superclass.
void unpack_image(Site& site) {
  if (!site.is_top_level() || !is<BeginImage>(site.action())) {
    return;
  }
  std::vector<const Step*> members;
  for (const Step* step = &site.step(); !is<EndImage>(step->action); ++step) {
    members.push_back(step);
  }
  Scenario& candidate = site.propose();
  const auto first = site.position_in(candidate);
  auto next = candidate.steps.erase(first, first + std::ssize(members) + 1);
  for (const Step* member : in_dependency_order(members)) {
    next = candidate.steps.insert(next, *member) + 1;
  }
}

void use_plainer_object(Site& site) {
  if (!is<NewObject, NewTagged>(site.action())) {
    return;
  }
  const ClassId object = target_of(site.action());
  ClassId made_as = no_class;
  for_each_part(site.action(), [&](ClassId name) { made_as = name; });
  substitute(site.propose_without_step(), object, made_as);
  site.propose_instead(NewObject{object, made_as});
  if (const ClassId above = first_superclass(site.scenario(), made_as); is_named(above)) {
    substitute(site.propose(), made_as, above);
  }
  std::size_t partners = 0;
  for (const Step& step : site.scenario().steps) {
    if (is<NewObject>(step.action) && &step != &site.step() && ++partners <= partner_limit) {
      substitute(site.propose_without_step(), object, target_of(step.action));
    }
  }
}

} // namespace sendcheck::fuzz::shrink
