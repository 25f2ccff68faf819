#include "fuzz/findings/form.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

constexpr Traits routes = super | lookup | call;

Words without_routes(const Words& steps) {
  Words plain;
  for (const std::string& step : steps) {
    const bool is_send = step == "lookup" || step == "call" || step.ends_with("super");
    plain.insert(is_send ? "send" : step);
  }
  return plain;
}

bool is_stale(const Departure& departure) {
  return std::ranges::any_of(
      departure.marks, [](const std::string& mark) { return mark.starts_with(ignores_rule); });
}

// Another build may have inlined the function, or lack its name. Then its caller must do.
bool is_same_place(const Place& recorded, const Place& now, const CodeMap* code) {
  const auto named = std::ranges::find_if(recorded, [&](const std::string& function) {
    return code != nullptr && code->has_function(function);
  });
  if (recorded.empty() || now.empty() || named == recorded.end()) {
    const bool overflows = recorded == Place{"stack-overflow"} || now == Place{"stack-overflow"};
    return !overflows || recorded == now;
  }
  const bool is_vague = recorded.front() == "?" || now.front() == "?";
  return is_vague ? std::ranges::count(now, *named) != 0 : now.front() == *named;
}

} // namespace

Traits needs_of(const Scenario& scenario, const Verdict& verdict,
                const reference::Profile& profile) {
  constexpr std::size_t few_classes = 6, few_methods = 8;
  if (!verdict.account.empty()) {
    return traits_of(scenario, profile).all & traits_of_a_race;
  }
  const Scenario start = first_steps(scenario, verdict.step + 1);
  std::size_t entries = 0;
  for_each_step(start, [&](const Step& step) { entries += entries_of(step.action).size(); });
  const std::size_t selectors = start.names.selectors.size() - fixed_selector_count;
  const bool is_fatal = verdict.is_fatal();
  // A crash may depend on a shared IMP by mere luck of layout.
  return (traits_of(start, profile).all & ~Traits{same_imp | threads}) |
         (!is_fatal && shares_an_imp(start) ? same_imp : Traits{}) |
         (start.names.classes.size() > few_classes ? many_classes : Traits{}) |
         (std::max(entries, selectors) > few_methods ? many_selectors : Traits{});
}

Failure Failure::of(Scenario scenario, Verdict verdict, const reference::Profile& profile,
                    bool is_after_excused) {
  Departure departure = read_departure(scenario, verdict, profile);
  return {std::move(scenario), std::move(verdict), std::move(departure), is_after_excused};
}

Form Form::of(const Failure& minimal, const reference::Profile& profile) {
  Form form{minimal.departure, needs_of(minimal.scenario, minimal.verdict, profile)};
  // A runtime that minds a shared IMP has mixed two methods up, and the steps after that are only
  // one of many ways to show it.
  if ((form.needs & same_imp) != 0 && form.departure.is_wrong_lookup()) {
    form.needs = same_imp;
    form.departure.history &= same_imp;
    form.departure.marks.clear();
  }
  return form;
}

bool Form::is_resembled_by(const Departure& other, const CodeMap* code) const {
  const Departure& own = departure;
  const bool is_same_how =
      own.how == other.how || (is_inferred && is_stale(own) && is_stale(other));
  const bool takes_any_route = !own.is_race() && (is_inferred || is_about_classes());
  return is_same_how && own.is_race() == other.is_race() && own.signal == other.signal &&
         (own.history & ~other.history) == 0 &&
         (takes_any_route
              ? std::ranges::includes(without_routes(other.steps), without_routes(own.steps))
              : std::ranges::includes(other.steps, own.steps)) &&
         (std::ranges::includes(other.marks, own.marks) || other.marks.contains(unscheduled)) &&
         is_same_place(own.place, other.place, code);
}

bool Form::has_needs(Traits others) const {
  return has_just(others & (needs | ~may_need));
}

bool Form::has_just(Traits others) const {
  if (needs == same_imp) {
    return (others & same_imp) != 0;
  }
  // Dropping steps leaves classes unmessaged, whether or not the failure needs that.
  return (others & (needs | ~(before_use | same_imp))) == needs;
}

bool Form::absorb(const Form& other) {
  if ((needs & ~other.needs) != 0 || (other.is_inferred && !is_inferred) ||
      departure.place != other.departure.place || !is_resembled_by(other.departure, nullptr)) {
    return false;
  }
  may_need |= (other.needs | other.may_need) & ~needs;
  return true;
}

bool Form::fits_unminimized() const {
  return (needs & (same_imp | many_classes | many_selectors)) != 0;
}

bool Form::is_about_classes() const {
  return !departure.is_fatal() && (needs & ~(routes | responds | before_use | to_nil)) != 0;
}

bool are_akin(const Departure& one, const Departure& other) {
  return (one.how == other.how || (one.is_wrong_lookup() && other.is_wrong_lookup())) &&
         one.signal == other.signal && one.is_race() == other.is_race() &&
         (one.place.empty() || other.place.empty() || one.place.front() == other.place.front()) &&
         (one.is_race() ? one.marks == other.marks
                        : without_routes(one.steps) == without_routes(other.steps));
}

} // namespace sendcheck::fuzz
