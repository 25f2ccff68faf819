// Flips one bit at a time in the proved code of a runtime library. Whatever still proves must also
// run correctly. The proofs are called without the sample runs that guard them in the product,
// since those would turn most faults away before the solver saw them.
//
// Usage: bit_flips FILE[:SYMBOL] [ONE_IN SEED]
// A symbol names a search with the default contract and no relocation, in place of a runtime's
// code.
#include "props/proofs/cache/probe.h"
#include "props/proofs/cache/runs.h"
#include "props/proofs/guess/inference.h"
#include "props/proofs/report/prove.h"
#include "props/proofs/report/undecided.h"
#include "props/proofs/run/samples.h"
#include "props/proofs/tests/real_function.h"
#include "support/child.h"
#include "support/files.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fmt/format.h>
#include <random>
#include <sys/resource.h>
#include <utility>

namespace sendcheck::proofs {
namespace {

constexpr std::uint64_t longest_short_list = 12;

enum class Fate : std::uint8_t { rejected, harmless, too_slow, false_proof };

/// A list whose keys are zero up to `tail`, so that a huge one needs little memory.
class List {
public:
  List(const Contract& contract, std::uint64_t count, const std::vector<std::uint64_t>& tail,
       bool guard_at_end)
      : stride_(contract.stride), count_(count), pages_(count * stride_),
        first_(pages_.bytes().data() +
               (guard_at_end ? pages_.bytes().size() - count * stride_ : 0)) {
    for (std::size_t index = 0; index < tail.size(); ++index) {
      std::uint8_t* entry = first_ + (count - tail.size() + index) * stride_;
      if (contract.key.is_indirect()) {
        *entry = 4;
        entry += 4; // The rest of a small entry serves as its selector reference.
      }
      std::memcpy(entry, &tail[index], sizeof tail[index]);
    }
  }

  /// Whether every search that `tail` suggests gives the right answer, and keeps the registers.
  bool is_searched_by(RealFunction& function, const Architecture& architecture,
                      const std::vector<std::uint64_t>& tail, std::mt19937_64& random) const {
    function.show(pages_.bytes());
    std::vector<std::uint64_t> keys = {1, UINT64_MAX};
    for (const std::uint64_t key : tail) {
      keys.insert(keys.end(), {key, key + 1, key ^ std::uint64_t{1} << 40});
    }
    const auto first = reinterpret_cast<std::uint64_t>(first_);
    return std::ranges::all_of(keys, [&](std::uint64_t key) {
      Registers before;
      std::ranges::generate(before, std::ref(random));
      before[index_of(architecture.arguments[0])] = key;
      before[index_of(architecture.arguments[1])] = first;
      before[index_of(architecture.arguments[2])] = random() << 32 | count_;
      Registers after = before;
      const auto match = static_cast<std::uint64_t>(std::ranges::find(tail, key) - tail.begin());
      const auto is_kept = [&](Register reg) {
        // A run that returns at all had the right stack pointer and link register.
        return reg == architecture.stack_pointer || reg == Register{30} ||
               after[index_of(reg)] == before[index_of(reg)];
      };
      return !function.call(after) && std::ranges::all_of(architecture.preserved, is_kept) &&
             after[index_of(architecture.result)] ==
                 (match < tail.size() ? first + (count_ - tail.size() + match) * stride_ : 0);
    });
  }

private:
  std::uint64_t stride_, count_;
  GuardedPages pages_;
  std::uint8_t* first_;
};

Ending run_search(const MachineCode& code, const Contract& contract,
                  const std::vector<std::uint64_t>& counts) {
  const auto run_all = [&] {
    constexpr rlimit seconds{10, 11};
    setrlimit(RLIMIT_CPU, &seconds);
    std::mt19937_64 random;
    for (const std::uint64_t count : counts) {
      std::vector<std::uint64_t> tail;
      while (tail.size() < std::min<std::uint64_t>(count, 300)) {
        tail.push_back(!tail.empty() && random() % 2 == 0 ? tail.back() : random() | 2);
      }
      std::ranges::sort(tail);
      // A new one for each list, since the emulator is slow to unmap a huge one.
      RealFunction function(code);
      if (!List(contract, count, tail, random() % 2 == 0)
               .is_searched_by(function, architecture_of(code.machine), tail, random)) {
        return 1;
      }
    }
    return 0;
  };
  return Child(run_all).wait();
}

Fate fate_in_runs(const MachineCode& code, const Contract& contract) {
  std::vector<std::uint64_t> counts = {300};
  for (std::uint64_t count = 0; count <= longest_short_list; ++count) {
    counts.insert(counts.end(), 8, count);
  }
  if (!run_search(code, contract, counts).succeeded()) {
    return Fate::false_proof;
  }
  // A flip can make the search linear. The proof claims that it ends, but not that it ends soon.
  const Ending huge = run_search(code, contract, {std::uint64_t{1} << 31, UINT32_MAX});
  return huge.succeeded()         ? Fate::harmless
         : huge.signal == SIGXCPU ? Fate::too_slow
                                  : Fate::false_proof;
}

Fate judge_search(const MachineCode& code, const Contract& contract) {
  const Search search(lift(code.alone()), contract);
  Solver solver;
  solver.stop_after(5);
  // Most flips break the search, so it would be a waste to try richer drafts on them.
  const auto is_final = [](const Failure& failure) { return failure.claim < Claim::roles; };
  const Inference inference =
      infer_certificate(search, sample_inputs(search.program, search.contract), solver, is_final);
  return check_certificate(search, inference.certificate, solver).failures.empty()
             ? fate_in_runs(code, contract)
             : Fate::rejected;
}

Fate judge_entries(const Library& library, const std::vector<Entry>& entries, Solver& solver) {
  for (const Entry& entry : entries) {
    if (!prove_entry(library, entry, solver, Obstacles::first).holds()) {
      return Fate::rejected;
    }
    try {
      if (find_failing_run(library, {&entry, 1})) {
        return Fate::false_proof;
      }
    } catch (const Undecided&) {
      return Fate::false_proof; // It did not run correctly, whatever the cause.
    }
  }
  return Fate::harmless;
}

class Flipper {
public:
  Flipper(std::uint64_t one_in, std::uint64_t seed) : one_in_(one_in), random_(seed) {}

