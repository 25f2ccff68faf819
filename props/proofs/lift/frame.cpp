#include "props/proofs/lift/frame.h"

#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace sendcheck::proofs {
namespace {

constexpr std::uint64_t max_frame_size = 16384;
constexpr std::size_t max_registers = 2000;

unsigned bits_in(std::int64_t bytes) {
  return static_cast<unsigned>(8 * bytes);
}

} // namespace

Register SlotRegisters::of(const Slot& slot) {
  if (!registers_.contains(slot)) {
    if (program_.registers.size() == max_registers) {
      throw Undecided("too many stack slots");
    }
    registers_[slot] = static_cast<Register>(program_.registers.size());
    program_.registers.push_back({fmt::format("stack[{}]", slot.start), bits_in(slot.size)});
  }
  return registers_[slot];
}

Frame::Frame(const Architecture& architecture) : architecture_(&architecture) {
  for (const Register reg : architecture.preserved) {
    registers_[reg] = {reg};
  }
  registers_[image_base] = {image_base};
}

std::optional<Known> Frame::known(const Operand& operand) const {
  if (!operand.is_register) {
    return Known{no_base, operand.constant};
  }
  const auto found = registers_.find(operand.reg);
  return found == registers_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint64_t> Frame::image_address(const Operand& operand) const {
  const std::optional<Known> value = known(operand);
  return value && value->base == image_base && !value->signature ? std::optional(value->offset)
                                                                 : std::nullopt;
}

std::optional<std::uint64_t> Frame::constant(const Operand& operand) const {
  const std::optional<Known> value = known(operand);
  return value && value->base == no_base && !value->signature ? std::optional(value->offset)
                                                              : std::nullopt;
}

std::int64_t Frame::stack_offset() const {
  const std::optional<Known> stack = known(architecture_->stack_pointer);
  if (!stack || stack->base != architecture_->stack_pointer || stack->signature ||
      -stack->offset > max_frame_size) {
    throw Undecided("the stack pointer is not within the frame");
  }
  if (stack->offset % architecture_->stack_alignment != 0) {
    throw Undecided("the stack pointer is not aligned");
  }
  return as_signed(stack->offset, 64);
}

Slot Frame::slot_at(const Known& address, unsigned width) const {
  const Slot slot{as_signed(address.offset, 64), width / 8};
  if (address.signature || slot.start < stack_offset() - architecture_->red_zone ||
      slot.start > -slot.size) {
    throw Undecided("stack access outside the function's frame");
  }
  return slot;
}

void Frame::set(Register target, const std::optional<Known>& value) {
  if (value) {
    registers_[target] = *value;
  } else {
    registers_.erase(target);
  }
}

void Frame::store(const Step& step, SlotRegisters& slots, std::vector<Step>& steps) {
  const std::optional<Known> address = known(step.operands[0]);
  if (!address || address->base != architecture_->stack_pointer) {
    throw Undecided("store outside the function's frame");
  }
  const Slot slot = slot_at(*address, step.width);
  for (auto& [other, state] : slots_) {
    if (other.overlaps(slot)) {
      state = {Contents::stale};
    }
  }
  slots_[slot] = {Contents::written, step.width == 64 ? known(step.operands[1]) : std::nullopt};
  steps.push_back({Op::copy, step.width, slots.of(slot), {step.operands[1]}});
}

void Frame::load_slot(const Step& step, const Slot& slot, SlotRegisters& slots,
                      std::vector<Step>& steps) {
  const SlotState own = slots_.try_emplace(slot, SlotState{Contents::partly_written}).first->second;
  set(step.target, own.known);
  const auto is_part = [&](const auto& each) {
    return each.first != slot && each.first.overlaps(slot) &&
           each.second.contents == Contents::written;
  };
  if (own.contents != Contents::stale && std::ranges::none_of(slots_, is_part)) {
    steps.push_back({Op::copy, step.width, step.target, {slots.of(slot)}});
    return;
  }
  // It is put together from the written slots that it overlaps, which do not overlap each other.
  steps.push_back({Op::copy, 64, spare, {0}});
  std::int64_t done = slot.start;
  const auto append = [&](Step part, std::int64_t end) {
    if (end > done) {
      steps.push_back(part);
      steps.push_back({Op::copy, bits_in(end - done), second_spare, {second_spare}});
      steps.push_back({Op::multiply,
                       64,
                       second_spare,
                       {second_spare, std::uint64_t{1} << bits_in(done - slot.start)}});
      steps.push_back({Op::add, 64, spare, {spare, second_spare}});
      done = end;
    }
  };
  const Step gap{Op::arbitrary, 64, second_spare};
  for (const auto& each : slots_) {
    if (const Slot& other = each.first; is_part(each)) {
      append(gap, other.start);
      append({done == other.start ? Op::copy : Op::shift_right,
              bits_in(other.size),
              second_spare,
              {slots.of(other), bits_in(done - other.start)}},
             std::min(other.end(), slot.end()));
    }
  }
  append(gap, slot.end());
  steps.push_back({Op::copy, step.width, step.target, {spare}});
}

void Frame::load_from_image(const Step& step, const Code& code, std::vector<Step>& steps) {
  const std::uint64_t address = *image_address(step.operands[0]);
  if (step.width == 64 && code.pointers.contains(address)) {
    set(step.target, Known{image_base, code.pointers.at(address)});
    steps.push_back({Op::arbitrary, 64, step.target});
  } else if (step.width == 64 && address == code.stack_guard) {
    set(step.target, std::nullopt);
    steps.push_back({Op::copy, 64, step.target, {stack_guard}});
  } else {
    throw Undecided("unsupported read of global data");
  }
}

void Frame::compute(const Step& step, bool layout_is_known, std::vector<Step>& steps) {
  const auto& [a, b, c] = step.operands;
  const bool is_in_image = a.is_register && a.reg == image_base;
  std::optional<Known> value = step.width == 64 ? known(a) : std::nullopt;
  const bool moves = (step.op == Op::add || step.op == Op::subtract) && !b.is_register;
  if (value && moves && !value->signature &&
      (value->base != image_base || layout_is_known || is_in_image || b.constant == 0)) {
    value->offset += step.op == Op::add ? b.constant : -b.constant;
  } else if (step.op != Op::copy) {
    value.reset();
  } else if (const std::optional<std::uint64_t> number = constant(a)) {
    value = Known{no_base, low_bits(*number, step.width)};
  }
  if (step.has_target()) {
    set(step.target, value);
  }
  // No proof may depend on where the code is loaded, or on how it was laid out.
  steps.push_back(is_in_image ? Step{Op::arbitrary, step.width, step.target} : step);
}

std::optional<Known> Frame::link_after(Signing signing) const {
  std::optional<Known> link = known(*architecture_->link_register);
  const bool signs = signing == Signing::sign_a || signing == Signing::sign_b;
  const bool is_a = signing == Signing::sign_a || signing == Signing::authenticate_a;
  const std::pair signature{is_a ? Signing::sign_a : Signing::sign_b,
                            static_cast<std::uint64_t>(stack_offset())};
  if (!link || (signs ? link->signature.has_value() : link->signature != signature)) {
    throw Undecided("the return address may fail its authentication");
  }
  link->signature = signs ? std::optional(signature) : std::nullopt;
  return link;
}

void Frame::pass(Instruction& instruction, const Code& code, SlotRegisters& slots) {
  const bool is_signing = instruction.signing != Signing::none;
  const std::optional<Known> link = is_signing ? link_after(instruction.signing) : std::nullopt;
  const bool layout_is_known = code.is_linked || code.links.contains(instruction.address);
  std::vector<Step> steps;
  for (const Step& step : instruction.steps) {
    const std::optional<Known> address = known(step.operands[0]);
    if (step.op == Op::store) {
      store(step, slots, steps);
    } else if (step.op == Op::load && address && address->base == architecture_->stack_pointer) {
      load_slot(step, slot_at(*address, step.width), slots, steps);
    } else if (step.op == Op::load && image_address(step.operands[0])) {
      load_from_image(step, code, steps);
    } else {
      compute(step, layout_is_known, steps);
    }
  }
  instruction.steps = std::move(steps);
  if (is_signing) {
    set(*architecture_->link_register, link);
  }
  // Between instructions, a signal handler may overwrite what lies below the red zone.
  forget_below(stack_offset() - architecture_->red_zone);
}

void Frame::forget_below(std::int64_t offset) {
  for (auto& [slot, state] : slots_) {
    if (slot.start < offset) {
      state = {Contents::stale};
    }
  }
}

void Frame::forget_temporaries() {
  registers_.erase(registers_.lower_bound(Register{first_temporary}), registers_.end());
}

bool Frame::merge(const Frame& other) {
  bool changed = std::erase_if(registers_, [&](const auto& each) {
                   return other.known(each.first) != each.second;
                 }) > 0;
  const SlotState unused{Contents::partly_written};
  for (const auto& each : other.slots_) {
    changed |= slots_.emplace(each.first, unused).second;
  }
  for (auto& [slot, state] : slots_) {
    const auto found = other.slots_.find(slot);
    const SlotState& theirs = found == other.slots_.end() ? unused : found->second;
    const SlotState both{std::max(state.contents, theirs.contents),
                         state.known == theirs.known ? state.known : std::nullopt};
    changed |= std::exchange(state, both) != both;
  }
  return changed;
}

} // namespace sendcheck::proofs
