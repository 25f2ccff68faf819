// The steps that make, change and message classes.
#pragma once

#include "scenario/facts.h"
#include "scenario/method.h"

#include <tuple>

namespace sendcheck::scenario {

// clang-format would give each fact a line of its own.
// clang-format off
struct LoadCategory {
  ClassId target;
  std::vector<Entry> entries;
  static auto fields(auto& step) { return std::tie(step.target, step.entries); }
  static constexpr Facts facts{.keyword = "category", .effects = attaches, .rule = 32,
      .threads = WithThreads::at_top_level, .lack = "no-category", .weight = 6, .race_weight = 8,
      .rank = 8, .plainer = {"add", "replace"}};
};

struct Add {
  ClassId target;
  Entry entry;
  static auto fields(auto& step) { return std::tie(step.target, step.entry); }
  static constexpr Facts facts{.keyword = "add", .effects = attaches | answers, .rule = 31,
      .threads = WithThreads::on_sel, .weight = 6, .race_weight = 12, .rank = 6};
};

struct Replace {
  ClassId target;
  Entry entry;
  static auto fields(auto& step) { return std::tie(step.target, step.entry); }
  static constexpr Facts facts{.keyword = "replace", .effects = attaches | swizzles, .rule = 33,
      .threads = WithThreads::on_sel, .weight = 5, .race_weight = 12, .rank = 7,
      .plainer = {"add"}};
};

struct Set {
  ClassId target;
  Entry entry;
  static auto fields(auto& step) { return std::tie(step.target, step.entry); }
  static constexpr Facts facts{.keyword = "set", .effects = looks_up | swizzles, .rule = 34,
      .threads = WithThreads::in_bodies, .lack = "no-set", .trait = "set", .weight = 5,
      .race_weight = 4, .rank = 9, .plainer = {"send", "add", "replace", "responds"}};
};

struct Exchange {
  ClassId target;
  Method method;
  ClassId other;
  Method other_method;
  static auto fields(auto& step) {
    return std::tie(step.target, step.method, step.other, step.other_method);
  }
  static constexpr Facts facts{.keyword = "exchange", .effects = looks_up | swizzles, .rule = 34,
      .threads = WithThreads::in_bodies, .lack = "no-exchange", .trait = "exchange", .weight = 5,
      .race_weight = 4, .rank = 10, .plainer = {"send", "add", "replace", "set"}};
};

struct Reparent {
  ClassId target;
  ClassId superclass;
  static auto fields(auto& step) { return std::tie(step.target, step.superclass); }
  static constexpr Facts facts{.keyword = "reparent",
      .classes = {Role::subject, Role::new_superclass}, .effects = relinks, .gives = "superclass",
      .rule = 36, .threads = WithThreads::at_top_level, .lack = "no-reparent",
      .trait = "reparent", .weight = 6, .race_weight = 4};
};

struct Flush {
  ClassId target; ///< `no_class` flushes every class.
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "flush", .classes = {Role::subject_or_nil},
      .effects = flushes | lingers, .rule = 37, .threads = WithThreads::in_bodies,
      .lack = "no-flush", .trait = "flush", .weight = 3, .race_weight = 3};
};

/// The entry point that a message takes. The first three behave alike, and so do the last two.
enum class Route : std::uint8_t { send, lookup, call, super, raw_super };

struct Send {
  ClassId target; ///< `no_class` is a send to nil.
  Method method;
  Route route = Route::send;
  static auto fields(auto& step) { return std::tie(step.target, step.method, step.route); }
  [[nodiscard]] bool is_super() const { return route >= Route::super; }
  /// One kind for each route.
  static constexpr Facts facts[]{
      {.keyword = "send", .classes = {Role::subject_or_nil}, .effects = looks_up,
       .threads = WithThreads::on_self, .weight = 24},
      {.keyword = "lookup", .classes = {Role::subject_or_nil}, .effects = looks_up,
       .threads = WithThreads::on_self, .trait = "lookup", .weight = 3, .rank = 1,
       .plainer = {"send"}},
      {.keyword = "call", .effects = looks_up, .rule = 29, .threads = WithThreads::in_bodies,
       .lack = "no-call", .trait = "call", .weight = 3, .rank = 2, .plainer = {"send", "lookup"}},
      {.keyword = "super", .effects = looks_up, .rule = 7, .threads = WithThreads::in_bodies,
       .lack = "no-super", .trait = "super", .weight = 3, .rank = 3, .plainer = {"send"}},
      {.keyword = "rawsuper", .effects = looks_up, .rule = 7, .threads = WithThreads::in_bodies,
       .lack = "no-super", .trait = "super", .weight = 3, .rank = 4, .plainer = {"send", "super"}}};
};

