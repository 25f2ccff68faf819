// Message sends for x86-64 System V. Until it jumps to the IMP, a send may change only r10, r11
// and the flags: every other register can carry an argument (al counts a variadic call's vectors).
//
// A method that returns a struct in memory ("stret") takes the result's address in rdi, which
// moves the receiver from rdi to rsi and the selector from rsi to rdx.

#include "offsets.h"
#include "symbols.inc"

// r10 = the class of `receiver`; or else jumps to `unusual`, for nil and for a tagged pointer.
// One shift tests both: it carries the tag bit out, and leaves zero of nil.
.macro LOAD_CLASS receiver, unusual
        mov     \receiver, %r10
        shr     %r10
        jbe     \unusual
        mov     OBJECT_ISA(\receiver), %r10
.endm

// Jumps to `then` with r10 = the class of the tagged pointer `receiver`, unless that is nil.
.macro LOAD_TAGGED_CLASS receiver, then
        test    \receiver, \receiver
        jz      .Lnil\@
        mov     \receiver, %r11
        and     $X86_64_TAG_SLOT_MASK, %r11d    // r11 = the slot's index
        cmp     $X86_64_TAG_SLOT_MASK, %r11d
        jne     .Lindexed\@
        mov     \receiver, %r11
        shr     $X86_64_TAG_EXTENDED_SHIFT, %r11
        and     $TAG_EXTENDED_SLOTS - 1, %r11d
        add     $TAG_BASIC_SLOTS, %r11
.Lindexed\@:
        lea     sendcheck_tag_classes(%rip), %r10
        mov     (%r10, %r11, 8), %r10
        jmp     \then
.Lnil\@:
.endm

// The cache probe. `hit` names a macro that does not fall through; `miss` is a label.
//   in    r10 = class, `selector` = the register that holds it (not null); both are kept
//   loop  r11 = the bucket under test
//   hit   r11 = the bucket's slot
//
// Every bucket address is (something & mask) + table, with the mask loaded first. Growth stores
// the table first, so the mask is never too large for the table. If the table changes during a
// probe, the probe lands on an arbitrary bucket of the new one, and at worst misses.
.macro PROBE name, selector, hit, miss
        mov     CLASS_CACHE_MASK(%r10), %r11
        and     \selector, %r11
        add     CLASS_CACHE_TABLE(%r10), %r11
\name\()_probe_loop:
        cmp     \selector, BUCKET_SELECTOR(%r11)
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

// The uses of a hit. r11 = slot, r10 = class.

// Needs no test: the flushed slot holds the miss path, which finds the class still in r10.
.macro JUMP_TO_IMP miss
        jmp     *(%r11)
.endm

// What the two static slots hold expects the receiver in rdi. Stret sends test for both, so that
// the common send need not say which kind it is.
.macro JUMP_TO_STRET_IMP miss
        mov     (%r11), %r11
        cmp     sendcheck_flushed_slot(%rip), %r11
        je      \miss
        JUMP_TO_STRET_METHOD
.endm

// r11 = IMP.
.macro JUMP_TO_STRET_METHOD
        cmp     sendcheck_forward_slot(%rip), %r11
        je      .Lforward_stret
        jmp     *%r11
.endm

.macro RETURN_SLOT miss
        lea     sendcheck_flushed_slot(%rip), %rax
        cmp     %rax, %r11
        je      \miss
        mov     %r11, %rax
        ret
.endm

.macro RETURN_IMP miss
        mov     (%r11), %rax
        cmp     sendcheck_flushed_slot(%rip), %rax
        je      \miss
        ret
.endm

        .text

// rdi = receiver, rsi = selector.
FUNCTION objc_msgSend
.Lsend:
        LOAD_CLASS %rdi, .Lsend_unusual
.Lsend_in_class:
        PROBE   send, %rsi, JUMP_TO_IMP, sendcheck_send_miss
.Lsend_unusual:
        LOAD_TAGGED_CLASS %rdi, .Lsend_in_class
.Lreturn_zero:
        LANDING_PAD                             // A lookup gives this as the IMP for nil.
        xor     %eax, %eax
        xor     %edx, %edx
        // A vector result may fill ymm0 or zmm0.
        testb   $VECTOR_STATE_YMM, sendcheck_vector_state_enabled(%rip)
        jz      1f
        vzeroupper
1:      xorps   %xmm0, %xmm0
        xorps   %xmm1, %xmm1
        ret
