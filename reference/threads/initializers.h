// Who ran each +initialize, and when (rules 15, 18 and 19).
#pragma once

#include "reference/model/links.h"
#include "reference/threads/history.h"
#include "reference/threads/oracle.h"

namespace sendcheck::reference {

/// Whether a lookup finds a method of the scenario's at every moment. Steps take none away.
bool is_always_found(const Outset& outset, Node& start, SelectorId selector);

class Initializers {
public:
  Initializers(const scenario::Names& names, const Outset& outset, const History& history);

  /// The first +initialize that ran twice, or that a call got ahead of.
  [[nodiscard]] std::optional<Breach> breach() const { return breach_; }

  /// `step` enters an IMP at `time`, for which `start` must be initialized. Gives the moment from
  /// which other threads no longer kept it waiting.
  Time require(Class* start, const Performance& step, Time time);

  /// Whether stuck threads wait for each other's +initialize, as rule 18 allows.
  [[nodiscard]] bool explain_deadlock() const;

private:
  struct Run {
    const Performance* step;
    const Call* call;
  };

  void complain(const Performance& step, std::string_view how, const std::string& account);
  [[nodiscard]] std::string subject(const Class& target) const;
  [[nodiscard]] bool may_wait_for(const Performance& step, const Class& target) const;

  const scenario::Names& names_;
  const Outset& outset_;
  const History& history_;
  std::map<const Class*, Run> runs_;
  std::optional<Breach> breach_;
};

} // namespace sendcheck::reference
