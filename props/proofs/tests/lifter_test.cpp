// The lifter is the weak point of a proof: check it against the processor, and its input.
#include "props/proofs/cache/bits.h"
#include "props/proofs/check/integers.h"
#include "props/proofs/lift/semantics.h"
#include "props/proofs/report/prove.h"
#include "props/proofs/report/undecided.h"
#include "props/proofs/tests/real_function.h"
#include "support/errors.h"
#include "support/files.h"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <gtest/gtest.h>
#include <random>
#include <set>

namespace sendcheck::proofs {
namespace {

constexpr const char* assembly_library = SAMPLES "/x86_64-assembly.so";

/// Mostly values at the edges where carries and signs change.
Registers random_registers(std::mt19937_64& random) {
  constexpr std::array<std::uint64_t, 6> edges = {0,        1U << 7,   1U << 8,
                                                  1U << 31, 1UL << 32, 1UL << 63};
  Registers registers;
  for (std::uint64_t& value : registers) {
    value = random() % 4 == 0 ? random() : edges[random() % edges.size()] + random() % 3 - 1;
  }
  return registers;
}

struct RealRun {
  Registers before, after;
};

/// One function of instructions_*.S.
struct Case {
  MachineCode code;
  Program program = lift(code.alone());

  [[nodiscard]] std::string text() const {
    std::string all;
    for (const Node& node : program.nodes) {
      all += node.instruction.text + "; ";
    }
    return all;
  }

  /// Whether it multiplies, divides or masks two unknowns, which by custom is when rcx or x5 is a
  /// source.
  [[nodiscard]] bool is_not_linear() const {
    static const std::set<std::string> operations = {
        "and",  "or",   "xor", "test", "imul", "ands",   "orr",    "eor",    "bic",
        "bics", "orn",  "eon", "madd", "msub", "umaddl", "smaddl", "umsubl", "smsubl",
        "udiv", "sdiv", "mul", "div",  "idiv", "andn",   "umulh",  "smulh"};
    return std::ranges::any_of(program.nodes, [](const Node& node) {
      const std::string& text = node.instruction.text;
      return operations.contains(text.substr(0, text.find(' '))) &&
             (text.ends_with("cx") || text.ends_with("cl") ||
              text.find("x5") != std::string::npos || text.find("w5") != std::string::npos);
    });
  }
};

class Lifter : public testing::TestWithParam<std::string> {
protected:
  Lifter() {
    const MachineCode table =
        read_function(SAMPLES "/" + GetParam() + "-instructions.o", "instruction_cases");
    const bool is_x86 = table.machine == EM_X86_64;
    for (auto length = table.bytes.begin(); *length != 0;) {
      const auto start = length + (is_x86 ? 1 : 4);
      length = start + *length;
      cases.push_back({{table.machine, 0x1000, {start, length}}});
    }
    const std::uint8_t general_registers = is_x86 ? 16 : 30;
    for (std::uint8_t index = 0; index < general_registers; ++index) {
      if (Register{index} != architecture_of(table.machine).stack_pointer) {
        compared.push_back(index);
      }
    }
    pointer = is_x86 ? 15 : 20;
    std::ranges::generate(memory.bytes(), [&] { return static_cast<std::uint8_t>(random()); });
  }

  std::vector<RealRun> real_runs(const Case& each, int count) {
    RealFunction function(each.code);
    function.show(memory.bytes());
    std::vector<RealRun> runs;
    for (int run = 0; run < count; ++run) {
      Registers before = random_registers(random);
      before[pointer] = reinterpret_cast<std::uint64_t>(&memory.bytes()[1024]);
      runs.push_back({before, before});
      EXPECT_FALSE(function.call(runs.back().after));
    }
    return runs;
  }

  /// Without the steps that no general register depends on, whose forks would only cost time.
  Program pruned(Program program) {
    std::vector<Register> observed;
    for (const std::uint8_t index : compared) {
      observed.push_back(Register{index});
    }
    drop_dead_steps(program, observed, 64);
    return program;
  }

