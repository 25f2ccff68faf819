/* A table of short functions, each around one instruction, to run both lifted and for real. Each
 * starts by comparing x6 with x7, for instructions that read flags, and ends by copying the flags
 * to x8 to x11. A length byte comes before each; zero ends them. Each function is copied before it
 * runs, but the assembler wants it aligned here too. */
  .text

.macro start
  .byte 2f - 1f
  .p2align 2
1:
  cmp x6, x7
.endm

.macro finish
  ret
2:
.endm

.macro case instruction:vararg
  start
  \instruction
  cset x8, cs
  cset x9, eq
  cset x10, mi
  cset x11, vs
  finish
.endm

/* For an instruction that leaves the flags alone, as the first few cases show that its class does. */
.macro plain instruction:vararg
  start
  \instruction
  finish
.endm

.macro branch instruction:vararg
  start
  \instruction 3f
  mvn x0, x0
3:
  finish
.endm

  .globl instruction_cases
  .type instruction_cases, @function
instruction_cases:
  .irp operation, lsl, lsr, asr, adc, sbc
    plain \operation x0, x1, x2
    plain \operation w0, w1, w2
  .endr
  .irp operation, umulh, smulh
    plain \operation x0, x1, x5
    start
    mov x2, 0xaaaaaaaaaaaaaaaa
    \operation x0, x1, x2
    finish
  .endr
  plain clz x0, x1
  plain clz w0, w1
  plain extr x0, x1, x2, #1
  plain ror w0, w1, #7
  plain prfm pldl1keep, [x1, #8]
  plain prfm pldl1keep, [x1, x2]
  plain prfum pldl1keep, [x1, #-3]
  plain ldpsw x0, x1, [x20, #-8]
  start
  paciasp
  stp x29, x30, [sp, #-16]!
  bl 3f
  ldp x29, x30, [sp], #16
  autiasp
  ret
3:
  mvn x0, x0
  finish
  .irp operation, add, adds, sub, subs
    case \operation x0, x1, x2
    case \operation w0, w1, w2
    case \operation x0, x1, #24
    case \operation w0, w1, #1, lsl #12
    case \operation x0, x1, w2, sxtw #3
  .endr
  .irp operation, add, sub
    .irp shift, lsl, lsr, asr
      plain \operation x0, x1, x2, \shift #63
      plain \operation w0, wzr, w2, \shift #1
    .endr
  .endr
  .irp extension, uxtb, uxth, uxtw, sxtb, sxth, sxtw
    plain add x0, x1, w2, \extension #4
    plain sub w0, w1, w2, \extension
  .endr
  plain add x0, x1, x2, sxtx #1
  case cmp x1, #0
  case cmn w1, #1
  case negs x0, x1

  .irp operation, and, ands, orr, eor
    case \operation x0, x1, #0xfffffffffffffff8
    case \operation w0, w1, #0x80000001
    plain \operation x0, x1, #0x00ff00ff00ff00ff
    plain \operation w0, wzr, #0xaaaaaaaa
  .endr
  .irp operation, and, ands, orr, eor, bic, bics, orn, eon
    case \operation x0, x1, x5
    plain \operation w0, w1, w5, lsr #3
  .endr
  case mov x0, x1
  case mov w0, w0
  case mvn w0, w1
  case tst x1, #1

  .irp operation, movz, movn, movk
    case \operation x0, #0xaaab, lsl #48
    plain \operation w0, #0x8001, lsl #16
    plain \operation w0, #24
  .endr
  .irp operation, lsl, lsr, asr
    case \operation x0, x1, #1
    plain \operation x0, x1, #63
    plain \operation w0, w1, #1
    plain \operation w0, w1, #31
  .endr
  .irp operation, ubfx, sbfx, bfxil, ubfiz, sbfiz, bfi
    plain \operation x0, x1, #3, #32
    plain \operation w0, w1, #1, #31
    plain \operation x0, x1, #7, #1
  .endr
  plain sxtw x0, w1
  plain sxtb w0, w1
  plain asr x0, x1, #0

  .irp condition, eq, ne, hs, lo, mi, pl, vs, vc, hi, ls, ge, lt, gt, le
    plain csel x0, x1, x2, \condition
    branch b.\condition
  .endr
  .irp operation, csel, csinc, csinv, csneg
    case \operation x0, x1, x2, lo
    plain \operation w0, wzr, w2, hi
  .endr
  .irp operation, ccmp, ccmn
    case \operation x0, x1, #0b1010, lo
    case \operation w0, w1, #0b0110, ne
    case \operation x0, #31, #0b0001, hs
  .endr
  .irp operation, cbz, cbnz
    branch \operation x1,
    branch \operation w1,
  .endr
  .irp operation, tbz, tbnz
    .irp index, 0, 7, 31, 32, 63
      branch \operation x1, \index,
    .endr
  .endr
  branch b

  case madd x0, x1, x5, x3
  plain msub w0, w1, w5, w3
  .irp operation, umaddl, smaddl, umsubl, smsubl
    plain \operation x0, w1, w5, x3
    start
    mov w2, #-24
    \operation x0, w1, w2, x3
    finish
  .endr
  .irp operation, udiv, sdiv
    case \operation x0, x1, x5
    plain \operation w0, w1, w5
    start
    mov w2, #-2
    \operation w0, w1, w2
    finish
  .endr
  case nop
  case hint #34 /* bti c */

  start
  stp x0, x1, [sp, #-48]!
  str w2, [sp, #16]
  strh w3, [sp, #20]
  sturb w4, [sp, #23]
  stp w5, wzr, [sp, #24]
  str x6, [sp, #-16]!
  ldr x12, [sp], #16
  mov x13, sp
  ldrsw x0, [x13, #16]!
  ldrsh w1, [x13, #4]
  ldursb x2, [x13, #7]
  ldrb w3, [sp, #23]
  ldp w4, w5, [sp, #24]
  ldp x13, x14, [sp], #48
  finish

/* x20 points to the middle of some readable memory. */
.macro load instruction:vararg
  start
  and x1, x1, #15
  sub x2, x1, #8
  \instruction
  finish
.endm
  load ldr x0, [x20, #24]
  load ldur x0, [x20, #-24]
  load ldr x0, [x20, #-24]!
  load ldr w0, [x20], #24
  load ldr x0, [x20, x2]
  load ldr x0, [x20, x2, lsl #3]
  load ldr x0, [x20, w1, uxtw #3]
  load ldr w0, [x20, w2, sxtw #2]
  load ldrh w0, [x20, w2, sxtw]
  load ldrsb w0, [x20, x1]
  load ldp x20, x0, [x20, #-16]
  load ldp w0, w3, [x20, #8]!
  .byte 0
  .size instruction_cases, . - instruction_cases

  .section .note.GNU-stack, "", @progbits
