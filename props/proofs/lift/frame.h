// What holds at an instruction on every path to it: which registers and stack slots are some
// register's entry value plus a constant. That finds the frame's slots, the return addresses and
// the saved registers, and so lets every memory access to the frame become a copy.
#pragma once

#include "props/proofs/lift/program.h"

namespace sendcheck::proofs {

/// As a base, it stands for zero.
inline constexpr Register no_base{0xffff};

struct Known {
  Register base; ///< Stands for its value on entry.
  std::uint64_t offset = 0;
  /// Of a signed pointer: the key, and the stack pointer's offset when it was signed.
  std::optional<std::pair<Signing, std::uint64_t>> signature = {};

  bool operator==(const Known&) const = default;
};

/// Bytes of the frame, by their distance from the stack pointer on entry.
struct Slot {
  std::int64_t start, size;

  [[nodiscard]] std::int64_t end() const { return start + size; }
  [[nodiscard]] bool overlaps(const Slot& other) const {
    return start < other.end() && other.start < end();
  }
  auto operator<=>(const Slot&) const = default;
};

/// Gives each slot a register of its own. Slots may overlap.
class SlotRegisters {
public:
  explicit SlotRegisters(Program& program) : program_(program) {}
  Register of(const Slot& slot);

private:
  Program& program_;
  std::map<Slot, Register> registers_;
};

class Frame {
public:
  /// As on entry.
  explicit Frame(const Architecture& architecture);

  [[nodiscard]] std::optional<Known> known(const Operand& operand) const;
  /// The address in the image that the operand holds.
  [[nodiscard]] std::optional<std::uint64_t> image_address(const Operand& operand) const;
  [[nodiscard]] std::optional<std::uint64_t> constant(const Operand& operand) const;

  /// Moves past the instruction, and rewrites its steps so that none touches the frame or the
  /// image. Throws Undecided if that cannot be done.
  void pass(Instruction& instruction, const Code& code, SlotRegisters& slots);
  /// Anything may be written below the stack pointer.
  void forget_red_zone() { forget_below(stack_offset()); }
  void forget_temporaries();
  /// Keeps what also holds in `other`. False if that is everything.
  bool merge(const Frame& other);

private:
  /// On a path that has never used a slot, its register has an arbitrary entry value, which stands
  /// for whatever the bytes hold. So such a slot is not listed, and is `partly_written`.
  enum class Contents : std::uint8_t { written, partly_written, stale };
  struct SlotState {
    Contents contents;
    std::optional<Known> known = {};
    bool operator==(const SlotState&) const = default;
  };

  [[nodiscard]] std::int64_t stack_offset() const;
  [[nodiscard]] Slot slot_at(const Known& address, unsigned width) const;
  void set(Register target, const std::optional<Known>& value);
  void store(const Step& step, SlotRegisters& slots, std::vector<Step>& steps);
  void load_slot(const Step& step, const Slot& slot, SlotRegisters& slots,
                 std::vector<Step>& steps);
  void load_from_image(const Step& step, const Code& code, std::vector<Step>& steps);
  void compute(const Step& step, bool layout_is_known, std::vector<Step>& steps);
  [[nodiscard]] std::optional<Known> link_after(Signing signing) const;
  void forget_below(std::int64_t offset);

  const Architecture* architecture_;
  std::map<Register, Known> registers_;
  std::map<Slot, SlotState> slots_;
};

} // namespace sendcheck::proofs
