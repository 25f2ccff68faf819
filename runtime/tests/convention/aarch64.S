// Puts chosen values in every register, and reads them back. registers.h describes each function.

#include "layout.h"
#include "runtime/asm/symbols.inc"

#define INTEGERS x0, x1, x2, x3, x4, x5, x6, x7, x8
#define PRESERVED x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, \
                  d8, d9, d10, d11, d12, d13, d14, d15
#define VECTORS q0, q1, q2, q3, q4, q5, q6, q7

// In these macros x16 = a snapshot, and x9 and x10 are scratch.
.macro SELECT snapshot
        adrp    x16, \snapshot
        add     x16, x16, :lo12:\snapshot
.endm

.macro EACH move, offset, stride, registers:vararg
        .set    position, \offset
        .irp    register, \registers
        \move   \register, [x16, #position]
        .set    position, position + \stride
        .endr
.endm

.macro COPY_STACK from, from_offset, to, to_offset
        .set    position, 0
        .rept   STACK_WORDS
        ldr     x9, [\from, #\from_offset + position]
        str     x9, [\to, #\to_offset + position]
        .set    position, position + 8
        .endr
.endm

.macro LOAD_ARGUMENTS
        EACH    ldr, SNAPSHOT_VECTORS, VECTOR_STRIDE, VECTORS
        EACH    ldr, SNAPSHOT_INTEGERS, 8, INTEGERS
.endm

.macro TAKE_SNAPSHOT snapshot
        SELECT  \snapshot
        EACH    str, SNAPSHOT_VECTORS, VECTOR_STRIDE, VECTORS
        EACH    str, SNAPSHOT_INTEGERS, 8, INTEGERS
        EACH    str, SNAPSHOT_PRESERVED, 8, PRESERVED
        mov     x10, sp
        str     x10, [x16, #SNAPSHOT_STACK_POINTER]
        COPY_STACK x10, 0, x16, SNAPSHOT_STACK
.endm

// From sp upwards: the stack arguments, then x30 and the caller's 19 preserved registers.
#define FRAME_SIZE (8 * STACK_WORDS + 160)

        .text

// x0 = the function to call.
FUNCTION convention_call
        sub     sp, sp, #FRAME_SIZE
        .cfi_def_cfa_offset FRAME_SIZE
        .set    position, 8 * STACK_WORDS
        .irp    register, x30, PRESERVED
        str     \register, [sp, #position]
        .cfi_rel_offset \register, position
        .set    position, position + 8
        .endr

        mov     x17, x0                         // x17 = the function
        SELECT  convention_passed
        mov     x10, sp
        str     x10, [x16, #SNAPSHOT_STACK_POINTER]
        COPY_STACK x16, SNAPSHOT_STACK, x10, 0
        EACH    ldr, SNAPSHOT_PRESERVED, 8, PRESERVED
        LOAD_ARGUMENTS
        blr     x17
        .globl  convention_return_address
convention_return_address:
        TAKE_SNAPSHOT convention_returned

        // A stack pointer that came back wrong is reported, not followed.
        SELECT  convention_passed
        ldr     x16, [x16, #SNAPSHOT_STACK_POINTER]
        EACH    ldr, 8*STACK_WORDS, 8, x30, PRESERVED
        add     sp, x16, #FRAME_SIZE
        .cfi_def_cfa_offset 0
        .irp    register, x30, PRESERVED
        .cfi_restore \register
        .endr
        ret
END convention_call

FUNCTION convention_method
        TAKE_SNAPSHOT convention_seen
        SELECT  convention_results
        LOAD_ARGUMENTS
        ret
END convention_method

FUNCTION convention_trash
        SELECT  convention_garbage
        LOAD_ARGUMENTS
        EACH    ldr, SNAPSHOT_VECTORS, 16, q16, q17, q18, q19, q20, q21, q22, q23
        EACH    ldr, SNAPSHOT_VECTORS, 16, q24, q25, q26, q27, q28, q29, q30, q31
        EACH    ldr, SNAPSHOT_PRESERVED, 8, x9, x10, x11, x12, x13, x14, x15, x17, x16
        ret
END convention_trash

        .section .note.GNU-stack, "", @progbits
