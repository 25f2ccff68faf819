// Puts chosen values in every register, and reads them back. registers.h describes each function.

#include "layout.h"
#include "runtime/asm/symbols.inc"

// In these macros r10 = a snapshot, and r11 is scratch.
.macro LOAD_EACH offset, registers:vararg
        .set    position, \offset
        .irp    register, \registers
        mov     position(%r10), %\register
        .set    position, position + 8
        .endr
.endm

.macro STORE_EACH offset, registers:vararg
        .set    position, \offset
        .irp    register, \registers
        mov     %\register, position(%r10)
        .set    position, position + 8
        .endr
.endm

#define INTEGERS rdi, rsi, rdx, rcx, r8, r9, rax
#define PRESERVED rbx, rbp, r12, r13, r14, r15

.macro LOAD_VECTOR move, register, n
        \move   SNAPSHOT_VECTORS + VECTOR_STRIDE * \n(%r10), %\register
.endm

.macro STORE_VECTOR move, register, n
        \move   %\register, SNAPSHOT_VECTORS + VECTOR_STRIDE * \n(%r10)
.endm

// Applies `action` to the eight vector arguments, at the width in bytes that `width` holds.
.macro EACH_VECTOR action, width
        cmpq    $32, \width(%rip)
        ja      .Lzmm\@
        je      .Lymm\@
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7
        \action movups, xmm\n, \n
        .endr
        jmp     .Ldone\@
.Lymm\@:
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7
        \action vmovups, ymm\n, \n
        .endr
        jmp     .Ldone\@
.Lzmm\@:
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7
        \action vmovups, zmm\n, \n
        .endr
.Ldone\@:
.endm

// Whatever lies beyond the width in use is zero, and marked clean.
.macro LOAD_ARGUMENTS
        cmpq    $16, convention_cpu_width(%rip)
        je      .Lno_upper_halves\@
        vzeroupper
.Lno_upper_halves\@:
        EACH_VECTOR LOAD_VECTOR, convention_width_in_use
        LOAD_EACH SNAPSHOT_INTEGERS, INTEGERS
.endm

// The stack arguments start `skip` bytes above rsp.
.macro TAKE_SNAPSHOT snapshot, skip
        lea     \snapshot(%rip), %r10
        STORE_EACH SNAPSHOT_INTEGERS, INTEGERS
        STORE_EACH SNAPSHOT_PRESERVED, PRESERVED
        EACH_VECTOR STORE_VECTOR, convention_cpu_width
        lea     \skip(%rsp), %rsi
        mov     %rsi, SNAPSHOT_STACK_POINTER(%r10)
        lea     SNAPSHOT_STACK(%r10), %rdi
        mov     $STACK_WORDS, %ecx
        rep movsq
.endm

// The stack arguments, then the function to call.
#define LOCALS (8 * STACK_WORDS + 8)

        .text

// rdi = the function to call.
FUNCTION convention_call
        .irp    register, PRESERVED
        push    %\register
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset %\register, 0
        .endr
        sub     $LOCALS, %rsp
        .cfi_adjust_cfa_offset LOCALS
        mov     %rdi, 8 * STACK_WORDS(%rsp)

        lea     convention_passed(%rip), %r10
        mov     %rsp, SNAPSHOT_STACK_POINTER(%r10)
        lea     SNAPSHOT_STACK(%r10), %rsi
        mov     %rsp, %rdi
        mov     $STACK_WORDS, %ecx
        rep movsq
        LOAD_EACH SNAPSHOT_PRESERVED, PRESERVED
        LOAD_ARGUMENTS
        call    *8 * STACK_WORDS(%rsp)
        .globl  convention_return_address
convention_return_address:
        TAKE_SNAPSHOT convention_returned, 0

        // A stack pointer that came back wrong is reported, not followed.
        mov     convention_passed + SNAPSHOT_STACK_POINTER(%rip), %rsp
        add     $LOCALS, %rsp
        .cfi_adjust_cfa_offset -LOCALS
        .irp    register, r15, r14, r13, r12, rbp, rbx
        pop     %\register
        .cfi_adjust_cfa_offset -8
        .cfi_restore %\register
        .endr
        ret
END convention_call

FUNCTION convention_method
        TAKE_SNAPSHOT convention_seen, 8
        lea     convention_results(%rip), %r10
        LOAD_ARGUMENTS
        ret
END convention_method

FUNCTION convention_trash
        lea     convention_garbage(%rip), %r10
        EACH_VECTOR LOAD_VECTOR, convention_cpu_width
        LOAD_EACH SNAPSHOT_INTEGERS, INTEGERS, r11, r10
        ret
END convention_trash

        .section .note.GNU-stack, "", @progbits
