// Message sends for x86-64 System V. Until it jumps to the IMP, a send may change only r10, r11
// and the flags: every other register can carry an argument (al counts a variadic call's vectors).

#include "offsets.h"

.macro FUNCTION name
        .globl  \name
        .type   \name, @function
        .p2align 6
\name:
        .cfi_startproc
.endm

.macro INTERNAL_FUNCTION name
        .hidden \name
        FUNCTION \name
.endm

.macro END name
        .cfi_endproc
        .size   \name, . - \name
.endm

// The cache probe. `hit` names a macro that does not fall through; `miss` is a label.
//   in    r10 = class, rsi = selector (not null); both are kept
//   loop  r11 = the bucket under test
//   hit   r11 = the bucket's slot
//
// Every bucket address is (something & mask) + table, with the mask loaded first. Growth stores
// the table first, so the mask is never too large for the table. If the table changes during a
// probe, the probe lands on an arbitrary bucket of the new one, and at worst misses.
.macro PROBE name, hit, miss
        mov     CLASS_CACHE_MASK(%r10), %r11
        and     %rsi, %r11
        add     CLASS_CACHE_TABLE(%r10), %r11
\name\()_probe_loop:
        cmp     %rsi, BUCKET_SELECTOR(%r11)
        jne     \name\()_probe_next
        mov     BUCKET_SLOT(%r11), %r11
        \hit    \miss
\name\()_probe_next:
        cmpq    $0, BUCKET_SELECTOR(%r11)
        je      \miss
        sub     CLASS_CACHE_TABLE(%r10), %r11
        add     $BUCKET_SIZE, %r11
        and     CLASS_CACHE_MASK(%r10), %r11
        add     CLASS_CACHE_TABLE(%r10), %r11
        jmp     \name\()_probe_loop
.endm

// The three uses of a hit. r11 = slot, r10 = class.

// Needs no test: the flushed slot holds the miss path, which finds the class still in r10.
.macro JUMP_TO_IMP miss
        jmp     *(%r11)
.endm

.macro RETURN_SLOT miss
        lea     sendcheck_flushed_slot(%rip), %rax
        cmp     %rax, %r11
        je      \miss
        mov     %r11, %rax
        ret
.endm

.macro RETURN_IMP miss
        lea     sendcheck_flushed_slot(%rip), %rax
        cmp     %rax, %r11
        je      \miss
        mov     (%r11), %rax
        ret
.endm

        .text

// rdi = receiver, rsi = selector.
FUNCTION objc_msgSend
        test    %rdi, %rdi
        jz      .Lreturn_zero
        mov     OBJECT_ISA(%rdi), %r10
        PROBE   send, JUMP_TO_IMP, sendcheck_send_miss
.Lreturn_zero:
        xor     %eax, %eax
        xor     %edx, %edx
        xorps   %xmm0, %xmm0
        xorps   %xmm1, %xmm1
        ret
END objc_msgSend

// rdi = objc_super, which is replaced by its receiver; rsi = selector.
FUNCTION objc_msgSendSuper
        mov     SUPER_CLASS(%rdi), %r10
        mov     SUPER_RECEIVER(%rdi), %rdi
        PROBE   super, JUMP_TO_IMP, sendcheck_send_miss
END objc_msgSendSuper

FUNCTION objc_msgSendSuper2
        mov     SUPER_CLASS(%rdi), %r10
        mov     SUPER_RECEIVER(%rdi), %rdi
        mov     CLASS_SUPERCLASS(%r10), %r10
        PROBE   super2, JUMP_TO_IMP, sendcheck_send_miss
END objc_msgSendSuper2

// An ordinary C function: rdi = receiver, rsi = selector; returns the IMP in rax.
FUNCTION objc_msgLookup
        test    %rdi, %rdi
        jz      .Llookup_nil
        mov     OBJECT_ISA(%rdi), %r10
        PROBE   lookup, RETURN_IMP, .Llookup_miss
.Llookup_miss:
        mov     %r10, %rdi
        jmp     sendcheck_lookup_for_send
.Llookup_nil:
        lea     .Lreturn_zero(%rip), %rax
        ret
END objc_msgLookup

// The slow path's view of a cache: rdi = class, rsi = selector; returns the slot or null in rax.
INTERNAL_FUNCTION sendcheck_cache_find
        mov     %rdi, %r10
        PROBE   find, RETURN_SLOT, .Lfind_miss
.Lfind_miss:
        xor     %eax, %eax
        ret
END sendcheck_cache_find

FUNCTION _objc_msgForward
        jmp     *sendcheck_forward_handler(%rip)
END _objc_msgForward