struct Responds {
  ClassId target;
  Method method;
  static auto fields(auto& step) { return std::tie(step.target, step.method); }
  static constexpr Facts facts{.keyword = "responds", .effects = looks_up | answers, .rule = 29,
      .threads = WithThreads::on_self, .trait = "responds", .weight = 5, .rank = 5,
      .plainer = {"send"}};
};

/// Gives the target's one instance another class. The instance keeps its name.
struct SetClass {
  ClassId target;
  ClassId other;
  static auto fields(auto& step) { return std::tie(step.target, step.other); }
  static constexpr Facts facts{.keyword = "setclass", .effects = looks_up | lingers,
      .gives = "class", .threads = WithThreads::at_top_level, .lack = "no-setclass",
      .trait = "setclass", .weight = 3, .race_weight = 3};
};

struct LoadClass {
  ClassId target;
  ClassId superclass = no_class;
  std::vector<Entry> entries = {};
  static auto fields(auto& step) { return std::tie(step.target, step.superclass, step.entries); }
  static constexpr Facts facts{.keyword = "class",
      .classes = {Role::fresh, Role::superclass_or_none}, .rule = 10,
      .threads = WithThreads::at_top_level, .weight = 6};
};

struct Allocate {
  ClassId target;
  ClassId superclass = no_class;
  static auto fields(auto& step) { return std::tie(step.target, step.superclass); }
  static constexpr Facts facts{.keyword = "allocate",
      .classes = {Role::fresh, Role::superclass_or_none}, .rule = 38,
      .threads = WithThreads::at_top_level, .weight = 2, .rank = 1};
};

struct Register {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "register", .rule = 38,
      .threads = WithThreads::at_top_level, .weight = 3};
};

struct Dispose {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "dispose", .effects = lingers, .rule = 39,
      .lack = "no-dispose", .trait = "dispose"};
};

/// The classes and categories from here to `endimage` load together.
struct BeginImage {
  static auto fields(auto& /*step*/) { return std::tie(); }
  static constexpr Facts facts{.keyword = "image", .effects = lingers, .rule = 54,
      .lack = "no-image", .trait = "image", .weight = 0};
};

struct EndImage {
  static auto fields(auto& /*step*/) { return std::tie(); }
  static constexpr Facts facts{.keyword = "endimage", .effects = lingers, .rule = 54,
      .lack = "no-image", .trait = "image", .weight = 0};
};

/// Later classes and categories get lists of relative offsets, which changes no result.
struct SmallLists {
  bool are_on;
  static auto fields(auto& step) { return std::tie(step.are_on); }
  static constexpr Facts facts{.keyword = "smalllists", .effects = lingers, .rule = 5,
      .lack = "no-small-lists", .trait = "smalllists"};
};

struct PadSelectors {
  std::uint32_t count;
  static auto fields(auto& step) { return std::tie(step.count); }
  static constexpr Facts facts{.keyword = "selectors", .effects = lays_out | lingers,
      .threads = WithThreads::at_top_level, .trait = "manyselectors"};
};

struct OrderSelectors {
  std::vector<SelectorId> selectors;
  static auto fields(auto& step) { return std::tie(step.selectors); }
  static constexpr Facts facts{.keyword = "order", .effects = lays_out, .rank = 1};
};

/// Asks for constant caches, which change no result.
struct Constant {
  ClassId target;
  ClassId fallback = no_class;
  static auto fields(auto& step) { return std::tie(step.target, step.fallback); }
  static constexpr Facts facts{.keyword = "constant",
      .classes = {Role::subject, Role::fallback_or_none}, .effects = lingers,
      .threads = WithThreads::in_bodies, .lack = "no-constant", .trait = "constant", .weight = 3,
      .race_weight = 1};
};

struct Return {
  bool result;
  static auto fields(auto& step) { return std::tie(step.result); }
  static constexpr Facts facts{.keyword = "return", .threads = WithThreads::in_bodies,
      .needs_body = true, .weight = 2};
};

// clang-format on

} // namespace sendcheck::scenario