END objc_msgSend

// What an image's own objc_msgSend falls back on: see image/near_send.h.
        .globl  sendcheck_send_layout_1
        .set    sendcheck_send_layout_1, objc_msgSend

// These two differ from objc_msgSend only for nil: the caller pops one or two x87 values.
FUNCTION objc_msgSend_fpret
        test    %rdi, %rdi
        jnz     .Lsend
.Lreturn_zero_fpret:
        LANDING_PAD
        fldz
        jmp     .Lreturn_zero
END objc_msgSend_fpret

FUNCTION objc_msgSend_fp2ret
        test    %rdi, %rdi
        jnz     .Lsend
.Lreturn_zero_fp2ret:
        LANDING_PAD
        fldz
        jmp     .Lreturn_zero_fpret
END objc_msgSend_fp2ret

// rdi = result, rsi = receiver, rdx = selector. For nil the result, whose size only the caller
// knows, is left as it is.
FUNCTION objc_msgSend_stret
.Lsend_stret:
        LOAD_CLASS %rsi, .Lsend_stret_unusual
.Lsend_stret_in_class:
        PROBE   send_stret, %rdx, JUMP_TO_STRET_IMP, sendcheck_send_miss_stret
.Lsend_stret_unusual:
        LOAD_TAGGED_CLASS %rsi, .Lsend_stret_in_class
.Lreturn_result_address:
        LANDING_PAD
        mov     %rdi, %rax
        ret
END objc_msgSend_stret

// rdi = objc_super, which is replaced by its receiver; rsi = selector.
FUNCTION objc_msgSendSuper
        mov     SUPER_CLASS(%rdi), %r10
        mov     SUPER_RECEIVER(%rdi), %rdi
        PROBE   super, %rsi, JUMP_TO_IMP, sendcheck_send_miss
END objc_msgSendSuper

FUNCTION objc_msgSendSuper2
        mov     SUPER_CLASS(%rdi), %r10
        mov     SUPER_RECEIVER(%rdi), %rdi
        mov     CLASS_SUPERCLASS(%r10), %r10
        PROBE   super2, %rsi, JUMP_TO_IMP, sendcheck_send_miss
END objc_msgSendSuper2

// rdi = result; rsi = objc_super, which is replaced by its receiver; rdx = selector.
FUNCTION objc_msgSendSuper_stret
        mov     SUPER_CLASS(%rsi), %r10
        mov     SUPER_RECEIVER(%rsi), %rsi
        PROBE   super_stret, %rdx, JUMP_TO_STRET_IMP, sendcheck_send_miss_stret
END objc_msgSendSuper_stret

FUNCTION objc_msgSendSuper2_stret
        mov     SUPER_CLASS(%rsi), %r10
        mov     SUPER_RECEIVER(%rsi), %rsi
        mov     CLASS_SUPERCLASS(%r10), %r10
        PROBE   super2_stret, %rdx, JUMP_TO_STRET_IMP, sendcheck_send_miss_stret
END objc_msgSendSuper2_stret

// rdi = receiver; rsi = method, which is replaced by its selector.
FUNCTION method_invoke
        mov     METHOD_IMP(%rsi), %r11
        cmp     sendcheck_flushed_slot(%rip), %r11
        je      sendcheck_invoke_moved
        mov     METHOD_NAME(%rsi), %rsi
        jmp     *%r11
END method_invoke

// rdi = result; rsi = receiver; rdx = method, which is replaced by its selector.
FUNCTION method_invoke_stret
        mov     METHOD_IMP(%rdx), %r11
        cmp     sendcheck_flushed_slot(%rip), %r11
        je      sendcheck_invoke_moved_stret
        mov     METHOD_NAME(%rdx), %rdx
        JUMP_TO_STRET_METHOD
END method_invoke_stret

// The lookups are ordinary C functions: rdi = receiver or objc_super, rsi = selector; they return
// the IMP in rax.
FUNCTION objc_msgLookup
        lea     .Lreturn_zero(%rip), %rax
.Llookup_unless_nil:                            // rax = the IMP for nil
        LOAD_CLASS %rdi, .Llookup_unusual
.Llookup_in_class:                              // r10 = start class
        PROBE   lookup, %rsi, RETURN_IMP, .Llookup_miss
.Llookup_miss:
        mov     %r10, %rdi
        jmp     sendcheck_lookup_for_send
