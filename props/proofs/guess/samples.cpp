#include "props/proofs/guess/samples.h"

#include "props/proofs/lift/semantics.h"

#include <random>

namespace sendcheck::proofs {
namespace {

constexpr std::uint64_t exhaustive_count = 12;
constexpr std::uint64_t longest_count = 300;
constexpr int random_runs = 200;
constexpr std::size_t visits_per_run = 16;

struct Shape {
  std::uint64_t lower, upper, count;
};

SearchInput input_of(const Shape& shape, std::uint64_t smallest_key) {
  SearchInput input{{}, smallest_key + shape.lower};
  for (std::uint64_t index = 0; index < shape.count; ++index) {
    input.keys.push_back(index < shape.lower   ? smallest_key + index
                         : index < shape.upper ? input.key
                                               : input.key + 1 + index - shape.upper);
  }
  return input;
}

class Sampler {
public:
  explicit Sampler(const Search& search) : search_(search) {}

  Samples run_all() && {
    for (std::uint64_t count = 0; count <= exhaustive_count; ++count) {
      for (std::uint64_t lower = 0; lower <= count; ++lower) {
        for (std::uint64_t upper = lower; upper <= count; ++upper) {
          try_shape({lower, upper, count});
        }
      }
    }
    for (int run = 0; run < random_runs; ++run) {
      const std::uint64_t count = random_() % longest_count;
      // Invariants are tight at the ends of the list.
      const std::uint64_t near_end = random_() % (std::min<std::uint64_t>(count, 2) + 1);
      const std::array lowers = {near_end, count - near_end, random_() % (count + 1)};
      const std::uint64_t lower = lowers[random_() % lowers.size()];
      const std::uint64_t matches = random_() % (run % 4 == 0 ? count + 1 : 3);
      try_shape({lower, std::min(count, lower + matches), count});
    }
    return std::move(samples_);
  }

private:
  void try_shape(const Shape& shape) {
    // Large random keys and addresses cannot be mistaken for counters.
    const SearchInput input = input_of(shape, random_() >> 2);
    // Sampling goes on after a wrong run, since the solver is slow to loosen a guess from a few.
    if (!runs_correctly(shape, input) && samples_.suspects.empty()) {
      samples_.suspects = {input_of(shape, 1), input};
    }
  }

  State<std::uint64_t> entry_state(const SearchInput& input) {
    State<std::uint64_t> state;
    for (const RegisterInfo& info : search_.program.registers) {
      state.registers.push_back(low_bits(random_(), info.width));
    }
    state[search_.key()] = input.key;
    state[search_.first()] = random_() >> 20 << 3;
    state[search_.count()] = (random_() << 32) + input.keys.size();
    return state;
  }

  bool runs_correctly(const Shape& shape, const SearchInput& input) {
    State<std::uint64_t> state = entry_state(input);
    const State<std::uint64_t> entry = state;
    const std::uint64_t first = entry[search_.first()];
    const Layout layout = search_.layout;
    const auto load = [&](std::uint64_t address, unsigned width) -> std::optional<std::uint64_t> {
      const std::uint64_t offset = address - first;
      const std::uint64_t size = shape.count * layout.stride;
      if (offset >= size || size - offset < width / 8) {
        return std::nullopt;
      }
      const bool is_key = offset % layout.stride == layout.key_offset;
      return is_key ? low_bits(input.keys[offset / layout.stride], width) : 0;
    };

    Concrete concrete;
    Status status = Status::running;
    std::map<std::size_t, std::size_t> recorded;
    for (auto left = instruction_limit(shape.count); left > 0 && status == Status::running;
         --left) {
      if (search_.program.nodes[state.node].is_loop_head &&
          recorded[state.node]++ < visits_per_run) {
        samples_.visits[state.node].push_back(
            {state.registers, entry.registers, shape.lower, shape.upper, shape.count});
      }
      status = execute(search_.program, concrete, load, state);
    }
    const std::optional<std::uint64_t> match = input.first_match();
    return status == Status::returned &&
           state[search_.result()] == (match ? first + *match * layout.stride : 0);
  }

  const Search& search_;
  std::mt19937_64 random_; ///< With the default seed, so that a proof always takes the same course.
  Samples samples_;
};

} // namespace

Samples sample(const Search& search) {
  return Sampler(search).run_all();
}

} // namespace sendcheck::proofs
