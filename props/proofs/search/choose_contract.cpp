#include "props/proofs/search/choose_contract.h"

#include "props/proofs/refute/lookalike.h"
#include "props/proofs/report/contract_text.h"
#include "props/proofs/types/readings.h"
#include "support/errors.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <functional>

namespace sendcheck::proofs {
namespace {

constexpr std::uint32_t max_stride = 1U << 20;
constexpr std::size_t most_listed = 12;

void check_limits(const Contract& contract, const Program& program) {
  if (contract.stride > max_stride) {
    throw InputError(fmt::format("the stride must be at most {} bytes", max_stride));
  }
  if (!contract.key_fits()) {
    throw InputError(
        fmt::format("a key field of {} bytes at offset {} does not fit in a stride of {} bytes",
                    contract.key.field_size(), contract.key_offset, contract.stride));
  }
  if (const std::size_t most = program.architecture->arguments.size();
      contract.parameters.size() > most) {
    throw InputError(
        fmt::format("--params may have at most {} arguments on {}, as only those are in registers",
                    most, program.architecture->name));
  }
}

/// Those that keep a default wherever some reading does.
std::vector<Contract> nearest_to_defaults(std::vector<Contract> readings) {
  const auto prefer = [&](const auto& is_default) {
    if (std::ranges::any_of(readings, is_default)) {
      std::erase_if(readings, std::not_fn(is_default));
    }
  };
  prefer([](const Contract& each) { return each.key.kind == KeyForm::Kind::plain; });
  prefer([](const Contract& each) { return each.parameter(Parameter::Kind::key) != nullptr; });
  prefer([](const Contract& each) { return each.key_offset == 0; });
  prefer([](const Contract& each) { return each.key.offset == 0; });
  prefer([](const Contract& each) {
    return std::ranges::equal(each.parameters, Contract().parameters, {}, &Parameter::kind,
                              &Parameter::kind);
  });
  // Of two pointers, the one to the larger type is taken for the list.
  const std::uint32_t widest = std::ranges::max(readings, {}, &Contract::stride).stride;
  prefer([&](const Contract& each) { return each.stride == widest; });
  return readings;
}

ChosenContract choose_among(const std::vector<Contract>& readings, const Contract& given,
                            const Lookalikes& lookalikes) {
  std::vector<Contract> searching;
  std::ranges::copy_if(readings, std::back_inserter(searching),
                       [&](const Contract& each) { return lookalikes.seems_to_search(each); });
  const auto searches = [&](const Contract& each) {
    return std::ranges::count(searching, each) != 0;
  };
  const std::vector<Contract> usual = nearest_to_defaults(readings);
  std::vector<std::string> choices;
  // A default must not make a right function look wrong.
  if (usual.size() == 1 && (searches(usual[0]) || searching.empty())) {
    for (const Contract& other : readings) {
      if (other != usual[0] && choices.size() < most_listed) {
        choices.push_back(flags_of(other, usual[0]));
      }
    }
    return {usual[0],
            {fmt::format("defaults settled the rest; the types also allow: {}",
                         fmt::join(choices, "; "))}};
  }
  std::vector<Contract> ordered = searching;
  std::ranges::remove_copy_if(readings, std::back_inserter(ordered), searches);
  ordered.resize(std::min(ordered.size(), most_listed));
  for (const Contract& each : ordered) {
    const std::string flags = flags_of(each, given);
    choices.push_back((flags.empty() ? flags_of(each) : flags) +
                      (searches(each) ? "   (the code behaves like this one)" : ""));
  }
  throw InputError(fmt::format("the types allow {} readings. Choose one, with:\n  {}",
                               readings.size(), fmt::join(choices, "\n  ")));
}

ChosenContract read_types(const Signature& signature, const ContractFlags& flags,
                          const Program& program) {
  const Contract given = flags.applied_to({});
  const Lookalikes lookalikes(program);
  std::vector<Contract> readings = readings_of(signature, flags);
  std::erase_if(readings, [&](const Contract& each) {
    return each.stride > max_stride ||
           each.parameters.size() > program.architecture->arguments.size();
  });
  // Code may cast its way round its types, and a command that names only the layout means the
  // defaults.
  const bool names_only_layout = flags.stride && !flags.parameters && !flags.key && !flags.returns;
  if (names_only_layout && given.stride <= max_stride && std::ranges::count(readings, given) == 0 &&
      lookalikes.seems_to_keep(given)) {
    return {given};
  }
  if (readings.empty()) {
    // A flag is blamed only for the parameters that the function could have.
    const std::vector<Contract> unflagged =
        readings_of(signature, {.parameters = flags.parameters});
    const Contract likely =
        flags.applied_to(unflagged.empty() ? Contract() : nearest_to_defaults(unflagged)[0]);
    if (const std::optional<std::string> reason = contradiction(signature, flags, likely)) {
      throw InputError("the debug information contradicts the flags: " + *reason);
    }
    return {given,
            {"the types in the debug information describe no contract that sendcheck knows"}};
  }
  ChosenContract chosen = readings.size() == 1 ? ChosenContract{readings[0]}
                                               : choose_among(readings, given, lookalikes);
  if (const std::string read = flags_of(chosen.contract, given); !read.empty()) {
    chosen.notes.insert(chosen.notes.begin(), "from the debug information: " + read);
  }
  return chosen;
}

} // namespace

ChosenContract choose_contract(const SearchTarget& target, const std::string& symbol,
                               const Program& program) {
  const ContractFlags& flags = target.flags;
  if (flags.stride && flags.key) {
    check_limits(flags.applied_to({}), program);
  }
  const std::optional<Signature> signature = read_signature(target.binary, symbol);
  ChosenContract chosen =
      signature ? read_types(*signature, flags, program) : ChosenContract{flags.applied_to({})};
  if (!flags.stride && chosen.contract.stride == 0) {
    throw InputError(
        signature
            ? "--stride is needed, as the function's types do not show a list that sendcheck knows"
            : "--stride is needed, as the file has no debug information that gives the function's "
              "types; or compile with -g");
  }
  check_limits(chosen.contract, program);
  return chosen;
}

} // namespace sendcheck::proofs
