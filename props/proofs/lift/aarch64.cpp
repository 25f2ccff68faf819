// Decodes AArch64. The whitelist is a table of encodings, since one mnemonic can stand for several
// of them. Capstone has to accept the instruction too, and gives its text.
#include "props/proofs/lift/architectures.h"

#include "props/proofs/lift/disassembler.h"
#include "props/proofs/lift/steps.h"

#include <bit>
#include <cstring>

namespace sendcheck::proofs {
namespace {

constexpr Register link{30}, sp{31};

class Decoder {
public:
  explicit Decoder(const cs_insn& source) : result_(instruction_like(source)) {
    std::memcpy(&word_, source.bytes, sizeof word_);
  }

  Instruction decode() && {
    struct Encoding {
      std::uint32_t mask, value;
      void (Decoder::*lift)();
    };
    static constexpr std::array<Encoding, 39> whitelist = {{
        {0xffffffff, 0xd503201f, &Decoder::nothing}, // nop
        {0xffffff3f, 0xd503241f, &Decoder::nothing}, // bti
        {0xffffffff, 0xd65f03c0, &Decoder::leave},
        {0xfc000000, 0x14000000, &Decoder::jump},
        {0xfc000000, 0x94000000, &Decoder::call},
        {0xfffffc1f, 0xd61f0000, &Decoder::jump_to_register},
        {0xfffffc1f, 0xd63f0000, &Decoder::call_register},
        {0xffffff3f, 0xd503233f, &Decoder::sign_or_authenticate}, // pac[ab]sp and aut[ab]sp
        {0xffc00000, 0xf9800000, &Decoder::prefetch},
        {0xffe00c00, 0xf8800000, &Decoder::prefetch},
        {0xffe04c18, 0xf8a04800, &Decoder::prefetch},
        {0x1fe0fc00, 0x1a000000, &Decoder::add_with_carry},
        {0x7fe0f800, 0x1ac02000, &Decoder::shift_by_register},
        {0x7fe0fc00, 0x1ac02800, &Decoder::shift_by_register},
        {0x7ffffc00, 0x5ac01000, &Decoder::count_leading_zeros},
        {0x7fa00000, 0x13800000, &Decoder::extract},
        {0xff60fc00, 0x9b407c00, &Decoder::multiply_high},
        {0xffc00000, 0x69400000, &Decoder::load_signed_pair},
        {0xff000010, 0x54000000, &Decoder::branch_on_flags},
        {0x7e000000, 0x34000000, &Decoder::branch_on_zero},
        {0x7e000000, 0x36000000, &Decoder::branch_on_bit},
        {0x1f000000, 0x10000000, &Decoder::address_in_image},
        {0x1f800000, 0x11000000, &Decoder::add_immediate},
        {0x1f200000, 0x0b000000, &Decoder::add_shifted},
        {0x1fe00000, 0x0b200000, &Decoder::add_extended},
        {0x1f800000, 0x12000000, &Decoder::logic_immediate},
        {0x1f000000, 0x0a000000, &Decoder::logic_shifted},
        {0x1f800000, 0x12800000, &Decoder::move_wide},
        {0x1f800000, 0x13000000, &Decoder::move_bit_field},
        {0x3fe00800, 0x1a800000, &Decoder::select},
        {0x3fe00410, 0x3a400000, &Decoder::compare_conditionally},
        {0x7f000000, 0x1b000000, &Decoder::multiply_add},
        {0x7fe0f800, 0x1ac00800, &Decoder::divide},
        {0x3f000000, 0x39000000, &Decoder::transfer_scaled},
        {0x3f200000, 0x38000000, &Decoder::transfer_unscaled},
        {0x3f200c00, 0x38200800, &Decoder::transfer_indexed},
        {0x7e000000, 0x28000000, &Decoder::transfer_pair},
        {0xfffffc00, 0xc8dffc00, &Decoder::load_acquire},
        {0xfffffffc, 0x6f00e400, &Decoder::clear_vector}, // movi v0-v3.2d, #0
    }};
    for (const Encoding& encoding : whitelist) {
      if ((word_ & encoding.mask) == encoding.value) {
        (this->*encoding.lift)();
        result_.steps = steps_.take();
        return std::move(result_);
      }
    }
    refuse(result_, "instruction");
  }

private:
  void require(bool holds, const char* what) const {
    if (!holds) {
      refuse(result_, what);
    }
  }

