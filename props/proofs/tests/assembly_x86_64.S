/* Machine code that no compiler would emit on request. */
  .intel_syntax noprefix
  .text

.macro function name
  .globl \name
  .type \name, @function
\name:
.endm

/* A linear scan, with one instruction of it or around it open to change.
 * rdi: key, rax: entry, edx: entries left. */
.macro scan name, before=nop, compare="cmp [rax], rdi", after=nop, return=ret
function \name
  \before
  mov rax, rsi
1:
  test edx, edx
  jz 2f
  \compare
  je 3f
  add rax, 24
  dec edx
  jmp 1b
2:
  xor eax, eax
3:
  \after
  \return
  .size \name, . - \name
.endm

  scan plain_scan
  scan saves_rbx, before="push rbx; xor ebx, ebx", after="pop rbx"
  scan ret_imm16, return="ret 8"
  scan fs_prefix, compare="cmp fs:[rax], rdi"
  scan address_size_prefix, compare="cmp [eax], rdi"
  scan clobbers_rbx, before="xor ebx, ebx"
  scan clobbers_half_of_r12, after="mov r12d, r12d"
  scan swaps_saved_registers, before="push rbx; push rbp", after="pop rbx; pop rbp"
  scan leaves_stack_low, before="push rbx"
  scan overwrites_return_address, after="mov [rsp], rdi"
  scan writes_below_red_zone, before="mov [rsp - 136], rbx", after="mov rbx, [rsp - 136]"
  scan overwrites_half_a_slot, before="push rbx; mov [rsp + 4], edi", after="pop rbx"
  scan writes_to_list, compare="mov [rax + 8], rdi; cmp [rax], rdi"
  scan exchange_that_looks_like_nop, after=".byte 0x41, 0x90"
  scan alias_of_test, after=".byte 0xf6, 0xc9, 4"
  scan alias_of_shift, after=".byte 0xd1, 0xf1"
  scan alias_of_set, before="test edx, edx; .byte 0x0f, 0x94, 0xc9"
  scan falls_off_the_end, return=nop
  scan reads_unused_entry, before="mov rcx, [rsi]"
  scan compares_half_the_key, compare="cmp [rax], edi"
  scan trusts_upper_half_of_count, before="mov rcx, rdx; shr rcx, 32; add edx, ecx"
  scan hangs_on_one_key, before="9: cmp rdi, 123456; je 9b"

  .section .note.GNU-stack, "", @progbits
