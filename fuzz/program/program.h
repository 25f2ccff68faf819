// A scenario as a program, in any dialect. The caller writes main(), and says through its snippets
// what is done with the events.
#pragma once

#include "fuzz/program/dialect.h"
#include "fuzz/program/plan.h"
#include "fuzz/program/snippets.h"

namespace sendcheck::fuzz::program {

struct Style {
  const Dialect& dialect;
  Language language;
  std::string_view snippets; ///< The file that has note() and its like.
  /// Those of the snippets; each helper that is to be given a step's result, such as `answer`; and
  /// short_names, message_syntax and classes_by_name.
  Features features;
};

class Program {
public:
  Program(const scenario::Scenario& scenario, Style style);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] Snippets& snippets() { return snippets_; }

  /// Indented lines. Only if `is_observed` do they note the step's own result. In statements.cpp.
  std::string statement(const scenario::Step& step, bool is_observed);
  /// The whole source. `main` is that function's body.
  std::string finish(const std::string& main) &&;

private:
  class Statements;

  [[nodiscard]] bool has(std::string_view feature) const {
    return style_.features.contains(feature);
  }
  [[nodiscard]] std::string subjects() const;
  [[nodiscard]] std::string imps() const;
  [[nodiscard]] std::string messages() const;
  [[nodiscard]] std::string implementations() const;
  std::string bodies();

  const scenario::Scenario& scenario_;
  Style style_;
  Spelling spelling_;
  Plan plan_;
  Snippets snippets_;
  std::vector<std::string> super_sends_; ///< A category for each `[super m]`.
};

} // namespace sendcheck::fuzz::program
