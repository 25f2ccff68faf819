#include "props/proofs/refute/bounded.h"

#include "props/proofs/check/specification.h"
#include "props/proofs/guess/samples.h"

namespace sendcheck::proofs {
namespace {

constexpr std::size_t max_queries = 30'000;
constexpr int max_offers = 16;
constexpr Integer readable_limit = 20;

Formula sorted_list(const Linear& key, int count) {
  std::vector<Formula> parts = {same(ghost::count, count)};
  for (int index = 0; index < count; ++index) {
    const Linear value = ghost::list_key(index);
    const Linear previous = index == 0 ? Linear(0) : ghost::list_key(index - 1);
    parts.push_back(within(previous, value, power_of_two(key_width)));
    parts.push_back(implies(less(index, ghost::lower), less(value, key)));
    parts.push_back(implies(within(ghost::lower, index, ghost::upper), same(value, key)));
    parts.push_back(implies(at_most(ghost::upper, index), less(key, value)));
  }
  return all_of(parts);
}

std::optional<SearchInput> input_where(Solver& solver, const Formula& wrong, const Linear& key,
                                       int count) {
  std::vector<Formula> readable = {wrong, within(1, key, readable_limit)};
  for (int index = 0; index < count; ++index) {
    readable.push_back(within(1, ghost::list_key(index), readable_limit));
  }
  const std::optional<Model> any = solver.model_of(wrong);
  if (!any) {
    return std::nullopt;
  }
  const Model model = solver.model_of(all_of(readable)).value_or(*any);
  SearchInput input{{}, static_cast<std::uint64_t>(key.value_in(model))};
  for (int index = 0; index < count; ++index) {
    const Linear value = ghost::list_key(index);
    input.keys.push_back(static_cast<std::uint64_t>(value.value_in(model)));
  }
  return input;
}

/// Runs one path to its end, and gives the condition under which that end is wrong.
Formula failure_along(Path& path, const Specification& specification, int count) {
  const Specification::KeyReader key_at = [&](Integers&, const Linear& index) {
    int known = 0;
    while (known + 1 < count && !path.decide(same(index, known))) {
      ++known;
    }
    return Linear(ghost::list_key(known));
  };
  Integers integers(path);
  State<Linear> state = specification.entry_state();
  // With a constant count, most of the arithmetic needs no solver.
  for (Linear& value : state.registers) {
    value = value.substitute({{ghost::count, count}});
  }
  Status status = Status::running;
  for (auto left = instruction_limit(static_cast<std::size_t>(count));
       left > 0 && status == Status::running; --left) {
    status = specification.execute(integers, key_at, state);
  }
  if (status != Status::returned) {
    return all_of({});
  }
  return negation(
      all_of({specification.finds_first_match(state), specification.null_when_absent(state)}));
}

} // namespace

void find_short_failures(const Search& search,
                         const std::function<bool(const SearchInput&)>& accept) {
  const Specification specification(search);
  const Linear key = specification.entry_value(search.key());
  Solver solver(max_queries);
  solver.assume(specification.precondition());
  int offers = 0;
  bool done = false;
  for (int count = 0; count <= max_unrolled_count && !done; ++count) {
    const Solver::Scope scope(solver);
    solver.assume(sorted_list(key, count));
    Path::explore(solver, [&](Path& path) {
      const Formula wrong = failure_along(path, specification, count);
      if (const std::optional<SearchInput> input = input_where(solver, wrong, key, count)) {
        done = accept(*input) || ++offers == max_offers;
      }
      return !done;
    });
  }
}

} // namespace sendcheck::proofs
