// A scenario as a program, in any dialect. The caller writes main(), and says through its snippets
// what is done with the events.
#pragma once

#include "fuzz/program/dialect.h"
#include "fuzz/program/launches.h"
#include "fuzz/program/layouts.h"
#include "fuzz/program/plan.h"
#include "fuzz/program/snippets.h"
#include "reference/model/predict.h"

namespace sendcheck::fuzz::program {

struct Style {
  const Dialect& dialect;
  Language language;
  std::string_view snippets; ///< The file that has note() and its like.
  /// Those of the snippets; each helper that is to be given a step's result, such as `answer`; and
  /// short_names, message_syntax and classes_by_name. With `siblings`, a step asks each of the
  /// runtime's calls that should agree, as an adapter does. The program adds what the scenario
  /// needs.
  Features features;
  std::vector<reference::ImpUse> imps;
  /// The words in which the snippets note an event.
  std::string (*wording)(const scenario::Names& names, const scenario::Event& event);
  bool is_load_order_free = false; ///< Even in one image.
};

class Program {
public:
  Program(const scenario::Scenario& scenario, Style style);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] Snippets& snippets() { return snippets_; }
  /// Its snippets take the place of those with their names.
  void add_snippets(std::string_view file) { snippets_.add(snippet_file(file), style_.features); }
  [[nodiscard]] const Launches& launches() const { return launches_; }

  /// Indented lines. Unless `is_observed`, they need not note the step's own result. With
  /// `catches`, an exception ends there. In statements.cpp.
  std::string statement(const scenario::Step& step, bool is_observed, bool catches = true);
  /// Lines that free what the scenario has left, and reset the runtime.
  [[nodiscard]] std::string taking_down() const;
  /// The whole source. `main` is that function's body, and `helpers` are functions that it calls.
  std::string finish(const std::string& main, const std::string& helpers = {}) &&;

private:
  class Statements;

  [[nodiscard]] bool has(std::string_view feature) const {
    return style_.features.contains(feature);
  }
  [[nodiscard]] bool has_open_order(const Launch& launch) const {
    return launch.has_open_order(style_.is_load_order_free);
  }
  void settle_features();
  void gather_snippets();
  [[nodiscard]] std::string subjects() const;
  [[nodiscard]] std::string messages() const;
  [[nodiscard]] std::string implementations() const;
  [[nodiscard]] std::string body_heading(scenario::ImpId id) const;
  std::string bodies();

  // imps.cpp
  void settle_imps();
  [[nodiscard]] std::string block_variable(scenario::ImpId id) const;
  /// An expression of type IMP.
  [[nodiscard]] std::string imp_value(scenario::ImpId id) const;
  [[nodiscard]] std::string function(const scenario::CallShape& shape, const ImpText& imp) const;
  [[nodiscard]] std::string block(scenario::ImpId id, ImpText imp) const;
  [[nodiscard]] std::string imps() const;

  const scenario::Scenario& scenario_;
  Style style_;
  Spelling spelling_;
  Plan plan_;
  Layouts layouts_;
  Launches launches_;
  Snippets snippets_;
  std::vector<std::string> super_sends_; ///< A category for each `[super m]`.
};

} // namespace sendcheck::fuzz::program
