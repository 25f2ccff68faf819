// The steps that ask a runtime what it holds.
#pragma once

#include "scenario/facts.h"
#include "scenario/method.h"

#include <tuple>

namespace sendcheck::scenario {

// clang-format off
/// Finds a Method, reports its name, types and IMP, and keeps it for `invoke`.
struct GetMethod {
  ClassId target;
  Method method;
  static auto fields(auto& step) { return std::tie(step.target, step.method); }
  static constexpr Facts facts{.keyword = "method", .effects = looks_up | observes, .rule = 64,
      .lack = "no-method", .trait = "method", .weight = 2, .rank = 11,
      .plainer = {"send", "responds"}};
};

struct ListMethods {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "methods", .effects = observes, .rule = 65,
      .lack = "no-methods", .trait = "methods", .weight = 2};
};

struct FindClass {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "find", .classes = {Role::mere_name}, .effects = observes,
      .rule = 66, .lack = "no-find", .trait = "find"};
};

struct ListClasses {
  static auto fields(auto& /*step*/) { return std::tie(); }
  static constexpr Facts facts{.keyword = "classes", .effects = observes, .rule = 66,
      .lack = "no-classes", .trait = "find"};
};

struct GetLinks {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "links", .effects = observes, .rule = 67,
      .lack = "no-links", .trait = "links"};
};

struct GetClass {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "classof", .effects = observes, .rule = 55,
      .lack = "no-classof", .trait = "links"};
};

/// The adapter checks these three by itself, and answers yes if all that it claims holds.
struct AuditIvars {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "ivars", .effects = answers | observes | lingers,
      .rule = 68, .lack = "no-ivars", .trait = "ivars"};
};

struct AuditProtocols {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "protocols", .effects = answers | observes | lingers,
      .rule = 69, .lack = "no-protocols", .trait = "protocols"};
};

struct AuditCalls {
  ClassId target;
  static auto fields(auto& step) { return std::tie(step.target); }
  static constexpr Facts facts{.keyword = "audit", .effects = answers | observes | lingers,
      .rule = 70, .lack = "no-audit", .trait = "audit"};
};
// clang-format on

} // namespace sendcheck::scenario
