#pragma once

#include "scenario/scenario.h"

namespace sendcheck::scenario {

/// The `class` and `category` steps of one launch, in an order in which each can be laid out: the
/// classes with +load, the other classes, then the categories, and every superclass before its
/// subclass. Otherwise the written order stays.
std::vector<const Step*> in_dependency_order(std::span<const Step* const> members);

} // namespace sendcheck::scenario