FUNCTION _objc_msgForward_stret
        jmp     *sendcheck_forward_stret_handler(%rip)
END _objc_msgForward_stret

// The eight vector arguments lie at rsp, 64 bytes apart whatever their width.
.macro SAVE_VECTORS move, kind
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7
        \move   %\kind\n, 64 * \n(%rsp)
        .endr
.endm

.macro RESTORE_VECTORS move, kind
        .irp    n, 0, 1, 2, 3, 4, 5, 6, 7
        \move   64 * \n(%rsp), %\kind\n
        .endr
.endm

// Below the seven saved integer registers: the VECTOR_STATE bits that have to be restored.
#define SAVED_WIDTH -64(%rbp)

// Looks the method up in C++, then jumps to it as if the cache had hit.
//   r10 = start class, rsi = selector, and the other arguments as the sender left them
//
// Vectors are saved only as wide as they are in use. Restoring upper halves that were clean would
// mark them dirty, which slows down all SSE code that follows.
INTERNAL_FUNCTION sendcheck_send_miss
        push    %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset %rbp, -16
        mov     %rsp, %rbp
        .cfi_def_cfa_register %rbp
        push    %rdi
        push    %rsi
        push    %rdx
        push    %rcx
        push    %r8
        push    %r9
        push    %rax
        sub     $8 + 8 * 64, %rsp
        and     $-64, %rsp

        // eax = the vector state in use, or all that is enabled if the CPU cannot tell.
        mov     sendcheck_vector_state_enabled(%rip), %eax
        cmpb    $0, sendcheck_cpu_reports_state_in_use(%rip)
        je      .Lsave_vectors
        mov     $1, %ecx
        xgetbv
.Lsave_vectors:
        mov     %eax, SAVED_WIDTH
        test    $VECTOR_STATE_ZMM, %al
        jnz     .Lsave_zmm
        test    $VECTOR_STATE_YMM, %al
        jnz     .Lsave_ymm
        SAVE_VECTORS movaps, xmm

.Lcall_lookup:
        mov     %r10, %rdi
        call    sendcheck_lookup_for_send
        mov     %rax, %r11                      // r11 = IMP

        testb   $VECTOR_STATE_ZMM, SAVED_WIDTH
        jnz     .Lrestore_zmm
        testb   $VECTOR_STATE_YMM, SAVED_WIDTH
        jnz     .Lrestore_ymm
        // The upper halves were zero, which may be part of an argument's value.
        testb   $VECTOR_STATE_YMM, sendcheck_vector_state_enabled(%rip)
        jz      .Lrestore_xmm
        vzeroupper
.Lrestore_xmm:
        RESTORE_VECTORS movaps, xmm

.Lrestore_integers:
        lea     -56(%rbp), %rsp
        pop     %rax
        pop     %r9
        pop     %r8
        pop     %rcx
        pop     %rdx
        pop     %rsi
        pop     %rdi
        .cfi_remember_state
        pop     %rbp
        .cfi_def_cfa %rsp, 8
        .cfi_restore %rbp
        jmp     *%r11
        .cfi_restore_state

.Lsave_zmm:
        SAVE_VECTORS vmovaps, zmm
        vzeroupper
        jmp     .Lcall_lookup

.Lsave_ymm:
        SAVE_VECTORS vmovaps, ymm
        // ymm0 = the OR of all eight. If its upper half is zero, restoring xmm is enough.
        .irp    n, 1, 2, 3, 4, 5, 6, 7
        vorps   %ymm\n, %ymm0, %ymm0
        .endr
        vextractf128 $1, %ymm0, %xmm0
        vptest  %xmm0, %xmm0
        vzeroupper
        jnz     .Lcall_lookup
        movl    $0, SAVED_WIDTH
        jmp     .Lcall_lookup

.Lrestore_zmm:
        RESTORE_VECTORS vmovaps, zmm
        jmp     .Lrestore_integers

.Lrestore_ymm:
        RESTORE_VECTORS vmovaps, ymm
        jmp     .Lrestore_integers
END sendcheck_send_miss

.macro OBJECT name, size
        .globl  \name
        .type   \name, @object
        .size   \name, \size
        .balign \size
\name:
.endm

        .section .data.rel.ro, "aw", @progbits
        .hidden sendcheck_forward_slot, sendcheck_flushed_slot
OBJECT sendcheck_forward_slot, 8
        .quad   _objc_msgForward
OBJECT sendcheck_flushed_slot, 8
        .quad   sendcheck_send_miss

// An executable may hold its own copy of this, so nothing compares its address.
        .section .rodata
OBJECT _objc_empty_cache, BUCKET_SIZE
        .zero   BUCKET_SIZE

        .section .note.GNU-stack, "", @progbits
