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
  scan signs_its_return, before=paciasp, after=autiasp
  scan forgets_to_authenticate, before=paciasp
  scan authenticates_with_other_key, before=paciasp, after=autibsp
  scan authenticates_with_other_stack, before="paciasp; sub sp, sp, 16", after="autiasp; add sp, sp, 16"
  scan clobbers_d8, before="movi v8.2d, 0"
  scan loads_exclusively, load="ldxr x3, [x1]"
  scan loads_into_its_base, load="mov x3, x1; .inst 0xf8400463" /* ldr x3, [x3], 0 */
  scan trusts_upper_half_of_count, before="add x2, x2, x2, lsr 32"

/* A binary search that goes out of its way to use what compilers seldom write, for ci/bit-flips.
 * x1: base, x3: end, x4: the list's end. */
  .globl roundabout
  .type roundabout, @function
roundabout:
  paciasp
  str x30, [sp, -16]!
  mov w5, 24
  umaddl x3, w2, w5, x1
  mov x4, x3
1:
  subs x6, x3, x1
  b.eq 3f
  bl 5f
  mov w7, 0x08000000
  clz w7, w7
  lsr x6, x6, x7
  extr x6, xzr, x6, 1
  madd x6, x6, x5, x1
  prfm pldl1keep, [x6]
  ldr x7, [x6]
  cmp x7, x0
  adc w7, wzr, wzr
  csel x3, x3, x6, lo
  cbnz w7, 1b
  add x1, x6, 24
  b 1b
3:
  cmp x1, x4
  b.eq 4f
  ldr x7, [x1]
  cmp x7, x0
  csel x6, x1, xzr, eq
4:
  mov x0, x6
  ldr x30, [sp], 16
  autiasp
  ret
5:
  mov x7, 0xaaaaaaaaaaaaaaaa
  movk x7, 0xaaab
  umulh x6, x6, x7
  ret
  .size roundabout, . - roundabout

  .section .note.GNU-stack, "", @progbits
