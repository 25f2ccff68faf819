#include "props/properties/steps.h"

#include "scenario/parts.h"

namespace sendcheck::props {

using namespace scenario;

namespace {

class Parts {
public:
  Parts(const Choose& choose, const Vocabulary& vocabulary)
      : choose_(choose), vocabulary_(vocabulary) {}

  Action action() {
    const auto weight = [&](StepKind kind) {
      const Facts& facts = facts_of(kind);
      return facts.needs_body && !vocabulary_.in_body ? 0
             : kind == "class"_step                   ? 2 * facts.weight
                                                      : facts.weight;
    };
    Action step = blank(vocabulary_.classes == 0 ? "class"_step : pick_kind(weight, choose_));
    for_each_field(
        step,
        Overloaded{[&](ClassId& id, Role role) { id = class_as(role); },
                   [&](Method& field) { field = method(); }, [&](Entry& field) { field = entry(); },
                   [&](std::vector<Entry>& field) { field = list(); },
                   [&](std::vector<SelectorId>& ids) { ids = {selector(), selector()}; },
                   [&](ImpId& id) { id = imp(); }, [&](CallShape& field) { field = shape(); },
                   [&](std::uint32_t& count) { count = static_cast<std::uint32_t>(choose_(20)); },
                   [&](bool& result) { result = choose_(2) == 1; }});
    return step;
  }

  OutcomeItem outcome_item() {
    OutcomeItem item{static_cast<OutcomeItem::Kind>(choose_(5))};
    if (item.kind == OutcomeItem::Kind::imp) {
      item.imp = imp();
    }
    if (item.kind <= OutcomeItem::Kind::forward && choose_(2) == 1) {
      item.self = known();
    }
    return item;
  }

private:
  bool rarely() { return choose_(5) == 4; }
  bool from_frame() { return vocabulary_.in_body && choose_(2) == 1; }

  ClassId known() {
    return from_frame() ? self_class : id_at<ClassId>(choose_(vocabulary_.classes));
  }
  CallShape shape() {
    const auto type = [&](bool (*fits)(Type)) {
      const auto any = static_cast<Type>(choose_(index_of(Type::vector256)));
      return fits(any) ? any : Type::word;
    };
    CallShape shape{type(can_be_result), std::vector<Type>(choose_(12))};
    std::ranges::generate(shape.arguments, [&] { return type(can_be_argument); });
    return shape;
  }
  ClassId class_as(Role role) {
    if (role == Role::fresh || role == Role::fresh_object) {
      return id_at<ClassId>(vocabulary_.classes);
    }
    const bool is_none =
        role == Role::subject_or_nil ? choose_(16) == 15 : may_be_left_out(role) && rarely();
    return is_none || vocabulary_.classes == 0 ? no_class : known();
  }
  ImpId imp() { return id_at<ImpId>(choose_(vocabulary_.imps)); }

  // Most steps share a few selectors, so that they meet. The rest fill the caches.
  SelectorId selector() {
    const std::size_t range = rarely() ? vocabulary_.selectors : 3;
    return from_frame() ? current_selector
                        : id_at<SelectorId>(fixed_selector_count + choose_(range));
  }

  Method method() {
    if (choose_(8) == 7) {
      return {rarely() ? Side::instance : Side::meta,
              id_at<SelectorId>(choose_(hook_selector_count))};
    }
    return {choose_(3) == 2 ? Side::meta : Side::instance, selector()};
  }

  Entry entry() { return {method(), imp()}; }

  std::vector<Entry> list() {
    std::vector<Entry> entries(choose_(7));
    std::ranges::generate(entries, [&] { return entry(); });
    return entries;
  }

  const Choose& choose_;
  const Vocabulary& vocabulary_;
};

// No run of these spells a reserved word.
constexpr std::array name_fragments{"a",     "Z",   "_",      "7",      "$",          ".",
                                    "'",     "\"",  "\\",     "@",      "*",          "<>",
                                    "class", "imp", "\u00e9", "\u65b9", "\U0001f600", "\u00a1"};
// These may not start a name, and only a selector or an IMP may hold them all.
constexpr std::array inner_fragments{":", "-", "+", ">", "nil", "self"};

void add_names(std::vector<std::string>& names, std::size_t count, const Choose& choose,
               bool is_long) {
  while (count-- > 0) {
    std::string name = name_fragments[choose(name_fragments.size())];
    for (std::size_t more = choose(3); more > 0; --more) {
      name += is_long && choose(2) == 1 ? inner_fragments[choose(inner_fragments.size())]
                                        : name_fragments[choose(name_fragments.size())];
    }
    while (std::ranges::find(names, name) != names.end()) {
      name += '_';
    }
    names.push_back(std::move(name));
  }
}

} // namespace

Action choose_action(const Choose& choose, const Vocabulary& vocabulary) {
  return Parts(choose, vocabulary).action();
}

Outcome choose_outcome(const Choose& choose, const Vocabulary& vocabulary) {
  Outcome outcome(choose(4));
  std::ranges::generate(outcome, [&] { return Parts(choose, vocabulary).outcome_item(); });
  return outcome;
}

Names choose_names(const Choose& choose, const Vocabulary& vocabulary) {
  Names names;
  add_names(names.classes, vocabulary.classes + 1, choose, false);
  add_names(names.selectors, vocabulary.selectors, choose, true);
  add_names(names.imps, vocabulary.imps, choose, true);
  return names;
}

} // namespace sendcheck::props
