// The two functions of registers.h.
#include "fuzz/calls/offsets.h"

#define INTEGER(n, base) [base, #REGISTERS_INTEGERS + 8 * n]

// Moves x0 to x8 and q0 to q7 between `base` and the registers.
.macro ARGUMENTS move, base
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \move q\n, [\base, #VECTOR_STRIDE * \n]
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8
    \move x\n, INTEGER(\n, \base)
  .endr
.endm

.macro FUNCTION name, frame
  .globl \name
  .hidden \name
  .type \name, %function
\name:
  .cfi_startproc
  hint #34 // bti c
  stp x29, x30, [sp, #-\frame]!
  mov x29, sp
  .cfi_def_cfa x29, \frame
  .cfi_offset x29, -\frame
  .cfi_offset x30, -\frame + 8
.endm

.macro END name, frame
  mov sp, x29
  ldp x29, x30, [sp], #\frame
  .cfi_def_cfa sp, 0
  ret
  .cfi_endproc
  .size \name, . - \name
.endm

  .hidden sendcheck_on_entry
  .text

// x9 is the Registers. Above the stack arguments lie x9 and x29, since the callee may spoil both.
FUNCTION sendcheck_call_with, 160
  .irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28
    str x\n, [x29, #16 + 8 * (\n - 19)]
    .cfi_offset x\n, -144 + 8 * (\n - 19)
    add x\n, x1, #\n
  .endr
  .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    str d\n, [x29, #96 + 8 * (\n - 8)]
    .cfi_offset d\n, -64 + 8 * (\n - 8)
    add x10, x1, #\n
    fmov d\n, x10
  .endr
  sub sp, sp, #MOST_STACK_BYTES + 16
  mov x16, x0
  mov x9, x1
  str x9, [sp, #MOST_STACK_BYTES]
  str x29, [sp, #MOST_STACK_BYTES + 8]
  ldr x10, [x9, #REGISTERS_STACK]
  ldr x11, [x9, #REGISTERS_STACK_BYTES]
  cbz x11, 2f
1:
  subs x11, x11, #8
  ldr x12, [x10, x11]
  str x12, [sp, x11]
  b.ne 1b
2:
  ARGUMENTS ldr, x9
  blr x16

  ldr x9, [sp, #MOST_STACK_BYTES]
  ARGUMENTS str, x9
  ldr x10, [sp, #MOST_STACK_BYTES + 8]
  eor x0, x10, x29 // x0 gathers the differences.
  mov x29, x10
  .irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28
    add x10, x9, #\n
    eor x10, x10, x\n
    orr x0, x0, x10
    ldr x\n, [x29, #16 + 8 * (\n - 19)]
  .endr
  .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    add x10, x9, #\n
    fmov x11, d\n
    eor x10, x10, x11
    orr x0, x0, x10
    ldr d\n, [x29, #96 + 8 * (\n - 8)]
  .endr
  str x0, [x9, #REGISTERS_CHANGED]
END sendcheck_call_with, 160

// sp is the Registers.
FUNCTION sendcheck_take_registers, 16
  sub x9, sp, #REGISTERS_SIZE
  and sp, x9, #-VECTOR_STRIDE
  ARGUMENTS str, sp
  add x9, x29, #16
  str x9, [sp, #REGISTERS_STACK]
  mov x0, sp
  mov w1, w17
  adrp x9, sendcheck_on_entry
  ldr x9, [x9, :lo12:sendcheck_on_entry]
  blr x9

  ARGUMENTS ldr, sp
  .irp n, 9, 10, 11, 12, 13, 14, 15, 16, 17
    mov x\n, x8
  .endr
  .irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    mov v\n\().16b, v7.16b
  .endr
END sendcheck_take_registers, 16

  .section .note.GNU-stack, "", %progbits
