#include "props/proofs/tests/real_function.h"

#include "props/proofs/lift/program.h"

#include <algorithm>
#include <elf.h>
#include <sys/mman.h>
#include <utility>

constexpr unsigned host_machine = EM_X86_64;

// rdi points to the registers, in encoding order, and rsi to the code. Both wait on the stack,
// since every other register belongs to the code.
asm(R"(
  .pushsection .text
  .macro for_each_register operation
    .set slot, 0
    .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
      .if slot != 4 && slot != 7
        \operation \name
      .endif
      .set slot, slot + 1
    .endr
  .endm
  .macro load_register name
    mov 8 * slot(%rdi), %\name
  .endm
  .macro save_register name
    mov %\name, 8 * slot(%rdi)
  .endm

  .globl sendcheck_call_with_registers
  .hidden sendcheck_call_with_registers
  .type sendcheck_call_with_registers, @function
sendcheck_call_with_registers:
  .irp name, rbx, rbp, r12, r13, r14, r15, rsi, rsi, rdi
    push %\name
  .endr
  for_each_register load_register
  mov 56(%rdi), %rdi
  call *8(%rsp)
  xchg %rdi, (%rsp)
  for_each_register save_register
  popq 56(%rdi)
  .irp name, rsi, rsi, r15, r14, r13, r12, rbp, rbx
    pop %\name
  .endr
  ret
  .size sendcheck_call_with_registers, . - sendcheck_call_with_registers
  .popsection
)");
extern "C" void sendcheck_call_with_registers(std::uint64_t* registers, const void* code);

namespace sendcheck::proofs {

RealFunction::RealFunction(const MachineCode& code)
    : pages_(code.bytes.size()),
      stack_pointer_(index_of(architecture_of(code.machine).stack_pointer)) {
  std::ranges::copy(code.bytes, pages_.bytes().begin());
  if (code.machine == host_machine) {
    auto* start = reinterpret_cast<char*>(pages_.bytes().data());
    __builtin___clear_cache(start, start + code.bytes.size());
    pages_.protect(PROT_READ | PROT_EXEC);
  } else {
    emulator_.emplace(code.machine).map(pages_.bytes(), PROT_READ | PROT_EXEC);
  }
}

void RealFunction::show(std::span<std::uint8_t> pages) {
  if (emulator_) {
    emulator_->unmap(std::exchange(shown_, pages));
    emulator_->map(pages, PROT_READ);
  }
}

std::optional<std::uint64_t> RealFunction::call(Registers& registers) {
  if (!emulator_) {
    sendcheck_call_with_registers(registers.data(), pages_.bytes().data());
    return std::nullopt;
  }
  const Emulator::Stop stop =
      emulator_->call(reinterpret_cast<std::uint64_t>(pages_.bytes().data()), registers);
  const bool returned =
      stop.instruction == Emulator::return_address && registers[stack_pointer_] == 0;
  return returned ? stop.fault : stop.fault.value_or(0);
}

} // namespace sendcheck::proofs
