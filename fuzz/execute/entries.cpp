// The IMP's end of a message: who was called, and whether it got what was sent.
#include "fuzz/execute/executor.h"

#include <bit>

namespace sendcheck::fuzz {

using namespace scenario;

const Executor::SpecialImp* Executor::block_of(ImpId imp) const {
  const auto found = special_imps_.find(imp);
  return found != special_imps_.end() && found->second.is_block ? &found->second : nullptr;
}

ObjectRef Executor::take_target(ObjectRef receiver) {
  if (message == nullptr || message->receiver != receiver ||
      message->forwarding_target == nullptr) {
    return nullptr;
  }
  return message->receiver = std::exchange(message->forwarding_target, nullptr);
}

Imp Executor::route_to_target(ImpId imp, ObjectRef self, SelectorRef selector, Returns returns) {
  const bool is_due = imp == no_imp && message != nullptr &&
                      message->forwarding_target != nullptr && message->receiver == self &&
                      message->selector == id_of(selector);
  return is_due ? adapter_.route_to_target(self, returns) : nullptr;
}

// A block gets itself and then the receiver, and is told no selector.
std::uintptr_t Executor::enter_plainly(ImpId imp, void* first, void* second, SelectorRef argument,
                                       std::optional<Damage> damage) {
  if (const SpecialImp* block = block_of(imp)) {
    return enter(imp, second, intern(block->selector), argument,
                 first == &block->block ? damage : Damage{Area::integer});
  }
  auto* selector = static_cast<SelectorRef>(second);
  const Imp onward = route_to_target(imp, first, selector, Returns::plainly);
  return onward != nullptr ? onward(first, selector, nullptr)
                           : enter(imp, first, selector, argument, damage);
}

// On its way, a message may set off +initialize and resolvers, which have no signature.
bool Executor::is_typed_entry(const Registers& registers, const SpecialImp* block) {
  if (message == nullptr || message->call == nullptr || message->has_arrived) {
    return false;
  }
  if (block != nullptr) {
    return !is_hook(block->selector);
  }
  if (message->call->placement().receiver_register() == 0) {
    return !is_hook(id_of(std::bit_cast<SelectorRef>(registers.integers[1])));
  }
  return receiver_of(std::bit_cast<ObjectRef>(registers.integers[0])).kind ==
         Receiver::Kind::unknown;
}

void Executor::enter_with(Registers& registers, std::uint32_t number) {
  const ImpId imp = number < bodies_.size() ? id_at<ImpId>(number) : no_imp;
  const SpecialImp* block = block_of(imp);
  const auto word = [&](std::size_t index) {
    return std::bit_cast<void*>(registers.integers.at(index));
  };
  std::optional<Damage> damage;
  if (std::bit_cast<std::uintptr_t>(registers.stack) % 16 != 0) {
    damage = {Area::stack};
  }
  if (!is_typed_entry(registers, block)) {
    const auto argument = static_cast<SelectorRef>(word(2));
    return return_word(registers, enter_plainly(imp, word(0), word(1), argument, damage));
  }
  TypedCall& call = *message->call;
  const Returns returns = call.placement().returns;
  const std::size_t first = call.placement().receiver_register();
  ObjectRef self = word(block != nullptr ? first + 1 : first);
  auto* selector =
      block != nullptr ? intern(block->selector) : static_cast<SelectorRef>(word(first + 1));
  if (const Imp onward = route_to_target(imp, self, selector, returns)) {
    return call.pass_on(std::bit_cast<const void*>(onward), registers);
  }
  // The wrong one of two handlers would take each argument for its neighbour.
  const bool is_wrong_handler =
      imp == no_imp && (number > bodies_.size()) != (returns == Returns::through_first_argument &&
                                                     adapter_.has_two_forward_handlers());
  if (is_wrong_handler || (block != nullptr && word(first) != &block->block)) {
    damage = {Area::integer};
  }
  message->has_arrived = true;
  enter(imp, self, selector, nullptr, damage ? damage : call.damage_to_arguments(registers));
  call.give_result(registers);
}

} // namespace sendcheck::fuzz
