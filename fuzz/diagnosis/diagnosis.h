// What the model was doing at the moment that the runtime departed from it.
#pragma once

#include "fuzz/engine/verdict.h"

namespace sendcheck::fuzz::evidence {

/// A class or a metaclass, as it was at that moment.
struct Holder {
  struct Row {
    scenario::SelectorId selector;
    scenario::ImpId imp;
    std::string_view origin; ///< The keyword of the step that made its list, or "stale".
  };
  scenario::ClassId name;
  scenario::Side side;
  std::optional<std::size_t> superclass = {};
  std::vector<Row> rows = {}; ///< In the order of search.
};

/// An object with a name of its own, or a class's instance that has been given another class.
struct NamedObject {
  scenario::ClassId name;
  std::size_t holder; ///< Its class at that moment.
  bool is_tagged = false;
  bool is_subject = false; ///< The failing step is about it.
};

struct Place {
  std::size_t holder;
  std::size_t row;
  bool operator==(const Place&) const = default;
};

struct Diagnosis {
  /// The first events that differ, and the same in plain words.
  scenario::Event expected, actual;
  std::string expected_text = {}, actual_text = {};
  /// Nothing if the fault lay outside every step.
  std::optional<unsigned> rule = {};

  std::vector<Holder> holders = {};
  std::optional<std::size_t> start = {}; ///< The holder at which the lookup or change began.
  std::optional<Place> expected_method = {}, actual_method = {};
  /// The class or metaclass that a step should have given, and the one that it gave.
  std::optional<std::size_t> expected_holder = {}, actual_holder = {};
  std::vector<NamedObject> objects = {};

  /// The failing step's events as the verdict expects them, then with open choices made otherwise.
  std::vector<scenario::Trace> lawful = {};
  /// Whether the limit on bodies per step took effect, in the model or in the runtime.
  bool reaches_body_limit = false;
  reference::Profile profile = {};
  std::vector<reference::ImpUse> imps = {}; ///< It points into the scenario.
};

Diagnosis diagnose(const scenario::Scenario& scenario, const Verdict& verdict,
                   const reference::Profile& profile);

} // namespace sendcheck::fuzz::evidence
