// Defines functions and data, in directives that every architecture accepts.

// What an indirect branch must find at its target.
.macro LANDING_PAD
#ifdef __x86_64__
        endbr64
#else
        hint    #34                             // bti c
#endif
.endm

.macro FUNCTION name
        .globl  \name
        .type   \name, @function
        .p2align 6
\name:
        .cfi_startproc
        LANDING_PAD
.endm

.macro INTERNAL_FUNCTION name
        .hidden \name
        FUNCTION \name
.endm

.macro END name
        .cfi_endproc
        .size   \name, . - \name
.endm

// Aligned as a compiler takes any array to be.
.macro OBJECT name, size, alignment=16
        .globl  \name
        .type   \name, @object
        .size   \name, \size
        .balign \alignment
\name:
.endm

// The two static slots (see offsets.h), the classes of tagged pointers, and the cache of a class
// that has stored nothing.
.macro CACHE_CONSTANTS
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

        .bss
        .hidden sendcheck_tag_classes
OBJECT objc_debug_taggedpointer_classes, 8*TAG_BASIC_SLOTS
OBJECT sendcheck_tag_classes, 8*(TAG_BASIC_SLOTS+TAG_EXTENDED_SLOTS)
        .zero   8 * TAG_BASIC_SLOTS
OBJECT objc_debug_taggedpointer_ext_classes, 8*TAG_EXTENDED_SLOTS
        .zero   8 * TAG_EXTENDED_SLOTS
.endm

// Code that language/block_imps.cpp copies.
.macro TRAMPOLINE name
        .section .rodata
        .hidden \name
OBJECT \name, TRAMPOLINE_SIZE, TRAMPOLINE_SIZE
.L\name:
        LANDING_PAD
.endm

// A linker turns a protection of control flow on only if every object file has its mark.
.macro NOTES property, features
        .section .note.gnu.property, "a", @note
        .balign 8
        .long   4, 16, 5                        // NT_GNU_PROPERTY_TYPE_0
        .asciz  "GNU"
        .long   \property, 4, \features, 0

        .section .note.GNU-stack, "", @progbits
.endm
