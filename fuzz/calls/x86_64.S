// The two functions of registers.h.
#include "fuzz/calls/offsets.h"

#define INTEGER(n, base) (REGISTERS_INTEGERS + 8 * n)(base)

// Moves the eight vector arguments between `base` and the registers, at the width in use.
.macro VECTORS how, base
  cmpq $32, sendcheck_vector_bytes(%rip)
  je 1f
  ja 2f
  \how movaps, xmm, \base
  jmp 3f
1:
  \how vmovaps, ymm, \base
  jmp 3f
2:
  \how vmovaps, zmm, \base
3:
.endm

.macro LOAD move, kind, base
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \move VECTOR_STRIDE * \n(\base), %\kind\n
  .endr
.endm

.macro STORE move, kind, base
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \move %\kind\n, VECTOR_STRIDE * \n(\base)
  .endr
.endm

.macro CLEAR_UPPER_PARTS
  cmpq $16, sendcheck_vector_bytes(%rip)
  je 1f
  vzeroupper
1:
.endm

.macro FUNCTION name
  .globl \name
  .hidden \name
  .type \name, @function
\name:
  .cfi_startproc
  endbr64
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
.endm

.macro END name
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size \name, . - \name
.endm

  .hidden sendcheck_vector_bytes, sendcheck_on_entry
  .text

// r10 is the Registers. Above the stack arguments lie r10 and rbp, since the callee may spoil both.
FUNCTION sendcheck_call_with
  .set saved, 16
  .irp register, rbx, r12, r13, r14, r15
    push %\register
    .set saved, saved + 8
    .cfi_offset %\register, -saved
  .endr
  sub $(MOST_STACK_BYTES + 16), %rsp
  and $-VECTOR_STRIDE, %rsp
  mov %rdi, %r11
  mov %rsi, %r10
  mov %r10, MOST_STACK_BYTES(%rsp)
  mov %rbp, MOST_STACK_BYTES + 8(%rsp)
  mov REGISTERS_STACK(%r10), %rsi
  mov REGISTERS_STACK_BYTES(%r10), %rcx
  mov %rsp, %rdi
  rep movsb
  VECTORS LOAD, %r10
  .set mark, 0
  .irp register, rbx, r12, r13, r14, r15
    .set mark, mark + 1
    lea mark(%r10), %\register
  .endr
  mov INTEGER(0, %r10), %rdi
  mov INTEGER(1, %r10), %rsi
  mov INTEGER(2, %r10), %rdx
  mov INTEGER(3, %r10), %rcx
  mov INTEGER(4, %r10), %r8
  mov INTEGER(5, %r10), %r9
  mov INTEGER(8, %r10), %rax
  call *%r11

  mov MOST_STACK_BYTES(%rsp), %r10
  mov %rax, INTEGER(0, %r10)
  mov %rdx, INTEGER(1, %r10)
  CLEAR_UPPER_PARTS
  movaps %xmm0, (%r10)
  movaps %xmm1, VECTOR_STRIDE(%r10)
  mov MOST_STACK_BYTES + 8(%rsp), %rax
  xchg %rax, %rbp
  xor %rbp, %rax // rax gathers the differences.
  .set mark, 0
  .irp register, rbx, r12, r13, r14, r15
    .set mark, mark + 1
    lea mark(%r10), %rcx
    xor %\register, %rcx
    or %rcx, %rax
    mov -8 * mark(%rbp), %\register
  .endr
  mov %rax, REGISTERS_CHANGED(%r10)
  cmpq $1, REGISTERS_X87_COUNT(%r10)
  jb 4f
  fstpt REGISTERS_X87(%r10)
  je 4f
  fstpt REGISTERS_X87 + 16(%r10)
4:
END sendcheck_call_with

// rsp is the Registers.
FUNCTION sendcheck_take_registers
  sub $REGISTERS_SIZE, %rsp
  and $-VECTOR_STRIDE, %rsp
  mov %rdi, INTEGER(0, %rsp)
  mov %rsi, INTEGER(1, %rsp)
  mov %rdx, INTEGER(2, %rsp)
  mov %rcx, INTEGER(3, %rsp)
  mov %r8, INTEGER(4, %rsp)
  mov %r9, INTEGER(5, %rsp)
  mov %rax, INTEGER(8, %rsp)
  VECTORS STORE, %rsp
  CLEAR_UPPER_PARTS
  lea 16(%rbp), %rax
  mov %rax, REGISTERS_STACK(%rsp)
  mov %rsp, %rdi
  mov %r11d, %esi
  call *sendcheck_on_entry(%rip)

  VECTORS LOAD, %rsp
  .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm7, %xmm\n
  .endr
  .set mark, 0
  .irp register, rax, rdx, rdi, rsi, rcx, r8, r9, r10, r11
    mov INTEGER(mark, %rsp), %\register
    .set mark, mark + 1
  .endr
  cmpq $1, REGISTERS_X87_COUNT(%rsp)
  jb 5f
  je 4f
  fldt REGISTERS_X87 + 16(%rsp)
4:
  fldt REGISTERS_X87(%rsp)
5:
END sendcheck_take_registers

  .section .note.GNU-stack, "", @progbits