  [[nodiscard]] unsigned field(unsigned start, unsigned size) const {
    return static_cast<unsigned>(low_bits(word_ >> start, size));
  }
  [[nodiscard]] std::uint64_t signed_field(unsigned start, unsigned size) const {
    return static_cast<std::uint64_t>(as_signed(field(start, size), size));
  }
  [[nodiscard]] bool bit(unsigned index) const { return field(index, 1) != 0; }
  [[nodiscard]] unsigned width() const { return bit(31) ? 64 : 32; }

  // Register 31 is the stack pointer in some fields, and zero in the others.
  [[nodiscard]] Register or_stack(unsigned start) const {
    return static_cast<Register>(field(start, 5));
  }
  [[nodiscard]] Operand or_zero(unsigned start) const {
    return or_stack(start) == sp ? Operand(0) : or_stack(start);
  }
  void write(Operand value, unsigned width, unsigned start = 0) {
    if (or_stack(start) != sp) {
      steps_.set(or_stack(start), value, width);
    }
  }

  Register shift_left(Operand value, unsigned count, unsigned width) {
    return count == 0 ? steps_.emit(Op::copy, width, value)
                      : steps_.emit(Op::multiply, width, value, std::uint64_t{1} << count);
  }
  Register invert(Operand value) { return steps_.emit(Op::subtract, width(), UINT64_MAX, value); }

  Register shifted_register() {
    const unsigned kind = field(22, 2);
    const unsigned count = field(10, 6);
    require(kind != 3 && count < width(), "shift");
    return kind == 0 || count == 0 ? shift_left(or_zero(16), count, width())
                                   : steps_.shifted_right(width(), or_zero(16), count, kind == 2);
  }

  Register extended_register(unsigned count, unsigned width) {
    const unsigned from = 8U << field(13, 2);
    const Op extend = bit(15) && from < width ? Op::sign_extend : Op::copy;
    return shift_left(steps_.emit(extend, from, or_zero(16)), count, width);
  }

  Register holds(unsigned code) {
    using enum Condition;
    constexpr std::array conditions = {e, ne, ae, b, s, ns, o, no, a, be, ge, l, g, le};
    require(code < conditions.size(), "condition");
    return *steps_.holds(conditions[code]);
  }

  void nothing() {}
  void leave() { result_.flow = Flow::leave; }

  void jump() {
    result_.flow = Flow::jump;
    result_.destination = result_.address + 4 * signed_field(0, 26);
  }

  void jump_to_register() {
    result_.flow = Flow::computed_jump;
    result_.computed_destination = steps_.emit(Op::copy, 64, or_zero(5));
  }

  void call() {
    jump();
    result_.flow = Flow::call;
    result_.is_only_for_searches = true;
  }

  void call_register() {
    jump_to_register();
    result_.flow = Flow::computed_call;
    result_.is_only_for_searches = true;
  }

  void sign_or_authenticate() {
    using enum Signing;
    result_.signing = std::array{sign_a, sign_b, authenticate_a, authenticate_b}[field(6, 2)];
    steps_.set(link, steps_.emit(Op::arbitrary, 64));
    result_.is_only_for_searches = true;
  }

  /// It never faults.
  void prefetch() { require(field(3, 2) != 3, "instruction"); }

  void branch(Register condition, unsigned offset_size) {
    result_.flow = Flow::branch;
    result_.condition = condition;
    result_.destination = result_.address + 4 * signed_field(5, offset_size);
  }

  void branch_on_flags() { branch(holds(field(0, 4)), 19); }

  void branch_on_zero() {
    const Register is_zero = steps_.emit(Op::equal, width(), or_zero(0), 0);
    branch(steps_.differ(is_zero, field(24, 1)), 19);
  }

