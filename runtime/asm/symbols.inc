// Defines functions and data, in directives that every architecture accepts.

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

.macro OBJECT name, size
        .globl  \name
        .type   \name, @object
        .size   \name, \size
        .balign \size
\name:
.endm

// The two static slots (see offsets.h), and the cache of a class that has stored nothing.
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
.endm
