// Reads one line of a scenario. Where a name ends depends on what it names, so the parser asks
// for each kind of word in turn. After the first error every request gives nothing.
#pragma once

#include "scenario/scenario.h"

#include <string_view>

namespace sendcheck::scenario {

/// Why a scenario is refused, and where.
struct Refusal {
  Position position;
  std::string cause;
};

class Scanner {
public:
  Scanner(std::string_view line, std::uint32_t number) : rest_(line), position_{number, 1} {}

  /// A keyword, number or class name. It ends at `:`, `-` and `+`.
  std::string_view word();
  /// A selector or IMP name. It may hold `:`, `-` and `+`, but does not start with a sign.
  std::string_view long_word();

  bool sees(std::string_view symbol);
  bool accept(std::string_view symbol);
  bool at_end();
  /// Where the next word starts.
  Position position();

  void fail(Position position, std::string cause);
  /// Fails with "expected WHAT, found ...".
  void fail_expecting(std::string_view what);
  [[nodiscard]] const std::optional<Refusal>& error() const { return error_; }

private:
  void skip_space();
  void advance(std::size_t bytes);
  std::string_view take_name(bool is_long);

  std::string_view rest_;
  Position position_;
  std::optional<Refusal> error_;
};

bool is_keyword(std::string_view word, std::string_view lower_case_keyword);

} // namespace sendcheck::scenario
