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

constexpr std::array<std::array<x86_reg, 3>, 16> general_registers = {{
    {X86_REG_RAX, X86_REG_EAX, X86_REG_AL},
    {X86_REG_RCX, X86_REG_ECX, X86_REG_CL},
    {X86_REG_RDX, X86_REG_EDX, X86_REG_DL},
    {X86_REG_RBX, X86_REG_EBX, X86_REG_BL},
    {X86_REG_RSP, X86_REG_ESP, X86_REG_SPL},
    {X86_REG_RBP, X86_REG_EBP, X86_REG_BPL},
    {X86_REG_RSI, X86_REG_ESI, X86_REG_SIL},
    {X86_REG_RDI, X86_REG_EDI, X86_REG_DIL},
    {X86_REG_R8, X86_REG_R8D, X86_REG_R8B},
    {X86_REG_R9, X86_REG_R9D, X86_REG_R9B},
    {X86_REG_R10, X86_REG_R10D, X86_REG_R10B},
    {X86_REG_R11, X86_REG_R11D, X86_REG_R11B},
    {X86_REG_R12, X86_REG_R12D, X86_REG_R12B},
    {X86_REG_R13, X86_REG_R13D, X86_REG_R13B},
    {X86_REG_R14, X86_REG_R14D, X86_REG_R14B},
    {X86_REG_R15, X86_REG_R15D, X86_REG_R15B},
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
      result_.is_self_contained = false;
    } else if (!does_nothing(bytes_)) {
      check_prefixes();
      check_extension();
      if (!decode_conditional() && !decode_transfer()) {
        decode_arithmetic();
      }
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
    const bool has_rex = is_rex(bytes_[0]);
    opcode_ = bytes_.substr(has_rex ? 1 : 0);
    require(!opcode_.empty() && !is_rex(opcode_[0]) &&
                legacy_prefixes.find(opcode_[0]) == std::string_view::npos,
            "prefix");
    wide_ = has_rex && (bytes_[0] & 8) != 0;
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
    require(width == 8 || width == 32 || width == 64, "operand size");
    return width;
  }

  /// The operation's width, once Capstone and the REX prefix agree on it.
  [[nodiscard]] unsigned width() const {
    require((width_of(0) == 64) == wide_, "operand size");
    return width_of(0);
  }

  [[nodiscard]] Register general(x86_reg name, unsigned width) const {
    const std::size_t column = width == 64 ? 0 : width == 32 ? 1 : 2;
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
    require(memory.segment == X86_REG_INVALID, "segment");
    Operand sum = static_cast<std::uint64_t>(memory.disp);
    if (memory.base == X86_REG_RIP) {
      result_.is_self_contained = false;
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

  bool decode_transfer() {
    switch (source_.id) {
    case X86_INS_JMP:
      if (operand(0).type == X86_OP_IMM) {
        transfer_control(Flow::jump);
        break;
      }
      require(opcode_[0] == '\xff' && (opcode_[1] & 0x38) == 0x20 && width_of(0) == 64,
              "operand form");
      result_.flow = Flow::computed_jump;
      result_.computed_destination = steps_.emit(Op::copy, 64, read(0));
      result_.is_self_contained = false;
      break;
    case X86_INS_CALL:
      transfer_control(Flow::call);
      result_.is_self_contained = false;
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
      const Register value = steps_.emit(Op::copy, 64, register_operand(0, 64));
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

  [[nodiscard]] unsigned shift_count() const {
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
    case X86_INS_IMUL:
      return write(steps_.multiply(width(), read(1), read(detail_.op_count == 3 ? 2 : 0)));
    case X86_INS_SHL:
      return write(steps_.shift_left(width(), read(0), shift_count()));
    case X86_INS_SHR:
    case X86_INS_SAR:
      return write(steps_.shift_right(width(), read(0), shift_count(), id == X86_INS_SAR));
    default:
      require(false, "instruction");
    }
  }

  const cs_insn& source_;
  const cs_x86& detail_;
  std::string_view bytes_;
  std::string_view opcode_; ///< The bytes after any REX prefix.
  bool wide_ = false;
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
      .preserved = {rbx, rsp, rbp, Register{12}, Register{13}, Register{14}, Register{15}},
      .result = rax,
      .stack_pointer = rsp,
      .red_zone = 128,
      .stack_alignment = 1,
      .decode = decode};
  return architecture;
}

} // namespace sendcheck::proofs
