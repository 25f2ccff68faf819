// A method as a step names it.
#pragma once

#include "scenario/ids.h"

namespace sendcheck::scenario {

enum class Side : std::uint8_t { instance, meta };

constexpr Side opposite(Side side) {
  return side == Side::meta ? Side::instance : Side::meta;
}

struct Method {
  Side side;
  SelectorId selector;
  bool operator==(const Method&) const = default;
};

constexpr Method initialize_method{Side::meta, initialize_selector};
constexpr Method load_method{Side::meta, load_selector};

/// The class method that is asked for a method that is missing on this side (rule 23).
constexpr Method resolver_for(Side side) {
  return {Side::meta, side == Side::meta ? resolve_class_selector : resolve_instance_selector};
}

struct Entry {
  Method method;
  ImpId imp;
  bool operator==(const Entry&) const = default;
};

} // namespace sendcheck::scenario