.Llookup_unusual:
        LOAD_TAGGED_CLASS %rdi, .Llookup_in_class
        ret
END objc_msgLookup

FUNCTION objc_msgLookup_fpret
        lea     .Lreturn_zero_fpret(%rip), %rax
        jmp     .Llookup_unless_nil
END objc_msgLookup_fpret

FUNCTION objc_msgLookup_fp2ret
        lea     .Lreturn_zero_fp2ret(%rip), %rax
        jmp     .Llookup_unless_nil
END objc_msgLookup_fp2ret

FUNCTION objc_msgLookupSuper2
.Llookup_super2:
        mov     SUPER_CLASS(%rdi), %r10
        mov     CLASS_SUPERCLASS(%r10), %r10
        jmp     .Llookup_in_class
END objc_msgLookupSuper2

// Calls a lookup, and returns _objc_msgForward_stret in place of _objc_msgForward.
.macro RETURN_STRET_IMP lookup
        sub     $8, %rsp
        .cfi_adjust_cfa_offset 8
        call    \lookup
        add     $8, %rsp
        .cfi_adjust_cfa_offset -8
        mov     sendcheck_forward_stret_slot(%rip), %rdx
        cmp     sendcheck_forward_slot(%rip), %rax
        cmove   %rdx, %rax
        ret
.endm

FUNCTION objc_msgLookup_stret
        lea     .Lreturn_result_address(%rip), %rax
        RETURN_STRET_IMP .Llookup_unless_nil
END objc_msgLookup_stret

FUNCTION objc_msgLookupSuper2_stret
        RETURN_STRET_IMP .Llookup_super2
END objc_msgLookupSuper2_stret

// The slow path's view of a cache: rdi = class, rsi = selector; returns the slot or null in rax.
INTERNAL_FUNCTION sendcheck_cache_find
        mov     %rdi, %r10
        PROBE   find, %rsi, RETURN_SLOT, .Lfind_miss
.Lfind_miss:
        xor     %eax, %eax
        ret
END sendcheck_cache_find

FUNCTION _objc_msgForward
        jmp     *sendcheck_forward_handler(%rip)
END _objc_msgForward

        .p2align 6
.Lforward_stret:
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

#define SAVED_RDX -24(%rbp)
// Below the seven saved integer registers: the VECTOR_STATE bits that have to be restored.
#define SAVED_WIDTH -64(%rbp)

// Opens a frame and saves every argument register in it. Keeps rdi, rsi and r10.
//
// Vectors are saved only as wide as they are in use. Restoring upper halves that were clean would
// mark them dirty, which slows down all SSE code that follows.
.macro SAVE_ARGUMENTS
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
        je      .Lsave_vectors\@
        mov     $1, %ecx
        xgetbv
.Lsave_vectors\@:
        mov     %eax, SAVED_WIDTH
        test    $VECTOR_STATE_ZMM, %al
        jnz     .Lsave_zmm\@
        test    $VECTOR_STATE_YMM, %al
        jnz     .Lsave_ymm\@
        SAVE_VECTORS movaps, xmm
        jmp     .Lsaved\@
.Lsave_zmm\@:
        SAVE_VECTORS vmovaps, zmm
        vzeroupper
        jmp     .Lsaved\@
.Lsave_ymm\@:
        SAVE_VECTORS vmovaps, ymm
        // ymm0 = the OR of all eight. If its upper half is zero, restoring xmm is enough.
        .irp    n, 1, 2, 3, 4, 5, 6, 7
        vorps   %ymm\n, %ymm0, %ymm0
        .endr
        vextractf128 $1, %ymm0, %xmm0
        vptest  %xmm0, %xmm0
        vzeroupper
        jnz     .Lsaved\@
        movl    $0, SAVED_WIDTH
.Lsaved\@:
.endm

// Restores the argument registers and closes the frame. Keeps r11.
.macro RESTORE_ARGUMENTS
        testb   $VECTOR_STATE_ZMM, SAVED_WIDTH
        jnz     .Lrestore_zmm\@
        testb   $VECTOR_STATE_YMM, SAVED_WIDTH
        jnz     .Lrestore_ymm\@
        // The upper halves were zero, which may be part of an argument's value.
        testb   $VECTOR_STATE_YMM, sendcheck_vector_state_enabled(%rip)
        jz      .Lrestore_xmm\@
        vzeroupper
