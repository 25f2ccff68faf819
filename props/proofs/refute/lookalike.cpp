#include "props/proofs/refute/lookalike.h"

#include "props/proofs/run/lifted_run.h"
#include "props/proofs/run/memory.h"
#include "props/proofs/run/samples.h"

#include <algorithm>
#include <utility>

namespace sendcheck::proofs {
namespace {

using Kind = Parameter::Kind;

const std::vector<Finds> all_finds = {Finds::first, Finds::last,  Finds::lower,
                                      Finds::upper, Finds::floor, Finds::any};
const std::vector<IntegerType> wide_types = {{32, false}, {32, true}, {64, false}, {64, true}};

std::vector<Parameters> all_parameters() {
  std::vector<Parameters> lists = {{{Kind::first}, {Kind::end}}};
  for (const IntegerType type : wide_types) {
    lists.push_back({{Kind::first}, {Kind::count, type}});
  }
  for (const std::uint32_t entries : {4U, 8U, 16U}) {
    for (std::uint32_t count = 0; count < entries; count += 4) {
      lists.push_back({{.kind = Kind::header, .count_offset = count, .entries_offset = entries}});
    }
  }
  std::vector<Parameters> all;
  for (const Kind key : {Kind::key, Kind::key_address}) {
    for (Parameters list : lists) {
      list.insert(list.begin(), {key});
      do {
        all.push_back(list);
      } while (std::ranges::next_permutation(list, {}, &Parameter::kind).found);
    }
  }
  return all;
}

std::vector<KeyForm> all_keys() {
  std::vector<KeyForm> all;
  for (unsigned width = 64; width >= 8; width /= 2) {
    all.insert(all.end(), {{.type = {width, false}}, {.type = {width, true}}});
  }
  all.insert(all.end(), {{KeyForm::Kind::relative}, {KeyForm::Kind::relative_indirect}});
  for (std::uint32_t offset = 0; offset <= 24; offset += 8) {
    all.push_back({.kind = KeyForm::Kind::pointer, .offset = offset});
  }
  return all;
}

std::vector<Returns> all_returns() {
  return {{},
          {IntegerType{64, true}},
          {IntegerType{64, false}},
          {IntegerType{32, false}},
          {IntegerType{32, true}}};
}

/// Replaces each contract by one for each choice of a part, unless that part was given.
template <class Part>
void vary(std::vector<Contract>& contracts, Part Contract::* part, bool is_given,
          const std::vector<Part>& choices) {
  for (const Contract& contract :
       is_given ? std::vector<Contract>() : std::exchange(contracts, {})) {
    for (const Part& choice : choices) {
      contracts.emplace_back(contract).*part = choice;
    }
  }
}

int distance(const Contract& a, const Contract& b) {
  return (a.key_offset != b.key_offset) + (a.parameters != b.parameters) + (a.key != b.key) +
         (a.finds != b.finds) + (a.returns != b.returns);
}

} // namespace

Lookalikes::Lookalikes(Program program) : program_(std::move(program)) {
  drop_dead_steps(program_, {&program_.architecture->result, 1}, 64);
}

// The contracts differ only in what the result means, so one run serves them all.
std::vector<Contract> Lookalikes::kept_on_short_lists(const std::vector<Contract>& alike) const {
  std::vector<Contract> kept = alike;
  Contract whole = alike[0];
  whole.returns = {};
  const auto narrow_down = [&](const std::vector<SearchInput>& inputs) {
    for (auto input = inputs.begin(); input != inputs.end() && !kept.empty(); ++input) {
      const RunOutcome outcome = run_lifted(program_, whole, *input);
      std::erase_if(kept, [&](const Contract& each) {
        return outcome.ending != RunOutcome::Ending::returned || outcome.breaks(each, *input);
      });
    }
  };
  narrow_down({plain_input(whole, {1, 2, 3}), plain_input(whole, {2, 3, 3})});
  if (!kept.empty()) {
    narrow_down(short_inputs(whole, 4));
  }
  return kept;
}

bool Lookalikes::seems_to_keep(const Contract& contract) const {
  return contract.key_fits() && !kept_on_short_lists({contract}).empty() &&
         std::ranges::none_of(sample_inputs(program_, contract), [&](const SearchInput& input) {
           return run_lifted(program_, contract, input).breaks(contract, input);
         });
}

bool Lookalikes::seems_to_search(Contract contract) const {
  std::vector<Contract> alike = {std::move(contract)};
  vary(alike, &Contract::finds, false, all_finds);
  return !kept_on_short_lists(alike).empty();
}

std::optional<Contract> Lookalikes::nearest(const Contract& broken,
                                            const ContractFlags& given) const {
  constexpr std::uint32_t last_offset = 32;
  constexpr std::size_t most_tries = 24;
  std::vector<std::uint32_t> offsets = {broken.key_offset};
  for (std::uint32_t offset = 0; offset < std::min(broken.stride, last_offset);
       offset += broken.stride > 8 ? 4 : 1) {
    offsets.push_back(offset);
  }
  std::vector<Contract> calls = {broken};
  std::multimap<int, Contract> kept; // By their distance.
  vary(calls, &Contract::parameters, given.parameters.has_value(), all_parameters());
  vary(calls, &Contract::key, given.key.has_value(), all_keys());
  vary(calls, &Contract::key_offset, given.key_offset.has_value(), offsets);
  for (const Contract& call : calls) {
    const SearchInput input = plain_input(call, {1, 2, 3});
    if (!call.key_fits() || call.longest() < input.count ||
        run_lifted(program_, call, input).ending != RunOutcome::Ending::returned) {
      continue;
    }
    std::vector<Contract> alike = {call};
    vary(alike, &Contract::finds, given.finds.has_value(), all_finds);
    vary(alike, &Contract::returns, given.returns.has_value(), all_returns());
    for (const Contract& each : kept_on_short_lists(alike)) {
      kept.emplace(distance(each, broken), each);
    }
  }
  kept.erase(0);
  std::size_t tries = 0;
  for (auto each = kept.begin(); each != kept.end() && tries++ < most_tries; ++each) {
    if (seems_to_keep(each->second)) {
      return each->second;
    }
  }
  return {};
}

} // namespace sendcheck::proofs
