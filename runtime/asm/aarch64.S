// Message sends for AArch64. Until it jumps to the IMP, a send may change only x9-x17 and the
// flags: x0-x7 and q0-q7 carry arguments, and x8 the address of a result in memory. Every return
// type therefore shares one set of entry points.
//
// Jumps to an IMP go through x17, which a `bti c` landing pad accepts.

#include "offsets.h"
#include "symbols.inc"

// The cache probe. `hit` names a macro that does not fall through; `miss` is a label.
//   in    x15 = class, x1 = selector (not null); both are kept
//   loop  x12 = the offset to try, before masking; x13 = the bucket under test
//   hit   x17 = the bucket's slot
//
// Loads may complete out of order, and a branch does not prevent that. Each of these pairs with a
// release store, and is ordered by making its address depend on the load before it:
//   table after mask     or a new mask could reach past the end of an old table
//   bucket after table   or a new table could be read before it was filled
//   slot after selector  or a new bucket's slot could still be null
//   IMP after slot       or a new method could be read before it was written
//
// Every step loads the mask again: the part of a new table that an old mask covers can fill up,
// and a probe confined to it would never end.
.macro PROBE name, hit, miss
        mov     x12, x1
\name\()_probe_loop:
        ldr     x11, [x15, #CLASS_CACHE_MASK]
        add     x10, x15, x11, lsr #63          // x10 = class, as the mask's top bit is zero
        ldr     x10, [x10, #CLASS_CACHE_TABLE]
        and     x12, x12, x11
        add     x13, x10, x12
        ldr     x9, [x13, #BUCKET_SELECTOR]
        eor     x14, x9, x1
        cbnz    x14, \name\()_probe_next
        add     x13, x13, x14                   // x14 is zero here
        ldr     x17, [x13, #BUCKET_SLOT]
        \hit    \miss
\name\()_probe_next:
        cbz     x9, \miss
        add     x12, x12, #BUCKET_SIZE
        b       \name\()_probe_loop
.endm

// The uses of a hit. x17 = slot, x15 = class.
//
// The IMP is loaded with acquire. The method's own loads depend on nothing that the probe read,
// yet they must see what +initialize, or the thread that installed the IMP, wrote before.

// Needs no test: the flushed slot holds the miss path, which finds the class still in x15.
.macro JUMP_TO_IMP miss
        ldar    x17, [x17]
        br      x17
.endm

.macro ADDRESS register, symbol
        adrp    \register, \symbol
        add     \register, \register, :lo12:\symbol
.endm

.macro RETURN_SLOT miss
        ADDRESS x9, sendcheck_flushed_slot
        cmp     x17, x9
        b.eq    \miss
        mov     x0, x17
        ret
.endm

// Loads the slot in x17, and jumps to `miss` if it holds the miss path. Otherwise x17 = the IMP.
.macro LOAD_IMP miss
        ldar    x17, [x17]
        ADDRESS x9, sendcheck_send_miss
        cmp     x17, x9
        b.eq    \miss
.endm

.macro RETURN_IMP miss
        LOAD_IMP \miss
        mov     x0, x17
        ret
.endm

// x15 = the class of x0; or else jumps to `unusual`, for nil and for a tagged pointer.
.macro LOAD_CLASS unusual
        cmp     x0, #0
        b.le    \unusual
        ldr     x15, [x0, #OBJECT_ISA]
.endm

// Jumps to `then` with x15 = the class of the tagged pointer x0, unless that is nil.
.macro LOAD_TAGGED_CLASS then
        cbz     x0, .Lnil\@
        and     x9, x0, #AARCH64_TAG_SLOT_MASK  // x9 = the slot's index
        cmp     x9, #AARCH64_TAG_SLOT_MASK
        b.ne    .Lindexed\@
        lsr     x9, x0, #AARCH64_TAG_EXTENDED_SHIFT
        and     x9, x9, #TAG_EXTENDED_SLOTS - 1
        add     x9, x9, #TAG_BASIC_SLOTS
.Lindexed\@:
        ADDRESS x10, sendcheck_tag_classes
        ldr     x15, [x10, x9, lsl #3]
        b       \then
.Lnil\@:
.endm

        .text

// x0 = receiver, x1 = selector. For nil a result in memory, whose size only the caller knows, is
// left as it is.
FUNCTION objc_msgSend
.Lsend:
        LOAD_CLASS .Lsend_unusual
.Lsend_in_class:
        PROBE   send, JUMP_TO_IMP, sendcheck_send_miss
.Lsend_unusual:
        LOAD_TAGGED_CLASS .Lsend_in_class
.Lreturn_zero:
        LANDING_PAD                             // A lookup gives this as the IMP for nil.
        mov     x0, #0
        mov     x1, #0
        .irp    n, 0, 1, 2, 3
        movi    v\n\().2d, #0
        .endr
        ret
END objc_msgSend

// What an image's own objc_msgSend falls back on: see image/near_send.h.
        .globl  sendcheck_send_layout_1
        .set    sendcheck_send_layout_1, objc_msgSend

// x0 = objc_super, which is replaced by its receiver; x1 = selector.
FUNCTION objc_msgSendSuper
        ldr     x15, [x0, #SUPER_CLASS]
        ldr     x0, [x0, #SUPER_RECEIVER]
        PROBE   super, JUMP_TO_IMP, sendcheck_send_miss
END objc_msgSendSuper

FUNCTION objc_msgSendSuper2
        ldr     x15, [x0, #SUPER_CLASS]
        ldr     x0, [x0, #SUPER_RECEIVER]
        ldr     x15, [x15, #CLASS_SUPERCLASS]
        PROBE   super2, JUMP_TO_IMP, sendcheck_send_miss
END objc_msgSendSuper2

// x0 = receiver; x1 = method, which is replaced by its selector.
FUNCTION method_invoke
        add     x17, x1, #METHOD_IMP
        LOAD_IMP sendcheck_invoke_moved
        ldr     x1, [x1, #METHOD_NAME]
        br      x17
END method_invoke

// The lookups are ordinary C functions: x0 = receiver or objc_super, x1 = selector; they return
// the IMP in x0.
FUNCTION objc_msgLookup
        LOAD_CLASS .Llookup_unusual
.Llookup_in_class:                              // x15 = start class
        PROBE   lookup, RETURN_IMP, .Llookup_miss
.Llookup_miss:
        mov     x0, x15
        b       sendcheck_lookup_for_send
.Llookup_unusual:
        LOAD_TAGGED_CLASS .Llookup_in_class
        adr     x0, .Lreturn_zero
        ret
END objc_msgLookup

FUNCTION objc_msgLookupSuper2
        ldr     x15, [x0, #SUPER_CLASS]
        ldr     x15, [x15, #CLASS_SUPERCLASS]
        b       .Llookup_in_class
END objc_msgLookupSuper2

// The slow path's view of a cache: x0 = class, x1 = selector; returns the slot or null in x0.
// The caller loads the IMP with acquire.
INTERNAL_FUNCTION sendcheck_cache_find
        mov     x15, x0
        PROBE   find, RETURN_SLOT, .Lfind_miss
.Lfind_miss:
        mov     x0, #0
        ret
END sendcheck_cache_find

FUNCTION _objc_msgForward
        ADDRESS x17, sendcheck_forward_handler
        JUMP_TO_IMP
END _objc_msgForward

// From sp upwards: the frame record, x0-x8, eight bytes of padding, q0-q7.
#define FRAME_SIZE 224

// Opens a frame and saves every argument register in it. Keeps all of them, and x15.
.macro SAVE_ARGUMENTS
        stp     x29, x30, [sp, #-FRAME_SIZE]!
        .cfi_def_cfa_offset FRAME_SIZE
        .cfi_offset x29, -FRAME_SIZE
        .cfi_offset x30, -FRAME_SIZE + 8
        mov     x29, sp
        stp     x0, x1, [sp, #16]
        stp     x2, x3, [sp, #32]
        stp     x4, x5, [sp, #48]
        stp     x6, x7, [sp, #64]
        str     x8, [sp, #80]
        stp     q0, q1, [sp, #96]
        stp     q2, q3, [sp, #128]
        stp     q4, q5, [sp, #160]
        stp     q6, q7, [sp, #192]
.endm

// Restores the argument registers and closes the frame. Keeps x17.
.macro RESTORE_ARGUMENTS
        ldp     x0, x1, [sp, #16]
        ldp     x2, x3, [sp, #32]
        ldp     x4, x5, [sp, #48]
        ldp     x6, x7, [sp, #64]
        ldr     x8, [sp, #80]
        ldp     q0, q1, [sp, #96]
        ldp     q2, q3, [sp, #128]
        ldp     q4, q5, [sp, #160]
        ldp     q6, q7, [sp, #192]
        ldp     x29, x30, [sp], #FRAME_SIZE
        .cfi_def_cfa_offset 0
        .cfi_restore x29
        .cfi_restore x30
.endm

// Looks the method up in C++, then jumps to it as if the cache had hit.
//   x15 = start class, x1 = selector, and the other arguments as the sender left them
INTERNAL_FUNCTION sendcheck_send_miss
        SAVE_ARGUMENTS
        mov     x0, x15
        bl      sendcheck_lookup_for_send
        mov     x17, x0                         // x17 = IMP
        RESTORE_ARGUMENTS
        br      x17
END sendcheck_send_miss

// method_invoke, for a method whose IMP is elsewhere (slots.h). x1 = method.
INTERNAL_FUNCTION sendcheck_invoke_moved
        SAVE_ARGUMENTS
        mov     x0, x1
        bl      sendcheck_imp_of
        mov     x17, x0                         // x17 = IMP
        RESTORE_ARGUMENTS
        ldr     x1, [x1, #METHOD_NAME]
        br      x17
END sendcheck_invoke_moved

// Sends the message again, to the receiver's forwarding target. x0 = receiver, x1 = selector.
INTERNAL_FUNCTION sendcheck_default_forward
        SAVE_ARGUMENTS
        bl      sendcheck_forwarding_target
        mov     x17, x0                         // x17 = target
        RESTORE_ARGUMENTS
        mov     x0, x17
        b       .Lsend
END sendcheck_default_forward

// The receiver takes the selector's place, and the block the receiver's.
TRAMPOLINE sendcheck_block_trampoline
        mov     x1, x0
        ldr     x0, .Lsendcheck_block_trampoline + TRAMPOLINE_DISTANCE
        ldr     x17, [x0, #BLOCK_INVOKE]
        br      x17
        .balign TRAMPOLINE_SIZE, 0

        CACHE_CONSTANTS

        NOTES   0xc0000000, 1                   // AARCH64_FEATURE_1_AND: BTI
