// What each step does, as C. Each *_statements.cpp has the steps of one header in scenario/, but
// for the loads, which are in load_statements.cpp.
#pragma once

#include "fuzz/program/program.h"
#include "support/escaping.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sendcheck::fuzz::program {

class Program::Statements {
public:
  Statements(Program& program, const scenario::Step& step, bool is_observed)
      : program_(program), step_(step), is_observed_(is_observed) {}

  // load_statements.cpp
  std::string operator()(const scenario::LoadClass& step) const;
  std::string operator()(const scenario::LoadCategory& step) const;
  std::string operator()(const scenario::BeginImage& /*its end loads it*/) const { return {}; }
  std::string operator()(const scenario::EndImage& step) const;
  std::string operator()(const scenario::SmallLists& step) const;

  // class_statements.cpp
  std::string operator()(const scenario::Allocate& step) const;
  std::string operator()(const scenario::Register& step) const;
  std::string operator()(const scenario::Dispose& step) const;
  std::string operator()(const scenario::Add& step) const;
  std::string operator()(const scenario::Replace& step) const;
  std::string operator()(const scenario::Set& step) const;
  std::string operator()(const scenario::Exchange& step) const;
  std::string operator()(const scenario::Reparent& step) const;
  std::string operator()(const scenario::SetClass& step) const;
  std::string operator()(const scenario::Flush& step) const;
  std::string operator()(const scenario::Constant& step) const;
  std::string operator()(const scenario::PadSelectors& step) const;
  std::string operator()(const scenario::OrderSelectors& step) const;
  std::string operator()(const scenario::Responds& step) const;
  std::string operator()(const scenario::Return& /*the body's function returns it*/) const {
    return {};
  }

  // call_statements.cpp
  std::string operator()(const scenario::Send& step) const;
  std::string operator()(const scenario::Declare& step) const;
  std::string operator()(const scenario::Throw& step) const;
  std::string operator()(const scenario::Catch& /*the later steps get a TRY*/) const { return {}; }
  std::string operator()(const scenario::MakeBlock& /*see imp_value()*/) const { return {}; }
  std::string operator()(const scenario::NameForwarder& /*likewise*/) const { return {}; }
  std::string operator()(const scenario::Redirect& step) const;
  std::string operator()(const scenario::Save& step) const;
  std::string operator()(const scenario::Invoke& step) const;

  // object_statements.cpp
  std::string operator()(const scenario::NewObject& step) const;
  std::string operator()(const scenario::NewTagged& step) const;
  std::string operator()(const scenario::Destroy& step) const;
  std::string operator()(const scenario::Associate& step) const;
  std::string operator()(const scenario::GetAssociation& step) const;
  std::string operator()(const scenario::Own& step) const;
  std::string operator()(const scenario::Dissociate& step) const;
  std::string operator()(const scenario::Synchronize& step) const;
  std::string operator()(const scenario::AddCounting& step) const;
  std::string operator()(const scenario::Retain& step) const;
  std::string operator()(const scenario::Release& step) const;
  std::string operator()(const scenario::Alloc& step) const;

  // query_statements.cpp
  std::string operator()(const scenario::GetMethod& step) const;
  std::string operator()(const scenario::ListMethods& step) const;
  std::string operator()(const scenario::FindClass& step) const;
  std::string operator()(const scenario::ListClasses& step) const;
  std::string operator()(const scenario::GetLinks& step) const;
  std::string operator()(const scenario::AuditIvars& step) const;
  std::string operator()(const scenario::AuditProtocols& step) const;
  std::string operator()(const scenario::AuditCalls& step) const;
  std::string operator()(const scenario::GetClass& step) const;

private:
  using ClassId = scenario::ClassId;
  using SelectorId = scenario::SelectorId;
  using Side = scenario::Side;

  static std::string call(std::string_view function, const auto&... arguments) {
    return fmt::format("{}({})", function,
                       fmt::join(std::array{fmt::format("{}", arguments)...}, ", "));
  }
  [[nodiscard]] std::string noted(const char* helper, const std::string& result,
                                  const auto&... more) const {
    return is_observed_ && program_.has(helper) ? call(helper, more..., result) : result;
  }

  // statements.cpp
  [[nodiscard]] std::string cls(ClassId id) const { return spelling_.variable(id); }
  [[nodiscard]] std::string name(ClassId id) const { return spelling_.address(id); }
  [[nodiscard]] std::string class_name(ClassId id) const;
  [[nodiscard]] std::string holder(ClassId id, Side side) const;
  [[nodiscard]] std::string instance(ClassId id) const;
  [[nodiscard]] std::string receiver(ClassId id, Side side) const;
  [[nodiscard]] std::string selector_name(SelectorId id) const;
  [[nodiscard]] std::string types_of(SelectorId id) const;

  [[nodiscard]] std::string lists(const std::vector<scenario::Entry>& entries) const;
  [[nodiscard]] std::string member(const scenario::Action& action) const;
  [[nodiscard]] std::string due_loads(const Launch& launch) const;

  [[nodiscard]] std::string old_class(const scenario::Action& step,
                                      const std::string& result) const;
  [[nodiscard]] std::string find(ClassId id, scenario::Method method) const;
  [[nodiscard]] std::string install(const char* function, ClassId id, scenario::Entry entry) const;

  [[nodiscard]] std::string send(const scenario::Send& step) const;

  [[nodiscard]] std::string object(ClassId id) const;
  [[nodiscard]] std::string key(scenario::Method method) const;

  Program& program_;
  const scenario::Step& step_;
  bool is_observed_;
  const scenario::Names& names_ = program_.scenario_.names;
  const Spelling& spelling_ = program_.spelling_;
};

} // namespace sendcheck::fuzz::program
