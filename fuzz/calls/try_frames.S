// The frames of try_frames.cpp. Each calls its second argument with its first.

#ifdef __x86_64__
.macro ENTER
  endbr64
  push %rbx
  .cfi_def_cfa_offset 16
  .cfi_offset %rbx, -16
.endm
.macro CALL_BODY
  call *%rsi
.endm
.macro NO_CLAUSE
  mov $-1, %rdx
.endm
.macro LAND
  endbr64
.endm
.macro LEAVE_FRAME
  .cfi_remember_state
  pop %rbx
  .cfi_def_cfa_offset 8
  ret
  .cfi_restore_state
.endm
.macro CLEAN_UP_AND_RESUME
  mov %rax, %rbx
  call sendcheck_note_cleanup
  mov %rbx, %rdi
  call _Unwind_Resume@PLT
  ud2
.endm
#else
.macro ENTER
  hint #34 // bti c
  stp x19, x30, [sp, #-16]!
  .cfi_def_cfa_offset 16
  .cfi_offset x19, -16
  .cfi_offset x30, -8
.endm
.macro CALL_BODY
  blr x1
.endm
.macro NO_CLAUSE
  mov x1, #-1
.endm
.macro LAND
  hint #36 // bti j
.endm
.macro LEAVE_FRAME
  .cfi_remember_state
  ldp x19, x30, [sp], #16
  .cfi_def_cfa_offset 0
  .cfi_restore x19
  .cfi_restore x30
  ret
  .cfi_restore_state
.endm
.macro CLEAN_UP_AND_RESUME
  mov x19, x0
  bl sendcheck_note_cleanup
  mov x0, x19
  bl _Unwind_Resume
  brk #1
.endm
#endif

// The unwinder reads the personality from a variable, so that any runtime's can stand there.
.macro FRAME name
  .text
  .globl \name
  .hidden \name
  .type \name, %function
\name:
  .cfi_startproc
  .cfi_personality 0x9b, sendcheck_personality
  .cfi_lsda 0x1b, .Ltable_\name
  ENTER
.Lcall_\name:
  CALL_BODY
.Lreturned_\name:
.endm

// The call of the body has a landing pad, and the rest of the frame has none.
.macro CALL_SITES name, action
  .byte 1 // They are in ULEB128.
  .uleb128 2f - 1f
1:
  .uleb128 .Lcall_\name - \name, .Lreturned_\name - .Lcall_\name, .Lpad_\name - \name, \action
  .uleb128 .Lreturned_\name - \name, .Lend_\name - .Lreturned_\name, 0, 0
2:
.endm

.macro TABLE name
.Lend_\name:
  .cfi_endproc
  .size \name, . - \name
  .section .gcc_except_table, "a", %progbits
  .balign 4
.Ltable_\name:
  .byte 0xff // Landing pads count from the function's start.
.endm

FRAME sendcheck_cleanup_frame
  LEAVE_FRAME
.Lpad_sendcheck_cleanup_frame:
  LAND
  CLEAN_UP_AND_RESUME
TABLE sendcheck_cleanup_frame
  .byte 0xff // It has no types.
  CALL_SITES sendcheck_cleanup_frame, 0

// A landing pad gets the exception and the clause in the two registers of a result.
// The second action leads three bytes back to the first.
.macro TRY_FRAME name, first_action
FRAME \name
  NO_CLAUSE
  LEAVE_FRAME
.Lpad_\name:
  LAND
  LEAVE_FRAME
TABLE \name
  .byte 0x9b // A type is a 32-bit distance to a pointer.
  .uleb128 .Lafter_types_\name - .Lbefore_call_sites_\name
.Lbefore_call_sites_\name:
  CALL_SITES \name, \first_action
  .byte 1, 0     // Clause 1 catches.
  .byte 0, 0x7d  // A cleanup.
  .balign 4
  .long 0        // The type of clause 1: any.
.Lafter_types_\name:
.endm

TRY_FRAME sendcheck_try_frame, 1
TRY_FRAME sendcheck_try_frame_of_gcc, 3

  .section .note.GNU-stack, "", %progbits