  void branch_on_bit() {
    const unsigned index = field(31, 1) * 32 + field(19, 5);
    branch(steps_.differ(steps_.sign_of(index + 1, or_zero(0)), 1 - field(24, 1)), 14);
  }

  void address_in_image() {
    const std::uint64_t offset = 4 * signed_field(5, 19) + field(29, 2);
    const std::uint64_t address =
        bit(31) ? ((result_.address >> 12) + offset) << 12 : result_.address + offset;
    write(steps_.emit(Op::add, 64, image_base, address), 64);
  }

  /// Sets the flags. `carry` holds the inverse of C, which makes a subtraction the same as x86's.
  Register add_or_subtract(Operand a, Operand b) {
    if (bit(30)) {
      return steps_.subtract(width(), a, b);
    }
    const Register sum = steps_.add(width(), a, b);
    steps_.set(carry, steps_.differ(carry, 1));
    return sum;
  }

  void finish(Register value, bool sets_flags, bool may_write_stack) {
    if (may_write_stack && !sets_flags) {
      steps_.set(or_stack(0), value, width());
    } else {
      write(value, width());
    }
  }

  void add(Operand a, Operand b, bool may_write_stack) {
    finish(bit(29) ? add_or_subtract(a, b)
                   : steps_.emit(bit(30) ? Op::subtract : Op::add, width(), a, b),
           bit(29), may_write_stack);
  }

  void add_with_carry() {
    require(!bit(29), "instruction");
    const Register sum =
        steps_.emit(Op::add, width(), or_zero(5), bit(30) ? invert(or_zero(16)) : or_zero(16));
    write(steps_.emit(Op::add, width(), sum, steps_.differ(carry, 1)), width());
  }

  void add_immediate() { add(or_stack(5), field(10, 12) << (bit(22) ? 12 : 0), true); }
  void add_shifted() { add(or_zero(5), shifted_register(), false); }

  void add_extended() {
    require(field(10, 3) <= 4, "shift");
    add(or_stack(5), extended_register(field(10, 3), width()), true);
  }

  void logic(Operand b, bool may_write_stack) {
    constexpr std::array operations = {Op::bit_and, Op::bit_or, Op::bit_xor};
    const unsigned kind = field(29, 2);
    if (kind == 3) {
      write(steps_.logic(Op::bit_and, width(), or_zero(5), b), width());
      steps_.set(carry, 1);
    } else if (kind == 1 && or_stack(5) == sp) {
      finish(steps_.emit(Op::copy, width(), b), false, may_write_stack); // mov
    } else {
      finish(steps_.emit(operations[kind], width(), or_zero(5), b), false, may_write_stack);
    }
  }

  /// The immediate is a run of ones, rotated within an element that is repeated.
  void logic_immediate() {
    const unsigned size = std::bit_floor(field(22, 1) << 6 | (field(10, 6) ^ 63));
    require(size >= 2 && size <= width() && field(10, 6) % size != size - 1, "immediate");
    const std::uint64_t ones = low_bits(UINT64_MAX, field(10, 6) % size + 1);
    std::uint64_t repeated = 0;
    for (unsigned start = 0; start < 64; start += size) {
      repeated |= ones << start;
    }
    logic(low_bits(std::rotr(repeated, static_cast<int>(field(16, 6))), width()), true);
  }

  void logic_shifted() { logic(bit(21) ? invert(shifted_register()) : shifted_register(), false); }

  /// The target's old value, with the bits of `mask` replaced by `bits`.
  Register inserted(std::uint64_t mask, Operand bits) {
    return steps_.emit(Op::add, width(), steps_.emit(Op::bit_and, width(), or_zero(0), ~mask),
                       bits);
  }

  void move_wide() {
    const unsigned kind = field(29, 2);
    const unsigned start = 16 * field(21, 2);
    require(kind != 1 && start < width(), "instruction");
    const std::uint64_t value = std::uint64_t{field(5, 16)} << start;
    write(kind == 3 ? inserted(std::uint64_t{0xffff} << start, value)
                    : Operand(kind == 0 ? ~value : value),
          width());
  }

