#include "props/proofs/refute/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sendcheck::proofs {
namespace {

constexpr std::uint64_t longest_spelled_out = 16;

std::string key_text(Integer key) {
  return key < 0x10000 ? fmt::format("{}", key) : fmt::format("{:#x}", key);
}

std::string list_text(const SearchInput& input) {
  std::vector<std::string> items;
  if (input.count <= longest_spelled_out) {
    for (std::uint64_t index = 0; index < input.count; ++index) {
      items.push_back(key_text(input.key_at(index)));
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  for (auto run = input.runs.begin(); run != input.runs.end(); ++run) {
    const std::uint64_t length =
        (run + 1 == input.runs.end() ? input.count : run[1].start) - run->start;
    items.push_back(length == 1      ? key_text(run->key)
                    : run->step == 0 ? fmt::format("{} times {}", length, key_text(run->key))
                                     : fmt::format("{} keys from {} in steps of {}", length,
                                                   key_text(run->key), run->step));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

const char* nothing(const Contract& contract) {
  return !contract.returns.index ? "null" : contract.returns.index->is_signed ? "-1" : "all ones";
}

std::string expected_text(const Contract& contract, const SearchInput& input) {
  const auto [first, end] = right_answers(contract.finds, input);
  return first == end       ? nothing(contract)
         : first + 1 == end ? fmt::format("index {}", first)
                            : fmt::format("an index from {} to {}", first, end - 1);
}

std::string actual_text(const Contract& contract, const SearchInput& input,
                        const RunOutcome& outcome) {
  const auto offset = static_cast<std::int64_t>(outcome.value - input.first);
  if (outcome.ending == RunOutcome::Ending::bad_read) {
    // Far from any list, an offset says less than the address.
    return outcome.value < 1 << 20 || -outcome.value < 1 << 20
               ? fmt::format("reads address {:#x}, which is outside the list", outcome.value)
               : fmt::format("reads {}, {} bytes from its start",
                             offset < 0 ? "before the list" : "past the end", offset);
  }
  if (outcome.ending != RunOutcome::Ending::returned) {
    return fmt::format("never ends: it repeats itself, and is still running after {} instructions",
                       outcome.instructions);
  }
  bool is_between_entries = false;
  const std::optional<Integer> index =
      index_in(outcome.value, contract, input, &is_between_entries);
  if (!contract.returns.index && index && outcome.value < 1 << 20) {
    return fmt::format("the number {}, which is no pointer", outcome.value);
  }
  return !index               ? nothing(contract)
         : is_between_entries ? fmt::format("a pointer {} bytes from the list's start", offset)
                              : fmt::format("index {}", *index);
}

} // namespace

Counterexample counterexample_of(const Contract& contract, const SearchInput& input,
                                 const RunOutcome& outcome) {
  Counterexample example{input.count, list_text(input), key_text(input.key),
                         expected_text(contract, input), actual_text(contract, input, outcome)};
  if (input.first != SearchInput::usual_first || contract.key.kind == KeyForm::Kind::relative) {
    example.list +=
        input.first == 0 ? ", given as null" : fmt::format(", at address {:#x}", input.first);
  }
  if (input.has_dirty_arguments) {
    example.actual += " when the unused half of an argument's register is not zero";
  } else if (input.noise != 0) {
    example.actual += " when the entries' other fields and the other registers are not zero";
  }
  return example;
}

} // namespace sendcheck::proofs
