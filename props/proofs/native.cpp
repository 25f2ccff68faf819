#include "props/proofs/native.h"

#include "support/errors.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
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
#endif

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

NativeFunction::NativeFunction(const MachineCode& code) : pages_(code.bytes.size()) {
  std::ranges::copy(code.bytes, pages_.bytes().begin());
  pages_.protect(PROT_READ | PROT_EXEC);
}

#if defined(__x86_64__)

bool NativeFunction::can_run(const MachineCode& code) {
  return code.machine == EM_X86_64;
}

void NativeFunction::call(Registers& registers) const {
  sendcheck_call_with_registers(registers.data(), pages_.bytes().data());
}

#else

bool NativeFunction::can_run(const MachineCode& /*code*/) {
  return false;
}

void NativeFunction::call(Registers& /*registers*/) const {
  throw EnvironmentError("this processor cannot run the code");
}

#endif

} // namespace sendcheck::proofs
