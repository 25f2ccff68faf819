#pragma once

#include "reference/model/profile.h"
#include "scenario/trace.h"

namespace sendcheck::reference {

/// Each step with the way its lookups take by the rules: the lists searched, the hops to
/// superclasses, +initialize and resolvers, the method that wins and those it shadows.
/// `observed` is as for predict().
std::string explain(const scenario::Scenario& scenario, const Profile& profile,
                    scenario::Events observed = {});

} // namespace sendcheck::reference
