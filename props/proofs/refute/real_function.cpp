#include "props/proofs/refute/real_function.h"

#include "props/proofs/lift/program.h"
#include "support/errors.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

#if defined(__x86_64__)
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
#else
constexpr unsigned host_machine = EM_AARCH64;

// x0 points to the registers and x1 to the code. Only x30 is left to hold either.
asm(R"(
  .pushsection .text
  .macro for_each_register operation, base
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29
      \operation x\n, [\base, 8 * \n]
    .endr
  .endm

  .globl sendcheck_call_with_registers
  .hidden sendcheck_call_with_registers
  .type sendcheck_call_with_registers, @function
  .p2align 2
sendcheck_call_with_registers:
  sub sp, sp, 256
  for_each_register str, sp
  str x30, [sp, 240]
  mov x30, x0
  for_each_register ldr, x30
  ldr x30, [sp, 8]
  blr x30
  ldr x30, [sp]
  for_each_register str, x30
  for_each_register ldr, sp
  ldr x30, [sp, 240]
  add sp, sp, 256
  ret
  .size sendcheck_call_with_registers, . - sendcheck_call_with_registers
  .popsection
)");
#endif
extern "C" void sendcheck_call_with_registers(std::uint64_t* registers, const void* code);

namespace sendcheck::proofs {
namespace {

constexpr std::size_t guard_size = std::size_t{16} << 20;

[[noreturn]] void fail_to_map() {
  throw EnvironmentError(std::string("cannot map memory to run the code: ") + std::strerror(errno));
}

} // namespace

GuardedPages::GuardedPages(std::size_t size) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t rounded = (size + page - 1) / page * page;
  const std::size_t total = rounded + 2 * guard_size;
  void* start = mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    fail_to_map();
  }
  mapping_.reset(start, [total](void* memory) { munmap(memory, total); });
  bytes_ = {static_cast<std::uint8_t*>(start) + guard_size, rounded};
  protect(PROT_READ | PROT_WRITE);
}

void GuardedPages::protect(int protection) const {
  if (mprotect(bytes_.data(), bytes_.size(), protection) != 0) {
    fail_to_map();
  }
}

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
