/* A table of short functions, each around one instruction, to run both lifted and for real. Each
 * starts by comparing rsi with rdi, for instructions that read flags, and ends by copying the flags
 * that its instruction defines to r8b to r11b. A length byte comes before each; zero ends them. */
  .intel_syntax noprefix
  .text

.macro case flags, instruction:vararg
  .byte 2f - 1f
1:
  cmp rsi, rdi
  \instruction
  .ifnc \flags, none
    setc r8b
    setz r9b
    sets r10b
  .endif
  .ifc \flags, all
    seto r11b
  .endif
  ret
2:
.endm

  .globl instruction_cases
  .type instruction_cases, @function
instruction_cases:
  .irp operation, add, adc, sub, sbb, cmp, and, or, xor, test, mov
    case all, \operation rax, rcx
    case all, \operation eax, ecx
    case all, \operation al, cl
    case all, \operation r13, r13
    case all, \operation r13d, r13d
    case all, \operation rdx, -24
    case all, \operation edx, -2
    case all, \operation dl, -128
    case all, \operation rax, -0x10000000
    case all, \operation eax, 0x80000001
    case all, \operation r12, 0x7ffffff0
  .endr

  .irp target, rax, r14d, bpl
    .irp operation, inc, dec, neg, not
      case all, \operation \target
    .endr
    .irp operation, shl, shr, sar
      case all, \operation \target, 1
      case no_overflow, \operation \target, 7
    .endr
  .endr
  .irp operation, shl, shr, sar
    case no_overflow, \operation rax, 63
    case no_overflow, \operation eax, 31
  .endr

  .irp condition, o, no, b, ae, e, ne, be, a, s, ns, l, ge, le, g
    case all, set\condition al
    case all, cmov\condition rax, rcx
    case all, cmov\condition eax, ecx
    .byte 4f - 3f
3:
    cmp rsi, rdi
    j\condition 5f
    not rax
5:
    ret
4:
  .endr

  case none, imul rax, rcx
  case none, imul eax, ecx
  case none, imul rax, rcx, -24
  case none, imul eax, ecx, 100000
  case all, lea rax, [rcx + rdx * 8 - 24]
  case all, lea eax, [r13 + r12 * 2 + 0x7fffffff]
  case all, lea rax, [rdx * 4 - 1]
  case all, lea rax, [r12]
  case all, movabs rax, 0xaaaaaaaaaaaaaaab
  case all, movzx eax, cl
  case all, movzx rax, sil
  case all, movsx eax, cl
  case all, movsx rax, cl
  case all, movsxd rax, ecx
  case all, cdqe
  case all, nop dword ptr [rax + rax]
  case all, endbr64

  /* r15 points to the middle of some readable memory. */
  case all, mov rax, [r15 - 24]
  case all, cmp [r15 + 8], rax
  case all, add eax, [r15 + 3]
  case all, test byte ptr [r15], 4
  case all, cmovb rax, [r15]
  case all, movsxd rax, dword ptr [r15 + 4]

  .byte 4f - 3f
3:
  push rbp
  mov rbp, rsp
  push rcx
  mov dword ptr [rbp - 12], -5
  add [rbp - 12], edx
  mov eax, [rbp - 12]
  pop rdx
  leave
  ret
4:
  .byte 0
  .size instruction_cases, . - instruction_cases

  .section .note.GNU-stack, "", @progbits
