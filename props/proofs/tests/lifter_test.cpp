// The lifter is the weak point of a proof: check it against the processor, and its input.
#include "props/proofs/integers.h"
#include "props/proofs/native.h"
#include "props/proofs/prove.h"
#include "props/proofs/semantics.h"
#include "props/proofs/undecided.h"
#include "support/errors.h"
#include "support/files.h"

#include <cstring>
#include <elf.h>
#include <gtest/gtest.h>
#include <random>
#include <set>

extern "C" const std::uint8_t instruction_cases[];

namespace sendcheck::proofs {
namespace {

using Registers = NativeFunction::Registers;

std::vector<MachineCode> all_cases() {
  std::vector<MachineCode> cases;
  for (const std::uint8_t* length = instruction_cases; *length != 0; length += *length + 1) {
    cases.push_back({EM_X86_64, 0x1000, {length + 1, length + 1 + *length}});
  }
  return cases;
}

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

template <class BackEnd>
void run_to_return(const Program& program, BackEnd& back_end,
                   State<typename BackEnd::Value>& state) {
  const auto no_memory = [](const auto&, unsigned) {
    return std::optional<typename BackEnd::Value>();
  };
  state.registers.resize(program.registers.size());
  Status status = Status::running;
  while (status == Status::running) {
    status = execute(program, back_end, no_memory, state);
  }
  EXPECT_EQ(status, Status::returned);
}

TEST(Lifter, ConcreteBackEndAgreesWithTheProcessor) {
  std::mt19937_64 random;
  const std::vector<MachineCode> cases = all_cases();
  ASSERT_GT(cases.size(), 200U);
  for (const MachineCode& code : cases) {
    const Program program = lift(code);
    const NativeFunction function(code);
    for (int run = 0; run < 400; ++run) {
      Registers native = random_registers(random);
      State<std::uint64_t> state{{native.begin(), native.end()}};
      Concrete concrete;
      run_to_return(program, concrete, state);
      function.call(native);
      state.registers.resize(native.size());
      ASSERT_EQ(state.registers, std::vector(native.begin(), native.end()))
          << program.nodes[1].instruction.text;
    }
  }
}

bool is_not_linear(const std::string& instruction) {
  const std::set<std::string> operations = {"and", "or", "xor", "test", "imul"};
  return operations.contains(instruction.substr(0, instruction.find(' '))) &&
         (instruction.ends_with("cx") || instruction.ends_with("cl"));
}

// The inputs are unknowns, so the back end has to be right about all of them at once. Each real run
// must lie on one of the paths; where the back end is exact, that path allows no other outcome.
TEST(Lifter, IntegerBackEndAgreesWithTheProcessor) {
  std::mt19937_64 random;
  Solver solver(10'000'000);
  std::vector<Linear> unknowns;
  for (int index = 0; index < 16; ++index) {
    unknowns.emplace_back(Variable{index});
    solver.assume(within(0, unknowns.back(), power_of_two(64)));
  }
  for (const MachineCode& code : all_cases()) {
    Program program = lift(code);
    // Forks on flags that nothing reads would only slow the test down.
    Architecture observed = *program.architecture;
    for (std::uint8_t index = 0; index < 16; ++index) {
      observed.preserved.push_back(Register{index});
    }
    program.architecture = &observed;
    drop_dead_steps(program);

    const std::string text = program.nodes[1].instruction.text;
    const bool approximate = is_not_linear(text);
    SCOPED_TRACE(text);
    const NativeFunction function(code);
    std::vector<std::pair<Registers, Registers>> runs;
    for (int run = 0; run < 4; ++run) {
      const Registers before = random_registers(random);
      runs.emplace_back(before, before);
      function.call(runs.back().second);
    }
    Path::explore(solver, [&](Path& path) {
      Integers integers(path);
      State<Linear> state{unknowns};
      run_to_return(program, integers, state);
      std::erase_if(runs, [&](const auto& run) {
        std::vector<Formula> inputs;
        std::vector<Formula> outputs;
        for (std::size_t index = 0; index < unknowns.size(); ++index) {
          inputs.push_back(same(unknowns[index], Integer{run.first[index]}));
          outputs.push_back(same(state.registers[index], Integer{run.second[index]}));
        }
        const bool allowed = solver.can_hold(all_of({all_of(inputs), all_of(outputs)}));
        if (allowed && !approximate) {
          EXPECT_TRUE(solver.entails(implies(all_of(inputs), all_of(outputs))));
        }
        return allowed;
      });
      return !runs.empty();
    });
    EXPECT_TRUE(runs.empty());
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
    return prove_search({folder.path() / "library.so", "plain_scan", 24}).verdict;
  }

  template <class Field>
  std::string with(std::size_t offset, Field value) const {
    std::string changed = image;
    std::memcpy(&changed[offset], &value, sizeof value);
    return changed;
  }

  TemporaryFolder folder;
  std::string image = read_file(ASSEMBLY_LIBRARY);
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
  EXPECT_THROW(prove_search({"no/such/file", "plain_scan", 24}), InputError);
  EXPECT_THROW(prove_search({ASSEMBLY_LIBRARY, "no_such_symbol", 24}), InputError);
  EXPECT_THROW(prove_search({ASSEMBLY_LIBRARY, "plain_scan", 0}), InputError);
  EXPECT_THROW(prove_search({ASSEMBLY_LIBRARY, "plain_scan", 24, 17}), InputError);
}

} // namespace
} // namespace sendcheck::proofs
