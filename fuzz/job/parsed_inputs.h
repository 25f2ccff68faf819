// libFuzzer hands the same texts back again and again, and reading one costs as much as running it.
#pragma once

#include "scenario/parser.h"

#include <vector>

namespace sendcheck::fuzz {

class ParsedInputs {
public:
  /// The mutator has printed this scenario. Its ids may be in another order than the parser's.
  void note_printed(std::string text, scenario::Scenario scenario) {
    printed_ = {std::move(text), std::move(scenario)};
  }

  /// For a text that is about to be run. Empty if it is no scenario. It lasts until the next call.
  const scenario::Scenario& latest(std::string_view text) { return fill(printed_, text); }

  /// The same for a text that is to be mutated, which may be one of the corpus.
  const scenario::Scenario& parent(std::string_view text) {
    return fill(text == printed_.text ? printed_
                                      : kept_[std::hash<std::string_view>()(text) % kept_.size()],
                text);
  }

private:
  struct Slot {
    std::string text;
    std::optional<scenario::Scenario> scenario;
  };

  static const scenario::Scenario& fill(Slot& slot, std::string_view text) {
    if (!slot.scenario || slot.text != text) {
      slot = {std::string(text), scenario::parse_or_empty(text)};
    }
    return *slot.scenario;
  }

  Slot printed_;
  std::vector<Slot> kept_{4096};
};

} // namespace sendcheck::fuzz
