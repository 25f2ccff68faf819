/* A table of short functions, each around one instruction, to run both lifted and for real. Each
 * starts by comparing rsi with rdi, for instructions that read flags, and ends by copying the flags
 * that its instruction defines to r8b to r11b. A length byte comes before each; zero ends them. */
  .intel_syntax noprefix
  .text

.macro several flags, instructions
  .byte 2f - 1f
1:
  cmp rsi, rdi
  \instructions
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

.macro case flags, instruction:vararg
  several \flags, "\instruction"
.endm

  .globl instruction_cases
  .type instruction_cases, @function
instruction_cases:
  .irp operation, add, adc, sub, sbb, cmp, and, or, xor, test, mov
    case all, \operation rax, rcx
    case all, \operation eax, ecx
    case all, \operation al, cl
    case all, \operation ax, cx
    case all, \operation r13w, -256
    case all, \operation r13, r13
    case all, \operation r13d, r13d
    case all, \operation rdx, -24
    case all, \operation edx, -2
    case all, \operation dl, -128
    case all, \operation rax, -0x10000000
    case all, \operation eax, 0x80000001
    case all, \operation r12, 0x7ffffff0
  .endr

  .irp target, rax, r14d, dx, bpl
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

  .irp operation, shl, shr, sar
    case none, \operation rax, cl
    case none, \operation edx, cl
    case none, \operation\()x rax, rdx, r12
    case none, \operation\()x eax, edx, r12d
  .endr
  .irp operation, mul, imul
    case none, \operation rcx
    case none, \operation ecx
    several none, "movabs rdx, 0xaaaaaaaaaaaaaaab; \operation rdx"
    several none, "mov edx, 0x2aaaaaab; \operation edx"
  .endr
  several none, "xor edx, edx; mov r12d, 24; div r12"
  several none, "xor edx, edx; or ecx, 1; div ecx"
  several none, "cqo; mov r12, -24; idiv r12"
  several none, "cdq; mov r12d, 2; idiv r12d"
  several none, "or rcx, 1; bsr rax, rcx; setz dl"
  several none, "or r12d, 1; bsr eax, r12d"
  case none, lzcnt rax, rdx
  case none, lzcnt eax, edx
  several none, "bt rax, rdx; setc r8b"
  several none, "bt eax, 31; setc r8b"
  several none, "bts eax, edx; setc r8b"
  case all, andn rax, rdx, rcx
  case all, xchg rax, rdx
  case all, xchg r12d, edx
  case all, cwde
  case all, cmovl ax, cx
  case all, movzx eax, cx
  case all, movsx rax, cx
  case all, movsx ax, cl
  several all, "push -3; pop rax"
  case all, prefetcht0 [rax]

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
  case all, cmp word ptr [r15 + 2], ax
  case all, movzx eax, word ptr [r15]

  /* Slots that overlap, and a call. */
  several all, "mov [rsp - 8], rcx; mov eax, [rsp - 4]; movzx edx, byte ptr [rsp - 7]"
  several all, "mov [rsp - 8], ecx; mov [rsp - 4], dx; mov [rsp - 2], r12w; mov rax, [rsp - 8]"
  several all, "call 6f; jmp 7f; 6: not rax; ret; 7: nop"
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
