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
  scan calls_a_helper, before="call 8f; jmp 9f; 8: ret; 9: nop"
  scan helper_returns_elsewhere, before="call 8f; jmp 9f; 8: inc qword ptr [rsp]; ret; 9: nop"
  scan helper_overwrites_red_zone, before="mov [rsp - 8], rbx; call 8f; jmp 9f; 8: ret; 9: mov rbx, [rsp - 8]"
  scan divides_by_the_key, before="push rdx; xor edx, edx; div rdi; pop rdx"
  scan reads_thread_data, before="mov rcx, fs:[0x30]"
  scan trusts_its_own_address, before="lea rcx, [rip + 9f]; 9: shr rcx, 32; jnz 8f; xor edx, edx; 8: nop"
  scan misses_one_count, before="lea ecx, [rdx + 2 * rdx]; cmp ecx, 3 * 123456789; jne 9f; xor edx, edx; 9: nop"
  scan hangs_on_one_key, before="9: cmp rdi, 123456; je 9b"

/* A binary search that goes out of its way to use what compilers seldom write, for ci/bit-flips.
 * rsi: base, r8: end, r10: the list's end. */
function roundabout
  mov edx, edx
  lea rdx, [rdx + 2 * rdx]
  lea r8, [rsi + 8 * rdx]
  mov r10, r8
1:
  mov rax, r8
  sub rax, rsi
  jz 3f
  call 5f
  push 4
  pop rcx
  xchg rax, rdx
  shr rax, cl
  bsr ecx, ecx
  cqo
  idiv rcx
  lea rax, [rax + 2 * rax]
  lea rax, [rsi + 8 * rax]
  prefetcht0 [rax]
  cmp [rax], rdi
  setb cl
  movzx cx, cl
  test cx, cx
  cmovz r8, rax
  jz 1b
  lea rsi, [rax + 24]
  jmp 1b
3:
  cmp rsi, r10
  je 4f
  cmp [rsi], rdi
  cmove rax, rsi
4:
  ret
5:
  movabs rdx, 0xaaaaaaaaaaaaaaab
  mul rdx
  ret
  .size roundabout, . - roundabout

  .section .note.GNU-stack, "", @progbits