  /// False if the code reads memory and `load` does not let it.
  template <class BackEnd, class Load>
  static bool run_to_return(const Program& program, BackEnd& back_end, const Load& load,
                            State<typename BackEnd::Value>& state) {
    state.registers.resize(program.registers.size());
    Status status = Status::running;
    while (status == Status::running) {
      status = execute(program, back_end, load, state);
    }
    return status == Status::returned;
  }

  std::mt19937_64 random;
  GuardedPages memory{2048};
  std::vector<Case> cases;
  std::vector<std::uint8_t> compared;
  std::size_t pointer;
};

INSTANTIATE_TEST_SUITE_P(EachArchitecture, Lifter, testing::Values("x86_64", "aarch64"));

std::optional<std::uint64_t> read_memory(std::uint64_t address, unsigned width) {
  std::uint64_t value = 0;
  std::memcpy(&value, reinterpret_cast<const void*>(address), width / 8);
  return value;
}

TEST_P(Lifter, ConcreteBackEndAgreesWithTheProcessor) {
  ASSERT_GT(cases.size(), 200U);
  for (const Case& each : cases) {
    const Program lean = pruned(each.program);
    for (const RealRun& run : real_runs(each, 100)) {
      for (const Program* program : {&each.program, &lean}) {
        State<std::uint64_t> state{{run.before.begin(), run.before.end()}};
        Concrete concrete;
        ASSERT_TRUE(run_to_return(*program, concrete, read_memory, state)) << each.text();
        for (const std::uint8_t index : compared) {
          ASSERT_EQ(state.registers[index], run.after[index]) << each.text() << int{index};
        }
      }
    }
  }
}

// The inputs are unknowns, so the back end has to be right about all of them at once. Each real run
// must lie on one of the paths; where the back end is exact, that path allows no other outcome.
TEST_P(Lifter, IntegerBackEndAgreesWithTheProcessor) {
  std::vector<Linear> unknowns;
  std::vector<Formula> ranges;
  for (int index = 0; index <= compared.back(); ++index) {
    unknowns.emplace_back(Variable{index});
    ranges.push_back(within(0, unknowns.back(), power_of_two(64)));
  }
  const auto no_memory = [](const Linear&, unsigned) { return std::optional<Linear>(); };
  std::optional<Solver> kept;
  std::vector<std::string> too_hard;
  for (const Case& each : cases) {
    SCOPED_TRACE(each.text());
    if (!kept) {
      kept.emplace(SIZE_MAX).assume(all_of(ranges));
    }
    Solver& solver = *kept;
    solver.stop_after(2);
    const Program program = pruned(each.program);
    std::vector<RealRun> runs = real_runs(each, 3);
    const auto follow = [&](Path& path) {
      Integers integers(path);
      State<Linear> state{unknowns};
      if (!run_to_return(program, integers, no_memory, state)) {
        runs.clear(); // A load's address is plain arithmetic, which other cases cover.
      }
      for (const std::uint8_t index : runs.empty() ? std::vector<std::uint8_t>() : compared) {
        Linear& value = state.registers[index];
        value = value == unknowns[index] ? value : integers.truncate(value, 64);
      }
      std::erase_if(runs, [&](const RealRun& run) {
        std::vector<Formula> inputs;
        std::vector<Formula> outputs;
        for (const std::uint8_t index : compared) {
          inputs.push_back(same(unknowns[index], Integer{run.before[index]}));
          outputs.push_back(same(state.registers[index], Integer{run.after[index]}));
        }
        const bool allowed = solver.can_hold(all_of({all_of(inputs), all_of(outputs)}));
        if (allowed && !each.is_not_linear()) {
          EXPECT_TRUE(solver.entails(implies(all_of(inputs), all_of(outputs))));
        }
        return allowed;
      });
      return !runs.empty();
    };
    try {
      Path::explore(solver, follow);
      EXPECT_TRUE(runs.empty());
    } catch (const Undecided&) {
      too_hard.push_back(each.text());
      kept.reset();
    }
  }
  // Masks of many runs of bits defeat some versions of Z3. That loses a proof, and makes none.
  EXPECT_LE(too_hard.size(), 5U) << testing::PrintToString(too_hard);
}

// This back end is exact, so some path must be the real run's, and give its outcome.
TEST_P(Lifter, BitVectorBackEndAgreesWithTheProcessor) {
  Solver solver;
  const auto no_memory = [](const Bits&, unsigned) { return std::optional<Bits>(); };
  for (const Case& each : cases) {
    const Program program = pruned(each.program);
    const RealRun run = real_runs(each, 1)[0];
    State<Bits> before;
    std::string script = declare_bits("entry", compared.back() + 1U) + declare_bits("any", 4);
    for (std::size_t index = 0; index <= compared.back(); ++index) {
      before.registers.push_back({"entry" + std::to_string(index)});
      script += "(assert " + equals(before.registers[index], {"", run.before[index]}) + ")";
    }
    BitVectors::explore([&](BitVectors& path) {
      State<Bits> state = before;
      std::string agrees = "true";
      if (run_to_return(program, path, no_memory, state)) {
        for (const std::uint8_t index : compared) {
          agrees += " " + equals(state.registers[index], {"", run.after[index]});
        }
      }
      script += "(assert (not (and " + path.condition() + " " + agrees + ")))";
    });
    EXPECT_EQ(solver.check_script("QF_UFBV", script), Answer::unsatisfiable) << each.text();
  }
}

TEST(Solver, GivingUpIsNeitherAnswer) {
  Solver solver(1);
  const Formula positive = less(0, Variable{0});
  EXPECT_EQ(solver.check(positive), Answer::satisfiable);
  EXPECT_EQ(solver.check(positive), Answer::gave_up);
  EXPECT_THROW(solver.entails(positive), Undecided);
}

class DamagedFile : public testing::Test {
protected:
  Verdict judge(const std::string& content) {
    write_file(folder.path() / "library.so", content);
    return prove_search({folder.path() / "library.so", "plain_scan", {24}}).verdict;
  }

