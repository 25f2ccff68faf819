// Writes searches, compiles them with both compilers for both architectures, and compares each
// verdict with runs of the real code. The checker is also asked on its own, without the runs that
// guard it in the product, since those would turn most faults away before the solver saw them.
//
// Usage: prover_fuzz COUNT SEED
#include "props/proofs/guess/inference.h"
#include "props/proofs/refute/replay.h"
#include "props/proofs/report/contract_text.h"
#include "props/proofs/report/prove.h"
#include "props/proofs/report/undecided.h"
#include "props/proofs/run/samples.h"
#include "props/proofs/tests/fuzz/search_writer.h"
#include "support/child.h"
#include "support/files.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sendcheck::proofs {
namespace {

constexpr std::uint64_t most_in_a_file = 25;

/// Whether the real code goes wrong on inputs that the prover has not seen.
bool goes_wrong(const Code& code, const Search& search, std::uint64_t seed) {
  constexpr std::size_t limit = 20'000;
  // The emulator is slow to reach new memory, so all lists start alike, and few are huge.
  std::vector<SearchInput> inputs = sample_inputs(search.program, search.contract, seed);
  std::mt19937_64 random(seed);
  std::erase_if(inputs, [&](SearchInput& input) {
    input.first = input.first == 0 ? 0 : SearchInput::usual_first;
    return !VirtualMemory(search.contract, input).is_valid() ||
           (input.count > 100'000 && random() % 6 != 0);
  });
  RealCode real(code, search.program, search.contract);
  return std::ranges::any_of(inputs, [&](const SearchInput& input) {
    const RunOutcome outcome = real.run(input, limit);
    return outcome.breaks(search.contract, input) ||
           (outcome.ending == RunOutcome::Ending::unfinished && input.count < 10);
  });
}

bool checker_accepts(const Search& search) try {
  Solver solver;
  solver.stop_after(5);
  const auto is_final = [](const Failure& failure) { return failure.claim < Claim::roles; };
  const Inference inference =
      infer_certificate(search, short_inputs(search.contract, 7), solver, is_final);
  return check_certificate(search, inference.certificate, solver).failures.empty();
} catch (const Undecided&) {
  return false;
}

/// The name of the count that the search belongs to. Those of errors start with FALSE.
std::string judge(const std::filesystem::path& object, const WrittenSearch& written,
                  std::uint64_t seed, std::string& summary) {
  const Contract& contract = written.contract;
  const Report report =
      prove_search({object,
                    written.name,
                    {contract.stride, contract.key_offset, contract.parameters, contract.key,
                     contract.finds, contract.returns, contract.max_count}});
  summary = report.summary;
  const Code code = read_code(object, written.name);
  const Search search(lift(code), contract);
  if (report.verdict == Verdict::refuted) {
    return written.is_right          ? "FALSE REFUTATION"
           : checker_accepts(search) ? "FALSE PROOF, by the checker alone"
                                     : "refuted";
  }
  if (report.verdict == Verdict::proved) {
    return goes_wrong(code, search, seed) ? "FALSE PROOF"
           : written.is_right             ? "proved"
                                          : "proved, as its change was harmless";
  }
  return written.is_right ? "undecided, though right" : "undecided, with a change";
}

std::vector<std::string> compiler_for(std::uint64_t file, std::mt19937_64& random) {
  const std::vector<std::vector<std::string>> compilers = {
      {GCC}, {CLANG}, {AARCH64_GCC}, {CLANG, "--target=aarch64-linux-gnu"}};
  constexpr std::array levels = {"-O0", "-O1", "-O2", "-O2", "-O3", "-Os"};
  std::vector<std::string> command = compilers[file % compilers.size()];
  command.insert(command.end(), {levels.at(random() % levels.size()), "-w", "-c"});
  for (const char* flag : {"-fwrapv", "-fstack-protector-all"}) {
    if (random() % 3 == 0) {
      command.emplace_back(flag);
    }
  }
  return command;
}

bool fuzz(std::uint64_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const TemporaryFolder folder;
  const std::filesystem::path source = folder.path() / "searches.c",
                              object = folder.path() / "searches.o", log = folder.path() / "log";
  std::map<std::string, std::uint64_t> counts;
  const std::uint64_t in_a_file = std::clamp<std::uint64_t>(count / 8, 1, most_in_a_file);
  for (std::uint64_t done = 0; done < count;) {
    std::vector<std::string> command = compiler_for(done / in_a_file, random);
    const std::string compiler = fmt::format("{}", fmt::join(command, " "));
    std::vector<WrittenSearch> searches;
    std::string text = "#include <stddef.h>\n#include <stdint.h>\n";
    for (; searches.size() < in_a_file && done < count; ++done) {
      text += searches.emplace_back(write_search(fmt::format("search{}", done), random)).source;
    }
    write_file(source, text);
    command.insert(command.end(), {source, "-o", object});
    if (!Child(Command{command, {}, log}).wait().succeeded()) {
      throw std::runtime_error(read_file(log));
    }
    for (const WrittenSearch& written : searches) {
      std::string summary;
      const std::string fate = judge(object, written, random(), summary);
      ++counts[fate];
      if (fate.starts_with("FALSE") || fate.starts_with("undecided")) {
        fmt::print("// {}: {}\n// {}\n// {}\n{}\n", fate, summary, compiler,
                   flags_of(written.contract), written.source);
        std::fflush(stdout);
      }
    }
  }
  for (const auto& [fate, number] : counts) {
    fmt::print("{:6} {}\n", number, fate);
  }
  // A prover that decides nothing is never wrong.
  return !counts.begin()->first.starts_with("FALSE") && 4 * counts["proved"] >= count &&
         8 * counts["refuted"] >= count;
}

} // namespace
} // namespace sendcheck::proofs

int main(int argc, char** argv) try {
  if (argc != 3 || std::stoull(argv[1]) == 0) {
    throw std::runtime_error("usage: prover_fuzz COUNT SEED");
  }
  return sendcheck::proofs::fuzz(std::stoull(argv[1]), std::stoull(argv[2])) ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "prover_fuzz: {}\n", error.what());
  return 2;
}
