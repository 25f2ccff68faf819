/* The layout that the assembly and C++ share. class.h and cache.h assert every number.
 *
 * A class's cache is a table of buckets and a byte mask, (capacity - 1) * BUCKET_SIZE, where the
 * capacity is a power of two. A zero mask means one empty bucket that is never written.
 *
 * A bucket is a selector, null if the bucket is empty, and a pointer to a slot that holds an IMP:
 *   a hit              the `imp` field of the method, METHOD_IMP bytes into it, or see slots.h
 *   a remembered miss  the runtime's one forward slot, which holds _objc_msgForward
 *   flushed            the runtime's one flushed slot, which holds the miss path
 * A slot that its method has left holds the miss path too.
 *
 * A probe starts at byte offset (selector & mask), and steps by one bucket, wrapping around, until
 * it meets the selector or an empty bucket. A table always has an empty bucket. */
#ifndef SENDCHECK_RUNTIME_ASM_OFFSETS_H
#define SENDCHECK_RUNTIME_ASM_OFFSETS_H

#define OBJECT_ISA 0

#define CLASS_SUPERCLASS 8
#define CLASS_CACHE_TABLE 16
#define CLASS_CACHE_MASK 24

#define BUCKET_SELECTOR 0
#define BUCKET_SLOT 8
#define BUCKET_SIZE 16

/* The classes of tagged pointers: the basic tags' slots, and then the extended ones'. The low bits
 * of a pointer choose a basic slot. If all of them are set, eight others choose an extended one. */
#define TAG_BASIC_SLOTS 16
#define TAG_EXTENDED_SLOTS 256
#define X86_64_TAG_BIT 0
#define X86_64_TAG_SLOT_MASK 15
#define X86_64_TAG_EXTENDED_SHIFT 4
#define AARCH64_TAG_BIT 63
#define AARCH64_TAG_SLOT_MASK 7
#define AARCH64_TAG_EXTENDED_SHIFT 55

#define METHOD_NAME 0
#define METHOD_IMP 16

#define SUPER_RECEIVER 0
#define SUPER_CLASS 8

/* A block's function. The trampoline of a block IMP finds its block this far ahead of itself. */
#define BLOCK_INVOKE 16
#define TRAMPOLINE_SIZE 32
#define TRAMPOLINE_DISTANCE 65536

/* Bits of XCR0 and XINUSE: the upper halves of ymm0-15 and of zmm0-15. */
#define VECTOR_STATE_YMM 0x04
#define VECTOR_STATE_ZMM 0x40

#endif