  template <class Field>
  std::string with(std::size_t offset, Field value) const {
    std::string changed = image;
    std::memcpy(&changed[offset], &value, sizeof value);
    return changed;
  }

  TemporaryFolder folder;
  std::string image = read_file(assembly_library);
};

TEST_F(DamagedFile, IsRefused) {
  ASSERT_EQ(judge(image), Verdict::proved);
  for (std::size_t size = 0; size < image.size(); size += 97) {
    EXPECT_THROW(judge(image.substr(0, size)), InputError) << size;
  }
  EXPECT_THROW(judge("#!/bin/sh\n"), InputError);
  EXPECT_THROW(judge(with(EI_CLASS, char{ELFCLASS32})), InputError);
  EXPECT_THROW(judge(with(offsetof(Elf64_Ehdr, e_shoff), UINT64_MAX - 8)), InputError);
  EXPECT_THROW(judge(with(offsetof(Elf64_Ehdr, e_phoff), UINT64_MAX - 8)), InputError);
  EXPECT_THROW(judge(with(offsetof(Elf64_Ehdr, e_phnum), Elf64_Half{0})), InputError);
}

TEST_F(DamagedFile, ForeignArchitectureIsUndecided) {
  EXPECT_EQ(judge(with(offsetof(Elf64_Ehdr, e_machine), Elf64_Half{EM_RISCV})), Verdict::undecided);
}

TEST(Target, BadOnesAreRefused) {
  EXPECT_THROW(prove_search({"no/such/file", "plain_scan", {24}}), InputError);
  EXPECT_THROW(prove_search({assembly_library, "no_such_symbol", {24}}), InputError);
  EXPECT_THROW(prove_search({assembly_library, "plain_scan", {0}}), InputError);
  EXPECT_THROW(prove_search({assembly_library, "plain_scan", {24, 17}}), InputError);
}

} // namespace
} // namespace sendcheck::proofs
