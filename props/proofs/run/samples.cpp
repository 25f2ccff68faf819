#include "props/proofs/run/samples.h"

#include "props/proofs/run/memory.h"

#include <algorithm>
#include <random>

namespace sendcheck::proofs {
namespace {

constexpr std::uint64_t longest_spelled_out = 12;
constexpr Integer offset_reach = power_of_two(31);

bool is_too_long_for_level_keys(const Contract& contract, const Shape& shape) {
  return contract.key.kind == KeyForm::Kind::relative &&
         shape.count * contract.stride > offset_reach / 2;
}

class Sampler {
public:
  Sampler(const Contract& contract, std::uint64_t seed) : contract_(contract), random_(seed) {}

  void add_short(std::uint64_t longest) {
    for (std::uint64_t count = 0; count <= longest; ++count) {
      for (int pass = 0; pass < (count <= 2 ? 8 : 2); ++pass) {
        for (std::uint64_t lower = 0; lower <= count; ++lower) {
          for (std::uint64_t upper = lower; upper <= count; ++upper) {
            add(pass == 0 ? plain_input(contract_, {lower, upper, count})
                          : wild_input({lower, upper, count}));
          }
        }
      }
    }
  }

  void add_null_list() {
    SearchInput input = plain_input(contract_, {0, 0, 0});
    input.first = 0;
    add(input);
  }

  // Faults and invariants are both at their tightest at the ends of the list.
  void add_some_of_length(std::uint64_t count) {
    for (const std::uint64_t lower : {count, count - 1, std::uint64_t{0}, random_() % 3,
                                      random_() % count, count - random_() % count / 8}) {
      const std::uint64_t matches = random_() % (count < 100 && random_() % 3 == 0 ? count + 1 : 3);
      add(wild_input({lower, std::min(count, lower + matches), count}));
    }
  }

  std::uint64_t next() { return random_(); }
  std::vector<SearchInput> take() && { return std::move(inputs_); }

private:
  void add(SearchInput input) {
    if (VirtualMemory(contract_, input).is_valid()) {
      inputs_.push_back(std::move(input));
    }
  }

  /// From `low` to `high`. Often at an end, where a sign changes, or alike to `near` in most bits.
  Integer pick(Integer low, Integer high, Integer near) {
    const Integer bit = power_of_two(8U << random_() % 4) >> random_() % 2;
    const std::array choices = {low,        high,      bit - random_() % 2, -Integer{random_() % 2},
                                near + bit, near - bit};
    const Integer choice = choices[random_() % choices.size()];
    return random_() % 3 != 0 && low <= choice && choice <= high
               ? choice
               : low + random_() % (high - low + 1);
  }

  void add_runs(SearchInput& input, std::uint64_t start, std::uint64_t end, Integer low,
                Integer high) {
    std::vector<Integer> keys(std::min(end - start, input.count <= longest_spelled_out ? end : 2));
    std::ranges::generate(keys, [&] { return pick(low, high, input.key); });
    std::ranges::sort(keys);
    for (std::size_t index = 0; index < keys.size(); ++index) {
      input.runs.push_back({start + (end - start) / keys.size() * index, keys[index]});
    }
  }

  // Large keys and addresses cannot be mistaken for counters.
  SearchInput wild_input(const Shape& shape) {
    SearchInput input = plain_input(contract_, shape);
    input.noise = random_() | 1;
    input.has_dirty_arguments = true;
    if (is_too_long_for_level_keys(contract_, shape)) {
      return input;
    }
    // Half of the short lists cross a multiple of 2^32.
    input.first = ((random_() % 4000 + 4) << 32) - (random_() % 2 == 0 ? 16 : random_() >> 36 << 4);
    Integer low = contract_.key.type.lowest(), high = contract_.key.type.highest();
    if (contract_.key.kind == KeyForm::Kind::relative) {
      low = input.first + (shape.count + 1) * contract_.stride - offset_reach;
      high = input.first + offset_reach - 1;
    }
    input.key =
        pick(low + (shape.lower > 0 ? 1 : 0), high - (shape.upper < shape.count ? 1 : 0), 0);
    input.runs.clear();
    add_runs(input, 0, shape.lower, low, input.key - 1);
    add_runs(input, shape.lower, std::min(shape.upper, shape.lower + 1), input.key, input.key);
    add_runs(input, shape.upper, shape.count, input.key + 1, high);
    return input;
  }