  /// SBFM, BFM and UBFM, and so every shift by a constant and every extension.
  void move_bit_field() {
    const unsigned kind = field(29, 2);
    const unsigned rotation = field(16, 6);
    const unsigned end = field(10, 6) + 1;
    require(kind != 3 && bit(22) == bit(31) && rotation < width() && end <= width(), "bit field");
    const bool extracts = rotation < end;
    const unsigned size = extracts ? end - rotation : end;
    const unsigned start = extracts ? 0 : width() - rotation;
    Register value = steps_.shifted_right(end, or_zero(5), extracts ? rotation : 0, false);
    if (kind == 0 && size < 64) {
      value = steps_.emit(Op::sign_extend, size, value);
    }
    value = shift_left(value, start, width());
    write(kind == 1 ? inserted(low_bits(UINT64_MAX, size) << start, value) : value, width());
  }

  void shift_by_register() {
    write(field(10, 2) == 0 ? steps_.shifted_left_by(width(), or_zero(5), or_zero(16))
                            : steps_.shifted_right_by(width(), or_zero(5), or_zero(16), bit(11)),
          width());
  }

  void count_leading_zeros() { write(steps_.leading_zeros(width(), or_zero(5)), width()); }

  /// EXTR, and so ROR.
  void extract() {
    const unsigned count = field(10, 6);
    require(bit(22) == bit(31) && count > 0 && count < width(), "shift");
    const Register low = steps_.shifted_right(width(), or_zero(16), count, false);
    write(steps_.emit(Op::add, width(), low, shift_left(or_zero(5), width() - count, width())),
          width());
  }

  void select() {
    const Operand inverted = bit(30) ? invert(or_zero(16)) : or_zero(16);
    const Operand other = bit(10) ? steps_.emit(Op::add, width(), inverted, 1) : inverted;
    write(steps_.emit(Op::select, width(), holds(field(12, 4)), or_zero(5), other), width());
  }

  void compare_conditionally() {
    const Register compares = holds(field(12, 4));
    add_or_subtract(or_zero(5), bit(11) ? Operand(field(16, 5)) : or_zero(16));
    const auto otherwise = [&](Register flag, bool value) {
      steps_.set(flag, steps_.emit(Op::select, 1, compares, flag, std::uint64_t{value}));
    };
    otherwise(sign, bit(3));
    otherwise(zero, bit(2));
    otherwise(carry, !bit(1));
    otherwise(signed_less, bit(3) != bit(0));
  }

  void multiply_add() {
    const unsigned kind = field(21, 3);
    require(kind == 0 || (bit(31) && (kind == 1 || kind == 5)), "instruction");
    const auto factor = [&](unsigned start) -> Operand {
      return kind == 0 ? or_zero(start)
                       : steps_.emit(kind == 1 ? Op::sign_extend : Op::copy, 32, or_zero(start));
    };
    const Operand left = factor(5);
    const Register product = steps_.emit(Op::multiply, width(), left, factor(16));
    write(steps_.emit(bit(15) ? Op::subtract : Op::add, width(), or_zero(10), product), width());
  }

  void multiply_high() { write(steps_.high_product(64, or_zero(5), or_zero(16), !bit(23)), 64); }

  void divide() { write(steps_.quotient(width(), or_zero(5), or_zero(16), bit(10)), width()); }

  Register base_plus(Operand offset) { return steps_.emit(Op::add, 64, or_stack(5), offset); }

  void transfer(Register address) {
    const unsigned size = 8U << field(30, 2);
    const unsigned kind = field(22, 2);
    require(kind < 2 || size < (kind == 2 ? 64 : 32), "instruction");
    if (kind == 0) {
      return steps_.store(address, or_zero(0), size);
    }
    const Register value = steps_.emit(Op::load, size, address);
    write(kind == 1 ? value : steps_.emit(Op::sign_extend, size, value), kind == 3 ? 32 : 64);
  }

  void transfer_scaled() { transfer(base_plus(std::uint64_t{field(10, 12)} << field(30, 2))); }

