#include "cli/results/results.h"

#include <algorithm>
#include <array>

namespace sendcheck::cli {

std::string_view name_of(Status status) {
  static constexpr std::array names{"passed", "undecided", "failed", "refused"};
  return names.at(static_cast<std::size_t>(status));
}

Status Suite::status() const {
  Status status = cases.empty() ? Status::undecided : Status::passed;
  for (const Case& one : cases) {
    status = std::max(status, one.status);
  }
  return status;
}

std::size_t Suite::count(Status status) const {
  return static_cast<std::size_t>(std::count_if(
      cases.begin(), cases.end(), [&](const Case& one) { return one.status == status; }));
}

double Suite::seconds() const {
  double total = 0;
  for (const Case& one : cases) {
    total += one.seconds;
  }
  return total;
}

std::string Suite::counts() const {
  std::string text = std::to_string(count(Status::passed)) + " passed, " +
                     std::to_string(count(Status::failed)) + " failed";
  for (const auto& [status, word] :
       {std::pair{Status::undecided, " undecided"}, {Status::bad_input, " refused"}}) {
    if (count(status) > 0) {
      text += ", " + std::to_string(count(status)) + word;
    }
  }
  return text;
}

Status worst(const std::vector<Suite>& suites) {
  Status status = Status::passed;
  for (const Suite& suite : suites) {
    status = std::max(status, suite.status());
  }
  return status;
}

int exit_code(Status status) {
  static constexpr std::array codes{0, 3, 1, 2};
  return codes.at(static_cast<std::size_t>(status));
}

} // namespace sendcheck::cli
