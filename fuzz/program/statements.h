// A scenario's steps as C statements.
#pragma once

#include "fuzz/program/dialect.h"
#include "fuzz/program/spelling.h"

#include <set>

namespace sendcheck::fuzz::evidence {

enum class Language : std::uint8_t { c, objective_c };

/// The functions that a statement may call, and that the program must then define.
enum class Helper : std::uint8_t {
  methods,
  load_class,
  load_category,
  instance,
  send,
  lookup,
  call,
  super,
  raw_super,
  answer,
  old_imp,
};

/// Results that a program compares only if the failure is about them, to keep it short.
struct Checks {
  bool old_values = false;
  bool send_results = false;
  bool creation = false;
};

/// The names as the program has them: identifiers, but for the selectors.
scenario::Names program_names(const scenario::Scenario& scenario);

class Statements {
public:
  Statements(const scenario::Scenario& scenario, Language language, Checks checks);

  /// Lines without indentation. If `observed`, they note the step's own results.
  std::vector<std::string> of(const scenario::Action& action, bool observed);

  [[nodiscard]] const scenario::Names& names() const { return names_; }
  [[nodiscard]] std::string variable(scenario::ClassId id) const;
  [[nodiscard]] std::string selector(scenario::SelectorId id) const;
  [[nodiscard]] bool uses(Helper helper) const { return helpers_.contains(helper); }
  /// The IMPs that statements name, and that must therefore be functions.
  [[nodiscard]] const std::set<scenario::ImpId>& functions() const { return functions_; }

private:
  using Lines = std::vector<std::string>;

  Lines write(const scenario::LoadClass& step);
  Lines write(const scenario::LoadCategory& step);
  Lines write(const scenario::Allocate& step);
  Lines write(const scenario::Register& step);
  Lines write(const scenario::Dispose& step);
  Lines write(const scenario::Add& step);
  Lines write(const scenario::Replace& step);
  Lines write(const scenario::Set& step);
  Lines write(const scenario::Exchange& step);
  Lines write(const scenario::Reparent& step);
  Lines write(const scenario::Flush& step);
  Lines write(const scenario::Constant& step);
  Lines write(const scenario::PadSelectors& step);
  Lines write(const scenario::OrderSelectors& step);
  Lines write(const scenario::Send& step);
  Lines write(const scenario::Responds& step);
  static Lines write(const scenario::Return& step);

  std::string call(Helper helper, std::string_view function, const std::string& arguments);
  std::string answered(const std::string& expression);
  std::string given_back(const std::string& expression);
  std::string function(scenario::ImpId id);
  std::string lists(const std::vector<scenario::Entry>& entries);
  std::string method_arguments(scenario::ClassId target, scenario::Entry entry);
  [[nodiscard]] std::string holder(scenario::ClassId id, scenario::Side side) const;
  [[nodiscard]] std::string find_method(scenario::ClassId id, scenario::Method method) const;

  scenario::Names names_;
  objc::Spelling spelling_;
  Language language_;
  Checks checks_;
  bool observed_ = false;
  std::set<Helper> helpers_;
  std::set<scenario::ImpId> functions_;
};

} // namespace sendcheck::fuzz::evidence
