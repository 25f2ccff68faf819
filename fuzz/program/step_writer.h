// Turns steps into statements, and collects the classes and categories that they need.
#pragma once

#include "fuzz/program/plan.h"

namespace sendcheck::fuzz::objc {

class StepWriter {
public:
  StepWriter(const scenario::Names& names, const Spelling& spelling, const Plan& plan)
      : names_(names), spelling_(spelling), plan_(plan) {}

  /// One line of code. Top-level steps must come first and in order: the loader follows it.
  std::string statement(const scenario::Step& step);

  /// Every @interface and @implementation that the statements so far depend on.
  [[nodiscard]] std::string definitions() const;

private:
  std::string code(const scenario::LoadClass& step);
  std::string code(const scenario::LoadCategory& step);
  std::string code(const scenario::Send& step);

  void define_at_start(const scenario::Action& action);
  std::string define_stand_in(const std::string& name, std::span<const scenario::Entry> entries,
                              const std::string& interface, const std::string& implementation);
  std::string define_super_send(const scenario::Send& step);
  std::string new_name(const std::string& stem);

  [[nodiscard]] std::string method(const scenario::Entry& entry, const std::string& name) const;
  [[nodiscard]] std::string arguments(scenario::ClassId target, scenario::Method method) const;

  const scenario::Names& names_;
  const Spelling& spelling_;
  const Plan& plan_;
  std::string at_start_;
  std::string super_sends_;
  std::string stand_ins_;
  std::size_t names_made_ = 0;
};

} // namespace sendcheck::fuzz::objc