.Lrestore_xmm\@:
        RESTORE_VECTORS movaps, xmm
        jmp     .Lrestore_integers\@
.Lrestore_zmm\@:
        RESTORE_VECTORS vmovaps, zmm
        jmp     .Lrestore_integers\@
.Lrestore_ymm\@:
        RESTORE_VECTORS vmovaps, ymm
.Lrestore_integers\@:
        lea     -56(%rbp), %rsp
        pop     %rax
        pop     %r9
        pop     %r8
        pop     %rcx
        pop     %rdx
        pop     %rsi
        pop     %rdi
        pop     %rbp
        .cfi_def_cfa %rsp, 8
        .cfi_restore %rbp
.endm

// Looks the method up in C++, then jumps to it as if the cache had hit.
//   r10 = start class, rsi = selector, and the other arguments as the sender left them
INTERNAL_FUNCTION sendcheck_send_miss
        SAVE_ARGUMENTS
        mov     %r10, %rdi
        call    sendcheck_lookup_for_send
        mov     %rax, %r11                      // r11 = IMP
        RESTORE_ARGUMENTS
        jmp     *%r11
END sendcheck_send_miss

// The same, with rdx = selector.
INTERNAL_FUNCTION sendcheck_send_miss_stret
        SAVE_ARGUMENTS
        mov     %r10, %rdi
        mov     SAVED_RDX, %rsi
        call    sendcheck_lookup_for_send
        mov     %rax, %r11                      // r11 = IMP
        RESTORE_ARGUMENTS
        JUMP_TO_STRET_METHOD
END sendcheck_send_miss_stret

// method_invoke, for a method whose IMP is elsewhere (slots.h). rsi = method.
INTERNAL_FUNCTION sendcheck_invoke_moved
        SAVE_ARGUMENTS
        mov     %rsi, %rdi
        call    sendcheck_imp_of
        mov     %rax, %r11                      // r11 = IMP
        RESTORE_ARGUMENTS
        mov     METHOD_NAME(%rsi), %rsi
        jmp     *%r11
END sendcheck_invoke_moved

// The same, with rdx = method.
INTERNAL_FUNCTION sendcheck_invoke_moved_stret
        SAVE_ARGUMENTS
        mov     SAVED_RDX, %rdi
        call    sendcheck_imp_of
        mov     %rax, %r11                      // r11 = IMP
        RESTORE_ARGUMENTS
        mov     METHOD_NAME(%rdx), %rdx
        JUMP_TO_STRET_METHOD
END sendcheck_invoke_moved_stret

// Sends the message again, to the receiver's forwarding target. rdi = receiver, rsi = selector.
INTERNAL_FUNCTION sendcheck_default_forward
        SAVE_ARGUMENTS
        call    sendcheck_forwarding_target
        mov     %rax, %r11                      // r11 = target
        RESTORE_ARGUMENTS
        mov     %r11, %rdi
        jmp     .Lsend
END sendcheck_default_forward

// The same, with rsi = receiver and rdx = selector.
INTERNAL_FUNCTION sendcheck_default_forward_stret
        SAVE_ARGUMENTS
        mov     %rsi, %rdi
        mov     SAVED_RDX, %rsi
        call    sendcheck_forwarding_target
        mov     %rax, %r11                      // r11 = target
        RESTORE_ARGUMENTS
        mov     %r11, %rsi
        jmp     .Lsend_stret
END sendcheck_default_forward_stret

// The receiver takes the selector's place, and the block the receiver's.
.macro BLOCK_TRAMPOLINE name, receiver, selector
TRAMPOLINE \name
        mov     \receiver, \selector
        mov     .L\name + TRAMPOLINE_DISTANCE(%rip), \receiver
        jmp     *BLOCK_INVOKE(\receiver)
        .balign TRAMPOLINE_SIZE, 0xcc
.endm

        BLOCK_TRAMPOLINE sendcheck_block_trampoline, %rdi, %rsi
        BLOCK_TRAMPOLINE sendcheck_block_trampoline_stret, %rsi, %rdx

        CACHE_CONSTANTS

// The address that the rest of the program knows the function by.
        .section .data.rel.ro, "aw", @progbits
        .hidden sendcheck_forward_stret_slot
OBJECT sendcheck_forward_stret_slot, 8
        .quad   _objc_msgForward_stret

        NOTES   0xc0000002, 3                   // X86_FEATURE_1_AND: IBT and SHSTK
