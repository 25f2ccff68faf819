#include "props/proofs/report/prove.h"

#include "props/proofs/elf/elf_file.h"
#include "props/proofs/refute/lookalike.h"
#include "props/proofs/report/assumptions.h"
#include "props/proofs/report/contract_text.h"
#include "props/proofs/report/undecided.h"
#include "props/proofs/search/choose_contract.h"
#include "props/proofs/search/judge.h"
#include "props/proofs/types/names.h"

#include <algorithm>
#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

void add_hints(const Program& program, const Contract& broken, const ContractFlags& given,
               Report& report) {
  constexpr std::uint64_t long_list = 100;
  const Lookalikes lookalikes(program);
  Contract shorter = broken;
  shorter.max_count = report.counterexample->count - 1;
  if (report.counterexample->count > long_list && lookalikes.seems_to_keep(shorter)) {
    report.hints.push_back(
        fmt::format("No shorter list was found to fail. If yours are shorter, try: --max-count {}",
                    *shorter.max_count));
  }
  if (const std::optional<Contract> other = lookalikes.nearest(broken, given)) {
    report.hints.push_back(
        fmt::format("It behaves like another contract. If that is the one that you mean, add: {}",
                    flags_of(*other, broken)));
  }
}

// A file that cannot be read gets its verdict from each proof.
bool surely_lacks(const std::filesystem::path& file, const std::string& symbol) try {
  const Library library = read_library(file);
  return !library.symbols.contains(symbol) && !library.unusable.contains(symbol);
} catch (const Undecided&) {
  return false;
}

} // namespace

std::vector<SearchTarget> shipped_searches(const std::filesystem::path& runtime_library) {
  std::vector<SearchTarget> targets;
  const auto add = [&](const char* symbol, const Contract& contract, const char* sorted_by) {
    targets.push_back({runtime_library,
                       symbol,
                       {contract.stride, contract.key_offset, contract.parameters, contract.key,
                        contract.finds, contract.returns},
                       sorted_by});
  };
  for (const char* symbol : {"sendcheck_find_method", "sendcheck_find_method_branchless"}) {
    add(symbol, {.stride = 24}, "tested by the property `sort-stability`");
  }
  // The first release has no small lists.
  if (const char* small = "sendcheck_find_small_method"; !surely_lacks(runtime_library, small)) {
    add(small, {.stride = 12, .key = parse_key("relative-indirect")}, "tested by runtime_test");
  }
  return targets;
}

Report prove_search(const SearchTarget& target, bool keep_queries) {
  const std::string subject =
      fmt::format("{} in {}", target.symbol, target.binary.filename().string());
  return timed_report(subject, [&](Report& report) {
    const std::string symbol = symbol_for(target.binary, target.symbol);
    const Code code = read_code(target.binary, symbol);
    const Program program = lift(code);
    const auto [contract, notes] = choose_contract(target, symbol, program);
    report.contract = {flags_of(contract), "it must return " + result_in_words(contract)};
    report.contract.insert(report.contract.end(), notes.begin(), notes.end());
    judge_search(code, Search(program, contract), keep_queries ? &report.queries : nullptr, report);
    if (report.counterexample) {
      add_hints(program, contract, target.flags, report);
    } else {
      report.assumptions = contract_assumptions(code.machine, contract, target.sorted_by);
      const auto is_memset = [&](const Node& node) {
        return code.is_memset(node.instruction.address);
      };
      if (std::ranges::any_of(program.nodes, is_memset)) {
        report.assumptions.push_back({"memset does what the C standard says", "trusted"});
      }
    }
  });
}

} // namespace sendcheck::proofs
