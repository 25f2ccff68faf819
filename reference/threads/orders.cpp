#include "reference/threads/orders.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace sendcheck::reference {
namespace {

constexpr std::size_t most_states = 200'000;

// Changes are put in one order. A lookup only has to fit some state of that order, and not one
// later than an earlier lookup did: a change reaches the caches of a subtree one by one.
class OrderSearch {
public:
  explicit OrderSearch(const std::vector<Operation>& operations) : operations_(operations) {}

  std::optional<Misfit> run() && {
    const State start{{}, std::vector<bool>(operations_.size())};
    return completes(start, Answers(operations_.size())) ? std::nullopt
                                                         : std::optional(std::move(furthest_));
  }

private:
  struct State {
    World world;
    std::vector<bool> is_done;
    auto operator<=>(const State&) const = default;
  };
  using Answers = std::vector<std::set<std::string>>;

  // The unfinished operation that ends first, or the number of operations.
  [[nodiscard]] std::size_t most_urgent(const State& state, bool changes_only) const {
    std::size_t first = operations_.size();
    for (std::size_t index = 0; index < operations_.size(); ++index) {
      if (!state.is_done[index] && (operations_[index].is_change || !changes_only) &&
          operations_[index].end < end_of(first)) {
        first = index;
      }
    }
    return first;
  }

  [[nodiscard]] Time end_of(std::size_t index) const {
    return index < operations_.size() ? operations_[index].end : std::numeric_limits<Time>::max();
  }

  [[nodiscard]] bool is_due(const State& state, std::size_t index, Time horizon) const {
    const Operation& operation = operations_[index];
    return !state.is_done[index] && operation.begin < horizon &&
           (!operation.after || state.is_done[*operation.after]);
  }

  bool take(State& state, std::size_t index, Answers& answers) const {
    std::string answer = operations_[index].answer(state.world);
    const bool fits = answer == operations_[index].observed;
    state.is_done[index] = fits;
    if (!fits) {
      answers[index].insert(std::move(answer));
    }
    return fits;
  }

  bool completes(State state, Answers answers) {
    const Time next_change_ends = end_of(most_urgent(state, true));
    for (std::size_t index = 0; index < operations_.size(); ++index) {
      if (!operations_[index].is_change && is_due(state, index, next_change_ends)) {
        take(state, index, answers);
      }
    }
    const std::size_t urgent = most_urgent(state, false);
    if (urgent == operations_.size()) {
      return true;
    }
    if (!tried_.insert(state).second) {
      return false;
    }
    if (tried_.size() > most_states) {
      throw std::length_error("too many changes overlap to try their orders");
    }
    for (std::size_t index = 0; index < operations_.size(); ++index) {
      if (operations_[index].is_change && is_due(state, index, end_of(urgent))) {
        if (State next = state; take(next, index, answers) && completes(std::move(next), answers)) {
          return true;
        }
      }
    }
    if (const auto done = std::ranges::count(state.is_done, true); done > most_done_) {
      most_done_ = done;
      furthest_ = {urgent, std::move(answers[urgent])};
    }
    return false;
  }

  const std::vector<Operation>& operations_;
  std::set<State> tried_;
  std::ptrdiff_t most_done_ = -1;
  Misfit furthest_{};
};

} // namespace

std::optional<Misfit> find_misfit(const std::vector<Operation>& operations) {
  return OrderSearch(operations).run();
}

} // namespace sendcheck::reference
