// The C for a scenario's signatures. Those that are passed alike share a layout: a typed call, a
// typed forward handler, and a table of the bytes that each end checks.
#pragma once

#include "scenario/scenario.h"

namespace sendcheck::fuzz::program {

/// What a function does with a message: C expressions for the IMP's name, its body and `_cmd`.
struct ImpText {
  std::string function;
  std::string name = "NULL";
  std::string body = "NULL";
  std::string_view first_parameters = "id self, SEL _cmd";
  std::string selector = "_cmd";
};

class Layouts {
public:
  /// Checks that C cannot make without assembly.
  struct Extras {
    bool saved_registers, vector_count;
    bool any_machine; ///< The compiler then says where each value goes, and not this machine.
  };
  Layouts(const scenario::Scenario& scenario, Extras extras);

  /// The variable of type Layout. The shape is called like one that the scenario declares.
  [[nodiscard]] std::string variable(const scenario::CallShape& shape) const;
  /// The number that events have for the types of one of the scenario's steps.
  [[nodiscard]] std::uint32_t number_of(const scenario::Declare& step) const;

  [[nodiscard]] std::string definitions() const;
  /// A function that takes the shape's arguments, checks them, and gives its result.
  [[nodiscard]] std::string typed_imp(const scenario::CallShape& shape, const ImpText& imp) const;

private:
  [[nodiscard]] std::string function(const scenario::CallShape& shape, const ImpText& imp) const;
  [[nodiscard]] std::size_t index_for(const scenario::CallShape& shape) const;

  const scenario::Names& names_;
  Extras extras_;
  std::vector<const scenario::CallShape*> shapes_;
  mutable scenario::TypeNumbers numbers_; ///< It has seen every shape, so it no longer changes.
};

} // namespace sendcheck::fuzz::program
