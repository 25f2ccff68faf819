// Decodes x86-64. Prefixes, operand forms and instructions that are not named here are refused.
#include "props/proofs/lift/architectures.h"

#include "props/proofs/lift/disassembler.h"
#include "props/proofs/lift/steps.h"
#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <fmt/format.h>
#include <string_view>

namespace sendcheck::proofs {
namespace {

using namespace std::string_view_literals;

constexpr Register rax{0}, rcx{1}, rdx{2}, rbx{3}, rsp{4}, rbp{5}, rsi{6}, rdi{7};

constexpr std::array<std::array<x86_reg, 4>, 16> general_registers = {{
    {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL},
    {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL},
    {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL},
    {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL},
    {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
    {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
    {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
    {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
    {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B},
    {X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B},
    {X86_REG_R10, X86_REG_R10D, X86_REG_R10W, X86_REG_R10B},
    {X86_REG_R11, X86_REG_R11D, X86_REG_R11W, X86_REG_R11B},
    {X86_REG_R12, X86_REG_R12D, X86_REG_R12W, X86_REG_R12B},
    {X86_REG_R13, X86_REG_R13D, X86_REG_R13W, X86_REG_R13B},
    {X86_REG_R14, X86_REG_R14D, X86_REG_R14W, X86_REG_R14B},
    {X86_REG_R15, X86_REG_R15D, X86_REG_R15W, X86_REG_R15B},
}};

constexpr std::string_view legacy_prefixes = "\xf0\xf2\xf3\x2e\x36\x3e\x26\x64\x65\x66\x67";

bool is_rex(char byte) {
  return (byte & 0xf0) == 0x40;
}

/// Alignment padding, or the endbr64 landing pad.
bool does_nothing(std::string_view bytes) {
  const auto rest = bytes.substr(std::min(bytes.find_first_not_of("\x66\x2e"), bytes.size()));
  return rest == "\x90" || (rest.starts_with("\x0f\x1f") && (rest[2] & 0x38) == 0) ||
         bytes == "\xf3\x0f\x1e\xfa"sv;
}

class Decoder {
public:
  explicit Decoder(const cs_insn& source)
      : source_(source), detail_(source.detail->x86),
        bytes_(reinterpret_cast<const char*>(source.bytes), source.size),
        result_(instruction_like(source)) {}

  Instruction decode() && {
    if (bytes_ == "\xc3" || bytes_ == "\xf3\xc3") {
      result_.flow = Flow::leave;
    } else if (decode_clearing()) {
      result_.is_only_for_entries = true;
    } else if (bytes_[0] == '\xc4') {
      decode_vex();
    } else if (!does_nothing(bytes_)) {
      check_prefixes();
      check_extension();
      if (!decode_conditional() && !decode_transfer()) {
        decode_arithmetic();
      }
      require(prefix_ == 0 || prefix_is_understood_, "prefix");
    }
    result_.steps = steps_.take();
    return std::move(result_);
  }

private:
  void require(bool holds, const char* what) const {
    if (!holds) {
      refuse(result_, what);
    }
  }

  /// How a send to nil makes its floating-point and vector results.
  bool decode_clearing() {
    if (bytes_ == "\x0f\x57\xc0" || bytes_ == "\x0f\x57\xc9") { // xorps of xmm0 or xmm1 with itself
      steps_.set(result_vectors[bytes_[2] & 1], 0);
    } else if (bytes_ == "\xc5\xf8\x77") { // vzeroupper
      steps_.set(upper_vector_halves, 0);
    } else if (bytes_ == "\xd9\xee") { // fldz
      steps_.set(x87_zeros, steps_.emit(Op::add, 64, x87_zeros, 1));
    } else {
      return false;
    }
    return true;
  }

  // Judged on the bytes, because Capstone drops some prefixes without a trace.
  void check_prefixes() {
    const bool has_prefix = "\x66\x64\xf2\xf3"sv.find(bytes_[0]) != std::string_view::npos;
    prefix_ = has_prefix ? bytes_[0] : '\0';
    const std::string_view rest = bytes_.substr(has_prefix ? 1 : 0);
    const bool has_rex = !rest.empty() && is_rex(rest[0]);
    opcode_ = rest.substr(has_rex ? 1 : 0);
    require(!opcode_.empty() && !is_rex(opcode_[0]) &&
                legacy_prefixes.find(opcode_[0]) == std::string_view::npos,
            "prefix");
    wide_ = has_rex && (rest[0] & 8) != 0;
  }

  /// Whether the instruction has this prefix, which the caller then accounts for.
  bool takes_prefix(char prefix) {
    prefix_is_understood_ |= prefix_ == prefix;
    return prefix_ == prefix;
  }

  // Capstone accepts aliases that not every manual has, and that not every x86-64 machine runs.
  void check_extension() const {
    const auto byte = [&](std::size_t index) { return static_cast<std::uint8_t>(opcode_[index]); };
    const auto extension = [&](std::size_t index) { return byte(index) >> 3 & 7; };
    const int pair = byte(0) & 0xfe;
    const bool is_test = pair == 0xf6 && extension(1) == 1;
    const bool is_shift = (pair == 0xc0 || pair == 0xd0 || pair == 0xd2) && extension(1) == 6;
    const bool is_set = byte(0) == 0x0f && (byte(1) & 0xf0) == 0x90 && extension(2) != 0;
    require(!is_test && !is_shift && !is_set, "encoding");
  }

  [[nodiscard]] const cs_x86_op& operand(unsigned index) const {
    require(index < detail_.op_count, "operand form");
    return detail_.operands[index];
  }

  [[nodiscard]] unsigned width_of(unsigned index) const {
    const unsigned width = operand(index).size * 8U;
    require(width == 8 || width == 16 || width == 32 || width == 64, "operand size");
    return width;
  }

  /// The operation's width, once Capstone and the prefixes agree on it.
  unsigned width() {
    require((width_of(0) == 64) == wide_ && (width_of(0) == 16) == takes_prefix('\x66'),
            "operand size");
    return width_of(0);
  }

  unsigned full_width() {
    require(width() >= 32, "operand size");
    return width();
  }

  [[nodiscard]] Register general(x86_reg name, unsigned width) const {
    const std::size_t column = width == 64 ? 0 : width == 32 ? 1 : width == 16 ? 2 : 3;
    const auto row = std::ranges::find_if(general_registers,
                                          [&](const auto& names) { return names[column] == name; });
    require(row != general_registers.end(), "register");
    return static_cast<Register>(row - general_registers.begin());
  }

  [[nodiscard]] Register register_operand(unsigned index, unsigned width) const {
    require(operand(index).type == X86_OP_REG, "operand form");
    return general(operand(index).reg, width);
  }

  Register address_of(unsigned index, unsigned width = 64) {
    require(operand(index).type == X86_OP_MEM, "operand form");
    const x86_op_mem& memory = operand(index).mem;
    require(memory.segment == X86_REG_INVALID, "prefix");
    Operand sum = static_cast<std::uint64_t>(memory.disp);
    if (memory.base == X86_REG_RIP) {
      return steps_.emit(Op::add, width, image_base, result_.address + result_.size + sum.constant);
    }
    if (memory.index != X86_REG_INVALID) {
      const auto scale = static_cast<std::uint64_t>(memory.scale);
      const Register scaled = steps_.emit(Op::multiply, width, general(memory.index, 64), scale);
      sum = steps_.emit(Op::add, width, scaled, sum);
    }
    const Operand base = memory.base == X86_REG_INVALID ? Operand(0) : general(memory.base, 64);
    return steps_.emit(Op::add, width, base, sum);
  }

  Operand read(unsigned index) {
    const cs_x86_op& source = operand(index);
    if (source.type == X86_OP_IMM) {
      require(!wide_ || source_.id == X86_INS_MOVABS ||
                  source.imm == static_cast<std::int32_t>(source.imm),
              "immediate");
      return static_cast<std::uint64_t>(source.imm);
    }
    // fs:0x28, with no base and no index.
    if (source.type == X86_OP_MEM && wide_ && opcode_.size() == 7 && (opcode_[1] & 0xc7) == 4 &&
        opcode_.ends_with("\x25\x28\0\0\0"sv) && source.mem.index == X86_REG_INVALID &&
        takes_prefix('\x64')) {
      result_.is_only_for_searches = true;
      return stack_guard;
    }
    if (source.type == X86_OP_MEM) {
      return steps_.emit(Op::load, width_of(index), address_of(index));
    }
    return register_operand(index, width_of(index));
  }

  void write(Operand value) {
    if (operand(0).type == X86_OP_MEM) {
      steps_.store(address_of(0), value, width());
    } else {
      steps_.write(register_operand(0, width()), value, width());
    }
  }

  void transfer_control(Flow flow) {
    require(operand(0).type == X86_OP_IMM, "operand form");
    result_.flow = flow;
    result_.destination = static_cast<std::uint64_t>(operand(0).imm);
  }

  /// Jcc, CMOVcc and SETcc, which carry their condition in the opcode's low four bits.
  bool decode_conditional() {
    const bool escaped = opcode_[0] == 0x0f;
    const auto code = static_cast<std::uint8_t>(opcode_[escaped ? 1 : 0]);
    const int family = (escaped ? 0xf00 : 0) | (code & 0xf0);
    if (family != 0x70 && family != 0xf80 && family != 0xf40 && family != 0xf90) {
      return false;
    }
    const std::optional<Register> holds = steps_.holds(static_cast<Condition>(code & 0xf));
    require(holds.has_value(), "condition");
    if (family == 0xf40) {
      write(steps_.emit(Op::select, width(), *holds, read(1), read(0)));
    } else if (family == 0xf90) {
      write(*holds);
    } else {
      result_.condition = *holds;
      transfer_control(Flow::branch);
    }
    return true;
  }

  void pop(Register target) {
    const Register value = steps_.emit(Op::load, 64, rsp);
    steps_.set(rsp, steps_.emit(Op::add, 64, rsp, 8));
    steps_.set(target, value);
  }

  void jump_or_call(bool is_call) {
    // The PLTs of some linkers have `bnd jmp`, whose prefix processors now ignore.
    result_.is_only_for_searches = takes_prefix('\xf2');
    if (operand(0).type == X86_OP_IMM) {
      return transfer_control(is_call ? Flow::call : Flow::jump);
    }
    require(opcode_[0] == '\xff' && (opcode_[1] & 0x38) == (is_call ? 0x10 : 0x20) &&
                width_of(0) == 64,
            "operand form");
    result_.flow = is_call ? Flow::computed_call : Flow::computed_jump;
    result_.computed_destination = steps_.emit(Op::copy, 64, read(0));
    result_.is_only_for_searches |= is_call;
  }

  bool decode_transfer() {
    switch (source_.id) {
    case X86_INS_JMP:
    case X86_INS_CALL:
      jump_or_call(source_.id == X86_INS_CALL);
      break;
    case X86_INS_PREFETCHNTA:
    case X86_INS_PREFETCHT0:
    case X86_INS_PREFETCHT1:
    case X86_INS_PREFETCHT2:
      require(operand(0).type == X86_OP_MEM, "operand form"); // They never fault.
      break;
    case X86_INS_XCHG: {
      const Register first = steps_.emit(Op::copy, 64, register_operand(0, full_width()));
      write(register_operand(1, width()));
      steps_.write(register_operand(1, width()), first, width());
      break;
    }
    case X86_INS_CWDE:
      steps_.set(rax, steps_.emit(Op::sign_extend, 16, rax), 32);
      break;
    case X86_INS_CDQ:
    case X86_INS_CQO:
      require(wide_ == (source_.id == X86_INS_CQO), "operand size");
      steps_.set(rdx, steps_.sign_mask(wide_ ? 64 : 32, rax));
      break;
    case X86_INS_MOV:
    case X86_INS_MOVABS:
      write(read(1));
      break;
    case X86_INS_MOVZX:
      write(steps_.emit(Op::copy, width_of(1), read(1)));
      break;
    case X86_INS_MOVSX:
    case X86_INS_MOVSXD:
      write(steps_.emit(Op::sign_extend, width_of(1), read(1)));
      break;
    case X86_INS_CDQE:
      steps_.set(rax, steps_.emit(Op::sign_extend, 32, rax));
      break;
    case X86_INS_LEA:
      write(address_of(1, width()));
      break;
    case X86_INS_PUSH: {
      const Register value =
          steps_.emit(Op::copy, 64,
                      opcode_[0] == 0x6a ? Operand(static_cast<std::uint64_t>(
                                               as_signed(static_cast<std::uint8_t>(opcode_[1]), 8)))
                                         : register_operand(0, 64));
      steps_.set(rsp, steps_.emit(Op::subtract, 64, rsp, 8));
      steps_.store(rsp, value, 64);
      break;
    }
    case X86_INS_POP:
      pop(register_operand(0, 64));
      break;
    case X86_INS_LEAVE:
      steps_.set(rsp, rbp);
      pop(rbp);
      break;
    default:
      return false;
    }
    return true;
  }

  Register shifted_by(unsigned id, Operand value, Operand count) {
    return id == X86_INS_SHL || id == X86_INS_SHLX
               ? steps_.shifted_left_by(full_width(), value, count)
               : steps_.shifted_right_by(full_width(), value, count,
                                         id == X86_INS_SAR || id == X86_INS_SARX);
  }

  /// The shifts of BMI2, and ANDN.
  void decode_vex() {
    const unsigned id = source_.id;
    const bool is_shift = id == X86_INS_SHLX || id == X86_INS_SHRX || id == X86_INS_SARX;
    require((is_shift || id == X86_INS_ANDN) && (bytes_[2] & 4) == 0, "instruction");
    wide_ = (bytes_[2] & 0x80) != 0;
    result_.is_only_for_searches = true;
    const Operand first = read(1);
    write(is_shift ? shifted_by(id, first, read(2))
                   : steps_.logic(Op::bit_and, width(),
                                  steps_.emit(Op::subtract, width(), UINT64_MAX, first), read(2)));
  }

  void shift() {
    const unsigned id = source_.id;
    if (operand(1).type == X86_OP_REG) {
      steps_.forget_flags();
      write(shifted_by(id, read(0), rcx));
    } else if (id == X86_INS_SHL) {
      write(steps_.shift_left(width(), read(0), shift_count()));
    } else {
      write(steps_.shift_right(width(), read(0), shift_count(), id == X86_INS_SAR));
    }
  }

  void multiply_into_pair(bool is_signed) {
    const Operand factor = read(0);
    const Register high = steps_.high_product(full_width(), rax, factor, is_signed);
    steps_.set(rax, steps_.multiply(width(), rax, factor));
    steps_.set(rdx, high, width());
  }

  /// Only a dividend that fits in one register is modelled.
  void divide(bool is_signed) {
    const unsigned size = full_width();
    const Register divisor = steps_.emit(Op::copy, size, read(0));
    steps_.demand(
        steps_.emit(Op::equal, size, rdx, is_signed ? steps_.sign_mask(size, rax) : Operand(0)));
    // Zero traps, and so can a signed -1.
    steps_.demand(steps_.emit(Op::below, size, is_signed ? 1U : 0U,
                              steps_.emit(Op::add, size, divisor, is_signed ? 1U : 0U)));
    const Register quotient = steps_.quotient(size, rax, divisor, is_signed);
    steps_.set(rdx, steps_.emit(Op::subtract, size, rax, steps_.multiply(size, quotient, divisor)));
    steps_.set(rax, quotient, size);
    result_.is_only_for_searches = true;
  }

  void scan_bits() {
    const Operand value = read(1);
    const Register is_zero = steps_.emit(Op::equal, full_width(), value, 0);
    steps_.forget_flags();
    if (takes_prefix('\xf3')) { // LZCNT
      write(steps_.leading_zeros(width(), value));
      result_.is_only_for_searches = true;
      return;
    }
    const Register index =
        steps_.emit(Op::subtract, 64, steps_.emit(Op::bit_width, width(), value), 1);
    steps_.set(register_operand(0, width()),
               steps_.emit(Op::select, 64, is_zero, steps_.emit(Op::arbitrary, 64), index));
    steps_.set(zero, is_zero);
  }

  void test_bit(bool sets) {
    const Register value = register_operand(0, full_width());
    const Register bit = steps_.shifted_left_by(width(), 1, read(1));
    const Register was_set =
        steps_.emit(Op::below, width(), 0, steps_.emit(Op::bit_and, width(), value, bit));
    steps_.forget_flags();
    steps_.set(carry, was_set);
    if (sets) {
      write(steps_.emit(Op::bit_or, width(), value, bit));
    }
  }

  unsigned shift_count() {
    require(operand(1).type == X86_OP_IMM && operand(1).imm > 0 && operand(1).imm < width(),
            "shift count");
    return static_cast<unsigned>(operand(1).imm);
  }

  void decode_arithmetic() {
    const unsigned id = source_.id;
    switch (id) {
    case X86_INS_ADD:
    case X86_INS_ADC:
      return write(steps_.add(width(), read(0), read(1), id == X86_INS_ADC));
    case X86_INS_SUB:
    case X86_INS_SBB:
      return write(steps_.subtract(width(), read(0), read(1), id == X86_INS_SBB));
    case X86_INS_CMP:
      steps_.subtract(width(), read(0), read(1));
      return;
    case X86_INS_NEG:
      return write(steps_.subtract(width(), 0, read(0)));
    case X86_INS_INC:
    case X86_INS_DEC: {
      const Register kept = steps_.emit(Op::copy, 64, carry);
      write(id == X86_INS_INC ? steps_.add(width(), read(0), 1)
                              : steps_.subtract(width(), read(0), 1));
      return steps_.set(carry, kept);
    }
    case X86_INS_NOT:
      return write(steps_.emit(Op::subtract, width(), UINT64_MAX, read(0)));
    case X86_INS_AND:
      return write(steps_.logic(Op::bit_and, width(), read(0), read(1)));
    case X86_INS_OR:
      return write(steps_.logic(Op::bit_or, width(), read(0), read(1)));
    case X86_INS_XOR:
      return write(steps_.logic(Op::bit_xor, width(), read(0), read(1)));
    case X86_INS_TEST:
      steps_.logic(Op::bit_and, width(), read(0), read(1));
      return;
    case X86_INS_MUL:
      return multiply_into_pair(false);
    case X86_INS_DIV:
    case X86_INS_IDIV:
      return divide(id == X86_INS_IDIV);
    case X86_INS_BSR:
    case X86_INS_LZCNT:
      return scan_bits();
    case X86_INS_BT:
    case X86_INS_BTS:
      return test_bit(id == X86_INS_BTS);
    case X86_INS_IMUL:
      if (detail_.op_count == 1) {
        return multiply_into_pair(true);
      }
      return write(steps_.multiply(width(), read(1), read(detail_.op_count == 3 ? 2 : 0)));
    case X86_INS_SHL:
    case X86_INS_SHR:
    case X86_INS_SAR:
      return shift();
    default:
      require(false, "instruction");
    }
  }

  const cs_insn& source_;
  const cs_x86& detail_;
  std::string_view bytes_;
  std::string_view opcode_; ///< The bytes after the prefixes.
  bool wide_ = false;
  char prefix_ = 0; ///< At most one legacy prefix is accepted.
  bool prefix_is_understood_ = false;
  Steps steps_;
  Instruction result_;
};

Instruction decode(std::span<const std::uint8_t> bytes, std::uint64_t address) {
  return Decoder(Disassembler(CS_ARCH_X86, CS_MODE_64).one(bytes, address)).decode();
}

} // namespace

const Architecture& x86_64() {
  static const Architecture architecture{
      .name = "x86-64",
      .registers = describe_registers({"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8",
                                       "r9", "r10", "r11", "r12", "r13", "r14", "r15"}),
      .arguments = {rdi, rsi, rdx, rcx, Register{8}, Register{9}},
      .narrowest_argument = 32,
      .preserved = {rbx, rsp, rbp, Register{12}, Register{13}, Register{14}, Register{15}},
      .result = rax,
      .stack_pointer = rsp,
      .link_register = {},
      .veneer_scratch = {},
      .binding_scratch = {Register{10}, Register{11}},
      .red_zone = 128,
      .stack_alignment = 1,
      .decode = decode};
  return architecture;
}

} // namespace sendcheck::proofs
