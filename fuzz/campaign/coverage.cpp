#include "fuzz/campaign/coverage.h"

#include "support/files.h"

#include <algorithm>
#include <charconv>

namespace sendcheck::fuzz {
namespace {

// "#4096\tNEW    cov: 812 ft: 5120 corp: 96/31Kb ..."
bool is_status(std::string_view line) {
  return line.starts_with('#') && line.find_first_not_of("0123456789", 1) == line.find('\t') &&
         line.find(" exec/s: ") != std::string_view::npos;
}

std::uint64_t number_after(std::string_view label, std::string_view line) {
  std::uint64_t number = 0;
  if (const std::size_t place = line.find(label); place != std::string_view::npos) {
    std::from_chars(line.begin() + place + label.size(), line.end(), number);
  }
  return number;
}

} // namespace

void CoverageSample::read(std::string_view log) {
  std::string last;
  for (const std::string& line : split(log, '\n')) {
    last = is_status(line) ? line : last;
  }
  edges = std::max(edges, number_after(" cov: ", last));
  features = std::max(features, number_after(" ft: ", last));
}

std::string without_status_lines(std::string_view log) {
  std::string rest;
  for (const std::string& line : split(log, '\n')) {
    rest += is_status(line) ? "" : line + '\n';
  }
  return rest;
}

} // namespace sendcheck::fuzz
