// The steps that make, mark, count and free objects.
#pragma once

#include "scenario/facts.h"
#include "scenario/method.h"

#include <tuple>

namespace sendcheck::scenario {

// clang-format off
struct NewObject {
  ClassId target;
  ClassId made_as;
  static auto fields(auto& step) { return std::tie(step.target, step.made_as); }
  static constexpr Facts facts{.keyword = "object",
      .classes = {Role::fresh_object, Role::class_of_object}, .effects = lingers | alone, .rule = 55,
      .lack = "no-object", .trait = "object"};
};

struct NewTagged {
  ClassId target;
  ClassId made_as;
  static auto fields(auto& step) { return std::tie(step.target, step.made_as); }
  static constexpr Facts facts{.keyword = "tagged",
      .classes = {Role::fresh_object, Role::class_of_object}, .effects = lingers | alone, .rule = 57,
      .lack = "no-tagged", .trait = "tagged", .rank = 1};
};

struct Destroy {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "destroy", .classes = {Role::object},
      .effects = lingers | counts, .rule = 55, .lack = "no-object", .trait = "destroy"};
};

/// An association that does not retain. The selector is its key.
struct Associate {
  ClassId target;
  Method key;
  ClassId value;
  static auto fields(auto& step) { return std::tie(step.target, step.key, step.value); }
  static constexpr Facts facts{.keyword = "associate",
      .classes = {Role::holder, Role::object_or_nil}, .effects = lingers | alone, .rule = 56,
      .lack = "no-associate", .trait = "associate"};
};

struct GetAssociation {
  ClassId target;
  Method key;
  static auto fields(auto& step) { return std::tie(step.target, step.key); }
  static constexpr Facts facts{.keyword = "associated", .classes = {Role::holder},
      .effects = observes, .rule = 56, .lack = "no-associate", .trait = "associate"};
};

/// An association that retains. Its keys are apart from those of `associate`.
struct Own {
  ClassId target;
  Method key;
  ClassId value;
  static auto fields(auto& step) { return std::tie(step.target, step.key, step.value); }
  static constexpr Facts facts{.keyword = "own", .classes = {Role::holder, Role::object_or_nil},
      .effects = lingers | counts | alone, .rule = 56, .lack = "no-associate", .trait = "own",
      .rank = 1};
};

struct Dissociate {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "dissociate", .classes = {Role::holder},
      .effects = lingers | counts, .rule = 56, .lack = "no-associate", .trait = "dissociate"};
};

/// Enters and leaves the object's monitor, which changes no result.
struct Synchronize {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "synchronize", .classes = {Role::holder},
      .effects = lingers, .rule = 56, .threads = WithThreads::at_top_level,
      .lack = "no-synchronize", .trait = "synchronize"};
};

/// Gives the class the runtime's own -retain, -release and +alloc, as NSObject has them.
struct AddCounting {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "counted", .effects = lingers | alone, .rule = 58,
      .lack = "no-retain", .trait = "counted"};
};

struct Retain {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "retain", .classes = {Role::object}, .effects = counts,
      .rule = 58, .lack = "no-retain", .trait = "retain"};
};

struct Release {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "release", .classes = {Role::object}, .effects = counts,
      .rule = 58, .lack = "no-retain", .trait = "retain", .rank = 1};
};

struct Alloc {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "alloc", .effects = counts, .rule = 59,
      .lack = "no-alloc", .trait = "alloc"};
};
// clang-format on

} // namespace sendcheck::scenario
