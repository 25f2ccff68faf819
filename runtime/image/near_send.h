/* Gives an image an objc_msgSend of its own, on x86-64. It answers from the selector's home bucket,
 * and leaves all else to the library's. The gain is in the branches: the call is direct, and
 * neither it nor the jump to a method of the same image has to cross the address space.
 *
 * It keeps every register but r10, r11 and the flags, and leaves the class in r10, as the flushed
 * slot expects. The library's entry has the cache layout's version in its name, so an image can
 * only load beside a library whose caches it can read. */
#ifndef SENDCHECK_RUNTIME_IMAGE_NEAR_SEND_H
#define SENDCHECK_RUNTIME_IMAGE_NEAR_SEND_H
#ifdef __x86_64__

#include "../asm/offsets.h"

/* A test or a benchmark gives it another name, to have both. */
#ifndef NEAR_SEND
#define NEAR_SEND "objc_msgSend"
#endif

#define SPELL(number) #number
#define FIELD(offset, base) SPELL(offset) "(%" #base ")"

/* clang-format off */
__asm__(".pushsection .text.near_send, \"ax\", @progbits\n"
        ".weak " NEAR_SEND "\n"
        ".hidden " NEAR_SEND "\n"
        ".type " NEAR_SEND ", @function\n"
        ".p2align 6\n"
        NEAR_SEND ":\n"
        ".cfi_startproc\n"
        "  test %rdi, %rdi\n"
        "  jz 1f\n"
        "  mov " FIELD(OBJECT_ISA, rdi) ", %r10\n"
        "  mov " FIELD(CLASS_CACHE_MASK, r10) ", %r11\n"
        "  and %rsi, %r11\n"
        "  add " FIELD(CLASS_CACHE_TABLE, r10) ", %r11\n"
        "  cmp %rsi, " FIELD(BUCKET_SELECTOR, r11) "\n"
        "  jne 1f\n"
        "  mov " FIELD(BUCKET_SLOT, r11) ", %r11\n"
        "  jmp *(%r11)\n"
        "1: jmp *sendcheck_send_layout_1@GOTPCREL(%rip)\n"
        ".cfi_endproc\n"
        ".size " NEAR_SEND ", . - " NEAR_SEND "\n"
        ".popsection");
/* clang-format on */

#endif
#endif