  const Contract& contract_;
  std::mt19937_64 random_;
  std::vector<SearchInput> inputs_;
};

/// Keys that the solver did not fix continue those that it did.
SearchInput input_with(const Shape& shape, Integer key, const std::map<Integer, Integer>& keys) {
  SearchInput input{shape.count, {}, key};
  const auto add_part = [&](std::uint64_t start, std::uint64_t end, Integer otherwise) {
    const auto first = keys.lower_bound(start), last = keys.lower_bound(end);
    if (start < end) {
      input.runs.push_back({start, first == last ? otherwise : first->second});
    }
    for (auto known = first; known != last; ++known) {
      if (known->second != input.runs.back().key) {
        input.runs.push_back({static_cast<std::uint64_t>(known->first), known->second});
      }
    }
  };
  add_part(0, shape.lower, key - 1);
  add_part(shape.lower, shape.upper, key);
  add_part(shape.upper, shape.count, key + 1);
  return input;
}

} // namespace

SearchInput plain_input(const Contract& contract, const Shape& shape) {
  const bool is_sloped = is_too_long_for_level_keys(contract, shape);
  const Integer step = is_sloped ? contract.stride : shape.count <= longest_spelled_out ? 1 : 0;
  const Integer start =
      contract.key.kind == KeyForm::Kind::relative ? SearchInput::usual_first + 1 : 1;
  SearchInput input{shape.count, {}, start + (step == 0 ? 1 : step * shape.lower)};
  if (shape.lower > 0) {
    input.runs.push_back({0, start, step});
  }
  if (shape.lower < shape.upper) {
    input.runs.push_back({shape.lower, input.key});
  }
  if (shape.upper < shape.count) {
    input.runs.push_back({shape.upper, input.key + 1, step});
  }
  return input;
}

std::vector<SearchInput> short_inputs(const Contract& contract, std::uint64_t longest,
                                      std::uint64_t seed) {
  Sampler sampler(contract, seed);
  sampler.add_short(longest);
  return std::move(sampler).take();
}

std::set<std::uint64_t> constants_of(const Program& program) {
  std::set<std::uint64_t> constants;
  for (const Node& node : program.nodes) {
    for (const Step& step : node.instruction.steps) {
      for (const Operand& operand : step.operands) {
        const std::uint64_t value = low_bits(operand.constant, step.width);
        constants.insert({value - 1, value, value + 1});
      }
    }
  }
  return constants;
}

std::vector<SearchInput> sample_inputs(const Program& program, const Contract& contract,
                                       std::uint64_t seed) {
  constexpr std::uint64_t longest_short = 9;
  constexpr std::size_t most_counts = 120;
  Sampler sampler(contract, seed);
  sampler.add_short(longest_short);
  sampler.add_null_list();
  const std::uint64_t longest = VirtualMemory::longest(contract);
  std::set<std::uint64_t> counts = {longest, longest - 1, longest - longest / 4, longest / 2 + 1};
  for (const unsigned exponent : {4U, 5U, 6U, 7U, 8U, 16U, 31U, 32U}) {
    const std::uint64_t power = std::uint64_t{1} << exponent;
    counts.insert(
        {power - 1, power, power + 1, power + sampler.next() % power, 10 + sampler.next() % 40});
  }
  for (const std::uint64_t constant : constants_of(program)) {
    if (counts.size() < most_counts && constant > longest_short) {
      counts.insert(constant);
    }
  }
  for (const std::uint64_t count : counts) {
    if (count > longest_short && count <= longest) {
      sampler.add_some_of_length(count);
    }
  }
  return std::move(sampler).take();
}

std::vector<SearchInput> inputs_towards(const Failure& failure, const Contract& contract) {
  const auto number = [&](Variable variable) {
    return static_cast<std::uint64_t>(Linear(variable).value_in(failure.state));
  };
  const std::uint64_t count = std::min(number(ghost::count), VirtualMemory::longest(contract));
  const Shape shape{std::min(number(ghost::lower), count), std::min(number(ghost::upper), count),
                    count};
  const Integer key = Linear(ghost::key).value_in(failure.state);
  std::vector<SearchInput> inputs;
  for (const Shape& each : {shape, Shape{count, count, count}, Shape{0, 0, count},
                            Shape{count - 1, count, count}, Shape{0, 1, count}}) {
    if (each.lower <= each.upper && each.upper <= count) {
      inputs.push_back(plain_input(contract, each));
      inputs.push_back(input_with(each, key, {}));
    }
  }
  inputs.push_back(input_with(shape, key, failure.keys));
  inputs.push_back(inputs.back());
  inputs.back().first = number(ghost::first);
  inputs.back().has_dirty_arguments = true;
  std::erase_if(
      inputs, [&](const SearchInput& input) { return !VirtualMemory(contract, input).is_valid(); });
  return inputs;
}

} // namespace sendcheck::proofs
