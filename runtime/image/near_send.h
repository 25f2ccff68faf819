/* Gives an image an objc_msgSend of its own. It answers from the selector's home bucket, and leaves
 * all else to the library's. The gain is in the branches: the call is direct, and neither it nor
 * the jump to a method of the same image has to cross the address space.
 *
 * It is the start of the library's, in asm/, and so leaves the class where the flushed slot expects
 * it. The library's entry has the cache layout's version in its name, so an image can only load
 * beside a library whose caches it can read. */
#ifndef SENDCHECK_RUNTIME_IMAGE_NEAR_SEND_H
#define SENDCHECK_RUNTIME_IMAGE_NEAR_SEND_H

#include "../asm/offsets.h"

/* A test or a benchmark gives it another name, to have both. */
#ifndef NEAR_SEND
#define NEAR_SEND "objc_msgSend"
#endif

#define SPELL(number) #number

/* clang-format off */
#ifdef __x86_64__
#define FIELD(offset, base) SPELL(offset) "(%" #base ")"
#define NEAR_SEND_CODE                                                                             \
  "  endbr64\n"                                                                                    \
  "  mov %rdi, %r10\n"                                                                             \
  "  shr %r10\n"                                                                                   \
  "  jbe 1f\n"                                                                                     \
  "  mov " FIELD(OBJECT_ISA, rdi) ", %r10\n"                                                       \
  "  mov " FIELD(CLASS_CACHE_MASK, r10) ", %r11\n"                                                 \
  "  and %rsi, %r11\n"                                                                             \
  "  add " FIELD(CLASS_CACHE_TABLE, r10) ", %r11\n"                                                \
  "  cmp %rsi, " FIELD(BUCKET_SELECTOR, r11) "\n"                                                  \
  "  jne 1f\n"                                                                                     \
  "  mov " FIELD(BUCKET_SLOT, r11) ", %r11\n"                                                      \
  "  jmp *(%r11)\n"                                                                                \
  "1: jmp *sendcheck_send_layout_1@GOTPCREL(%rip)\n"
#else
#define FIELD(offset, base) "[" #base ", " SPELL(offset) "]"
#define NEAR_SEND_CODE                                                                             \
  "  hint 34\n"                                                                                    \
  "  cmp x0, 0\n"                                                                                  \
  "  b.le 1f\n"                                                                                    \
  "  ldr x15, " FIELD(OBJECT_ISA, x0) "\n"                                                         \
  "  ldr x11, " FIELD(CLASS_CACHE_MASK, x15) "\n"                                                  \
  "  add x10, x15, x11, lsr 63\n"                                                                  \
  "  ldr x10, " FIELD(CLASS_CACHE_TABLE, x10) "\n"                                                 \
  "  and x12, x1, x11\n"                                                                           \
  "  add x13, x10, x12\n"                                                                          \
  "  ldr x9, " FIELD(BUCKET_SELECTOR, x13) "\n"                                                    \
  "  eor x14, x9, x1\n"                                                                            \
  "  cbnz x14, 1f\n"                                                                               \
  "  add x13, x13, x14\n"                                                                          \
  "  ldr x17, " FIELD(BUCKET_SLOT, x13) "\n"                                                       \
  "  ldar x17, [x17]\n"                                                                            \
  "  br x17\n"                                                                                     \
  "1: b sendcheck_send_layout_1\n"
#endif

__asm__(".pushsection .text.near_send, \"ax\", @progbits\n"
        ".weak " NEAR_SEND "\n"
        ".hidden " NEAR_SEND "\n"
        ".type " NEAR_SEND ", @function\n"
        ".p2align 6\n"
        NEAR_SEND ":\n"
        ".cfi_startproc\n"
        NEAR_SEND_CODE
        ".cfi_endproc\n"
        ".size " NEAR_SEND ", . - " NEAR_SEND "\n"
        ".popsection");
/* clang-format on */

#endif