  void transfer_indexed() {
    require(bit(14), "operand form");
    transfer(base_plus(extended_register(bit(12) ? field(30, 2) : 0, 64)));
  }

  /// `mode` is 1 to move the base after the access, 3 to move it before, and else not to move it.
  template <class Access>
  void with_base_update(unsigned mode, std::uint64_t offset, const Access& access) {
    require(mode % 2 == 0 || or_stack(5) == sp || or_stack(5) != or_stack(0), "register overlap");
    const Register moved = base_plus(offset);
    if (mode == 3) {
      steps_.set(or_stack(5), moved);
    }
    access(mode == 1 ? base_plus(0) : moved);
    if (mode == 1) {
      steps_.set(or_stack(5), moved);
    }
  }

  void transfer_unscaled() {
    require(field(10, 2) != 2, "instruction");
    with_base_update(field(10, 2), signed_field(12, 9), [&](Register at) { transfer(at); });
  }

  void transfer_pair() {
    const unsigned mode = field(23, 2);
    require(mode != 0, "instruction");
    require((!bit(22) || or_stack(0) != or_stack(10)) &&
                (mode == 2 || or_stack(5) == sp || or_stack(5) != or_stack(10)),
            "register overlap");
    with_base_update(mode, signed_field(15, 7) * (width() / 8), [&](Register first) {
      const Register second = steps_.emit(Op::add, 64, first, width() / 8);
      if (bit(22)) {
        write(steps_.emit(Op::load, width(), first), width());
        write(steps_.emit(Op::load, width(), second), width(), 10);
      } else {
        steps_.store(first, or_zero(0), width());
        steps_.store(second, or_zero(10), width());
      }
    });
  }

  void load_signed_pair() {
    require(or_stack(0) != or_stack(10), "register overlap");
    const Register first = base_plus(4 * signed_field(15, 7));
    const Register second = steps_.emit(Op::add, 64, first, 4);
    write(steps_.emit(Op::sign_extend, 32, steps_.emit(Op::load, 32, first)), 64);
    write(steps_.emit(Op::sign_extend, 32, steps_.emit(Op::load, 32, second)), 64, 10);
  }

  void load_acquire() {
    write(steps_.emit(Op::load, 64, or_stack(5)), 64);
    result_.is_only_for_entries = true; // It traps unless the address is aligned.
  }

  void clear_vector() {
    steps_.set(result_vectors[field(0, 2)], 0);
    result_.is_only_for_entries = true;
  }

  std::uint32_t word_ = 0;
  Steps steps_;
  Instruction result_;
};

Instruction decode(std::span<const std::uint8_t> bytes, std::uint64_t address) {
  if (address % 4 != 0) {
    throw Undecided(fmt::format("the instruction at {:#x} is not aligned", address));
  }
  return Decoder(Disassembler(CS_ARCH_ARM64, CS_MODE_ARM).one(bytes, address)).decode();
}

std::vector<Register> numbered(std::uint8_t first, std::uint8_t last) {
  std::vector<Register> registers;
  for (std::uint8_t index = first; index <= last; ++index) {
    registers.push_back(Register{index});
  }
  return registers;
}

std::vector<std::string> general_names() {
  std::vector<std::string> names;
  for (const Register reg : numbered(0, 31)) {
    names.push_back(reg == sp ? "sp" : fmt::format("x{}", index_of(reg)));
  }
  return names;
}

} // namespace

const Architecture& aarch64() {
  static const Architecture architecture{
      .name = "aarch64",
      .registers = describe_registers(general_names()),
      .arguments = numbered(0, 7),
      .narrowest_argument = 8,
      .preserved = numbered(19, 31), // With x30, since that is where `ret` goes.
      .result = Register{0},
      .stack_pointer = sp,
      .link_register = link,
      .veneer_scratch = numbered(16, 17),
      .binding_scratch = numbered(9, 18),
      .red_zone = 0,
      .stack_alignment = 16,
      .decode = decode};
  return architecture;
}

} // namespace sendcheck::proofs
