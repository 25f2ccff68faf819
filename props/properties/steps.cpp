#include "props/properties/steps.h"

#include <algorithm>
#include <array>

namespace sendcheck::props {

using namespace scenario;

namespace {

class Parts {
public:
  Parts(const Choose& choose, const Vocabulary& vocabulary)
      : choose_(choose), vocabulary_(vocabulary) {}

  Action action() {
    if (vocabulary_.classes == 0) {
      return LoadClass{fresh(), no_class, list()};
    }
    // Braces evaluate left to right, so the choices come in one order with every compiler.
    switch (choose_(32)) {
    case 8:
    case 9:
    case 10:
    case 11:
      return LoadClass{fresh(), base(), list()};
    case 12:
    case 13:
      return LoadCategory{known(), list()};
    case 14:
    case 15:
      return Add{known(), entry()};
    case 16:
      return Replace{known(), entry()};
    case 17:
      return Set{known(), entry()};
    case 18:
      return Exchange{known(), method(), known(), method()};
    case 19:
      return Reparent{known(), known()};
    case 20:
      return Flush{rarely() ? no_class : known()};
    case 21:
      return Responds{known(), method()};
    case 22:
      return Allocate{fresh(), base()};
    case 23:
      return Register{known()};
    case 24:
      return rarely() ? Action{Dispose{known()}} : Register{known()};
    case 25:
      return rarely() ? Action{PadSelectors{static_cast<std::uint32_t>(choose_(20))}}
                      : OrderSelectors{{selector(), selector()}};
    case 26:
    case 27:
      return Send{known(), method(), static_cast<Route>(choose_(5))};
    case 29:
      return Constant{known(), base()};
    case 28:
      return vocabulary_.in_body ? Action{Return{choose_(2) == 1}} : Send{no_class, method()};
    default:
      return Send{known(), method()};
    }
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

  [[nodiscard]] ClassId fresh() const { return id_at<ClassId>(vocabulary_.classes); }
  ClassId known() {
    return from_frame() ? self_class : id_at<ClassId>(choose_(vocabulary_.classes));
  }
  ClassId base() { return rarely() ? no_class : known(); }
  ImpId imp() { return id_at<ImpId>(choose_(vocabulary_.imps)); }

  // Most steps share a few selectors, so that they meet. The rest fill the caches.
  SelectorId selector() {
    const std::size_t range = rarely() ? vocabulary_.selectors : 3;
    return from_frame() ? current_selector
                        : id_at<SelectorId>(hook_selector_count + choose_(range));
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