  void flip_each_bit(std::uint8_t& byte, std::uint64_t address,
                     const std::function<Fate()>& judge) {
    for (unsigned bit = 0; bit < 8; ++bit) {
      if (random_() % one_in_ != 0) {
        continue;
      }
      byte ^= static_cast<std::uint8_t>(1U << bit);
      Fate fate = Fate::rejected;
      try {
        fate = judge();
      } catch (const Undecided&) {
        fate = Fate::rejected;
      }
      byte ^= static_cast<std::uint8_t>(1U << bit);
      ++counts_[fate];
      if (fate == Fate::false_proof) {
        fmt::print("FALSE PROOF with bit {} of the byte at {:#x} flipped\n", bit, address);
      } else if (fate == Fate::too_slow) {
        is_undecided_ = true;
        fmt::print("NOT CHECKED on huge lists, being too slow, with bit {} of the byte at {:#x} "
                   "flipped\n",
                   bit, address);
      }
    }
  }

  /// Prints the counts since the last call, and gives whether they pass.
  bool report(const char* subject) {
    auto counts = std::exchange(counts_, {});
    fmt::print("{}: {} flips rejected, {} proved and ran correctly, {} proved and ran wrongly\n",
               subject, counts[Fate::rejected], counts[Fate::harmless], counts[Fate::false_proof]);
    std::fflush(stdout);
    return counts[Fate::false_proof] == 0 && counts[Fate::rejected] > 0;
  }

  [[nodiscard]] int exit_code(bool passes) const { return !passes ? 1 : is_undecided_ ? 3 : 0; }

private:
  bool is_undecided_ = false;
  std::uint64_t one_in_;
  std::mt19937_64 random_;
  std::map<Fate, int> counts_;
};

void require(bool holds, const char* otherwise) {
  if (!holds) {
    throw std::runtime_error(otherwise);
  }
}

bool flip_search(const SearchTarget& target, Flipper& flipper) {
  MachineCode code = read_function(target.binary, target.symbol);
  const Contract contract{.stride = target.flags.stride.value_or(24),
                          .key = target.flags.key.value_or(Contract().key)};
  require(judge_search(code, contract) == Fate::harmless,
          "the intact search does not prove and run");
  MachineCode broken = code;
  std::ranges::fill(broken.bytes, 0);
  require(fate_in_runs(broken, contract) == Fate::false_proof,
          "a search made of zeros runs correctly");
  for (std::size_t index = 0; index < code.bytes.size(); ++index) {
    flipper.flip_each_bit(code.bytes[index], code.address + index,
                          [&] { return judge_search(code, contract); });
  }
  return flipper.report(target.symbol.c_str());
}

bool flip_entries(const char* file, Flipper& flipper) {
  Library library = read_runtime(file);
  Solver solver(SIZE_MAX);
  std::map<std::uint64_t, std::vector<Entry>> users;
  for (const Entry& entry : entries_of(library)) {
    const EntryProof proof = prove_entry(library, entry, solver);
    require(proof.holds(), "an intact entry does not prove");
    for (const std::uint64_t address : proof.bytes) {
      users[address].push_back(entry);
    }
  }
  for (const auto& [address, entries] : users) {
    flipper.flip_each_bit(library.code_at(address), address, [&, &chosen = entries] {
      return judge_entries(library, chosen, solver);
    });
  }
  return flipper.report("cache probe");
}

} // namespace
} // namespace sendcheck::proofs

int main(int argc, char** argv) try {
  using namespace sendcheck::proofs;
  const bool is_sample = argc == 4;
  require(argc == 2 || (is_sample && std::stoull(argv[2]) > 0),
          "usage: bit_flips FILE[:SYMBOL] [ONE_IN SEED]");
  Flipper flipper(is_sample ? std::stoull(argv[2]) : 1, is_sample ? std::stoull(argv[3]) : 0);
  if (const std::vector<std::string> parts = sendcheck::split(argv[1], ':'); parts.size() == 2) {
    return flipper.exit_code(flip_search({parts[0], parts[1]}, flipper));
  }
  bool passes = true;
  for (const SearchTarget& search : shipped_searches(argv[1])) {
    passes &= flip_search(search, flipper);
  }
  passes &= flip_entries(argv[1], flipper);
  return flipper.exit_code(passes);
} catch (const std::exception& error) {
  fmt::print(stderr, "bit_flips: {}\n", error.what());
  return 2;
}
