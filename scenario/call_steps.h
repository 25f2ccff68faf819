// The steps that decide how a method is called, and how it ends.
#pragma once

#include "scenario/call_shape.h"
#include "scenario/facts.h"
#include "scenario/method.h"

#include <tuple>

namespace sendcheck::scenario {

// clang-format off
/// From here on, the selector's new methods have these types, and its messages these values.
struct Declare {
  Method method;
  CallShape shape;
  static auto fields(auto& step) { return std::tie(step.method, step.shape); }
  static constexpr Facts facts{.keyword = "signature", .effects = alone, .rule = 51,
      .lack = "no-signature", .trait = "signature", .weight = 0};
};

struct Throw {
  static auto fields(auto& /*step*/) { return std::tie(); }
  static constexpr Facts facts{.keyword = "throw", .effects = lingers | alone, .rule = 60,
      .needs_body = true, .lack = "no-throw", .trait = "throw"};
};

/// Each later step of the body is in a try block of its own.
struct Catch {
  static auto fields(auto& /*step*/) { return std::tie(); }
  static constexpr Facts facts{.keyword = "catch", .effects = alone, .rule = 60, .needs_body = true,
      .lack = "no-throw"};
};

/// The IMP is made from a block.
struct MakeBlock {
  ImpId imp;
  static auto fields(auto& step) { return std::tie(step.imp); }
  static constexpr Facts facts{.keyword = "block", .effects = lingers | alone, .rule = 61,
      .lack = "no-block", .trait = "block", .weight = 0};
};

/// The IMP is _objc_msgForward.
struct NameForwarder {
  ImpId imp;
  static auto fields(auto& step) { return std::tie(step.imp); }
  static constexpr Facts facts{.keyword = "forwarder", .effects = lingers | alone, .rule = 28,
      .lack = "no-forwarder", .trait = "forwarder", .weight = 0};
};

/// Gives the target's instance a forwarding target.
struct Redirect {
  ClassId target;
  ClassId other;
  static auto fields(auto& step) { return std::tie(step.target, step.other); }
  static constexpr Facts facts{.keyword = "redirect", .effects = lingers | alone, .rule = 62,
      .lack = "no-redirect", .trait = "redirect"};
};

/// Keeps the IMP that a message would run, for `invoke`.
struct Save {
  ClassId target;
  Method method;
  static auto fields(auto& step) { return std::tie(step.target, step.method); }
  static constexpr Facts facts{.keyword = "save", .effects = looks_up | observes, .rule = 63,
      .lack = "no-save", .trait = "save", .rank = 11, .plainer = {"send", "call"}};
};

/// Calls what the last `save` or `method` has kept for this class and method.
struct Invoke {
  ClassId target;
  Method method;
  static auto fields(auto& step) { return std::tie(step.target, step.method); }
  static constexpr Facts facts{.keyword = "invoke", .rule = 63, .lack = "no-save",
      .trait = "invoke", .rank = 12, .plainer = {"send", "call"}};
};
// clang-format on

} // namespace sendcheck::scenario
