#include "props/proofs/guess/bounds.h"

#include <algorithm>
#include <ranges>

namespace sendcheck::proofs {
namespace {

/// A tighter bound than this is weakened to it, and a looser one must be a threshold.
constexpr Integer min_limit = -65, max_limit = 8;

} // namespace

Integer Column::value_at(Integer of_variable) const {
  if (!exponent_shift) {
    return of_variable;
  }
  const Integer exponent = of_variable + *exponent_shift;
  return exponent < 0 ? 0 : power_of_two(static_cast<unsigned>(std::min<Integer>(exponent, 70)));
}

Integer Term::code() const {
  Integer sum = 0;
  for (const auto& [column, factor] : parts) {
    sum += factor * power_of_two(4 * static_cast<unsigned>(column));
  }
  return sum;
}

std::vector<Term> terms_over(const std::vector<Column>& columns, std::size_t most_parts) {
  std::vector<Term> terms = {{}};
  for (std::size_t done = 0; terms[done].parts.size() < most_parts; ++done) {
    const Term start = terms[done];
    const bool is_doubled = std::ranges::any_of(
        start.parts, [](const auto& part) { return std::abs(part.second) == 2; });
    for (std::size_t next = start.parts.empty() ? 0 : start.parts.back().first + 1;
         next < columns.size(); ++next) {
      if (!start.parts.empty() &&
          columns[start.parts.back().first].variable == columns[next].variable) {
        continue;
      }
      for (const int factor : {-1, 1, -2, 2}) {
        if (std::abs(factor) == 1 || (columns[next].may_be_doubled && !is_doubled)) {
          terms.emplace_back(start).parts.emplace_back(next, factor);
        }
      }
    }
    if (done + 1 == terms.size()) {
      break;
    }
  }
  std::erase_if(terms, [](const Term& term) {
    return term.parts.empty() || (term.parts.size() == 1 && std::abs(term.parts[0].second) == 2);
  });
  return terms;
}

Bounds::Bounds(const std::vector<const Term*>& terms) {
  for (const Term* term : terms) {
    all.push_back({term, min_limit});
  }
}

void Bounds::admit(const std::vector<Integer>& row, bool is_made_up, const Thresholds& thresholds) {
  has_states_ = true;
  bool has_lost_one = false;
  for (Bound& bound : all) {
    Integer value = 0;
    for (const auto& [column, factor] : bound.term->parts) {
      value += factor * row[column];
    }
    if (value <= bound.limit) {
      continue;
    }
    bound.limit = value;
    if (is_made_up && ++bound.times_weakened > 1) {
      bound.limit = value < -2 ? -2 : value > 2 ? std::max(value, max_limit) : value;
    }
    if (bound.limit > max_limit) {
      const auto next = thresholds(*bound.term).lower_bound(bound.limit);
      if (next == thresholds(*bound.term).end() || bound.times_weakened > 3) {
        bound.term = nullptr;
        has_lost_one = true;
      } else {
        bound.limit = *next;
      }
    }
  }
  if (has_lost_one) {
    std::erase_if(all, [](const Bound& bound) { return bound.term == nullptr; });
  }
}

void Bounds::choose(const std::vector<Bound>& given) {
  std::map<Integer, Integer> outer;
  for (const Bound& bound : given) {
    Integer& limit = outer.try_emplace(bound.term->code(), bound.limit).first->second;
    limit = std::min(limit, bound.limit);
  }
  std::map<Integer, Integer> limits = outer;
  for (Bound& bound : all) {
    const auto known = outer.find(bound.term->code());
    bound.is_chosen = known == outer.end() || bound.limit < known->second;
    if (bound.is_chosen) {
      limits[bound.term->code()] = bound.limit;
    }
  }
  for (Bound& bound : std::views::reverse(all)) {
    const Integer code = bound.term->code();
    if (bound.is_chosen && std::ranges::any_of(limits, [&](const auto& one) {
          const auto other = limits.find(code - one.first);
          return other != limits.end() && one.second + other->second <= bound.limit;
        })) {
      bound.is_chosen = false;
      limits.erase(code);
    }
  }
}

} // namespace sendcheck::proofs
