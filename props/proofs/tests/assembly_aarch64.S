/* Machine code that no compiler would emit on request. */
  .text

/* A linear scan, with one instruction of it or around it open to change.
 * x0: key, x1: entry, w2: entries left. */
.macro scan name, before=nop, load="ldr x3, [x1]", after=nop, return=ret
  .globl \name
  .type \name, @function
\name:
  \before
1:
  cbz w2, 2f
  \load
  cmp x3, x0
  b.eq 3f
  add x1, x1, 24
  sub w2, w2, 1
  b 1b
2:
  mov x1, 0
3:
  mov x0, x1
  \after
  \return
  .size \name, . - \name
.endm

  scan plain_scan
  scan saves_x19, before="str x19, [sp, -16]!; mov x19, 0", after="ldr x19, [sp], 16"
  scan clobbers_x19, before="mov x19, 0"
  scan clobbers_link_register, after="mov w30, w30"
  scan returns_elsewhere, return="ret x1"
  scan misaligns_stack, before="str x19, [sp, -8]!", after="ldr x19, [sp], 8"
  scan writes_below_stack, before="str x19, [sp, -16]", after="ldr x19, [sp, -16]"
  scan trusts_popped_slot, before="str x19, [sp, -16]!; add sp, sp, 16", after="ldr x19, [sp, -16]!; add sp, sp, 16"
  scan clobbers_d8, before="movi v8.2d, 0"
  scan loads_exclusively, load="ldxr x3, [x1]"
  scan loads_into_its_base, load="mov x3, x1; .inst 0xf8400463" /* ldr x3, [x3], 0 */
  scan trusts_upper_half_of_count, before="add x2, x2, x2, lsr 32"

  .section .note.GNU-stack, "", @progbits
