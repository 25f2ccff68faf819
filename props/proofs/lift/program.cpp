#include "props/proofs/lift/program.h"

#include "props/proofs/elf/file.h"
#include "props/proofs/lift/architectures.h"
#include "props/proofs/lift/frame.h"
#include "props/proofs/lift/memset.h"
#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

constexpr std::size_t max_instructions = 6000;

/// An instruction's address, and where each unfinished call returns to.
struct Place {
  std::uint64_t address;
  std::vector<std::uint64_t> returns = {};

  auto operator<=>(const Place&) const = default;
};

bool points_outside_the_code(const Instruction& instruction, const Code& code) {
  return std::ranges::any_of(instruction.steps, [&](const Step& step) {
    return step.operands[0].is_register && step.operands[0].reg == image_base &&
           code.bytes_from(step.operands[1].constant).empty();
  });
}

/// Lifts a node again whenever less is known on the way to it, so the last time counts.
class GraphBuilder {
public:
  explicit GraphBuilder(const Code& code)
      : code_(code), architecture_(architecture_of(code.machine)),
        program_{&architecture_, architecture_.registers, {}}, slots_(program_) {}

  Program build() && {
    reach({code_.entry}, Frame(architecture_));
    while (!pending_.empty()) {
      const std::size_t index = pending_.extract(pending_.begin()).value();
      Frame frame = frames_[index];
      Node node;
      std::vector<Place> next;
      try {
        node.instruction = decode(places_[index].address);
      } catch (const Undecided& obstacle) {
        node.obstacle = obstacle.what();
      }
      try {
        next = node.obstacle.empty() ? pass(node, places_[index], frame) : next;
      } catch (const Undecided& obstacle) {
        node.obstacle = fmt::format("{} at {}", obstacle.what(), node.location());
        node.instruction.steps.clear();
      }
      frame.forget_temporaries();
      for (const Place& place : next) {
        node.successors.push_back(reach(place, frame));
      }
      node.instruction.address = places_[index].address;
      program_.nodes[index] = std::move(node);
    }
    return std::move(program_);
  }

private:
  std::size_t reach(const Place& place, const Frame& frame) {
    const auto [found, is_new] = node_at_.emplace(place, places_.size());
    if (is_new) {
      if (places_.size() == max_instructions) {
        throw Undecided(fmt::format("the function and its callees have over {} instructions",
                                    max_instructions));
      }
      places_.push_back(place);
      frames_.push_back(frame);
      program_.nodes.emplace_back();
    }
    if (is_new || frames_[found->second].merge(frame)) {
      pending_.insert(found->second);
    }
    return found->second;
  }

  const Instruction& decode(std::uint64_t address) {
    if (const auto known = decoded_.find(address); known != decoded_.end()) {
      return known->second;
    }
    if (code_.is_memset(address)) {
      return decoded_[address] = {
                 .address = address, .text = "memset", .steps = {}, .flow = Flow::leave};
    }
    if (code_.foreign.contains(address)) {
      throw Undecided(
          fmt::format("the code calls {}, which is not in the file", code_.foreign.at(address)));
    }
    Instruction instruction = architecture_.decode(code_.bytes_from(address), address);
    const elf::Range bytes{address, instruction.size};
    for (const Code::Unsettled& unsettled : code_.unsettled) {
      if (bytes.overlaps({unsettled.start, unsettled.size})) {
        throw Undecided(unsettled.cause);
      }
    }
    for (const auto& [start, link] : code_.links) {
      if (bytes.overlaps({start, link.size}) && (start != address || link.size != bytes.size)) {
        throw Undecided(
            fmt::format("the linker patches the code at {:#x}, by a relocation", start));
      }
    }
    const bool is_placed = code_.is_linked || code_.links.contains(address);
    if (instruction.is_only_for_entries ||
        (!is_placed && points_outside_the_code(instruction, code_))) {
      throw Undecided("unsupported instruction at " + instruction.location());
    }
    return decoded_[address] = std::move(instruction);
  }

  /// Adds what calls and returns do to the stack, and what a linker's stubs do to registers.
  void complete(Instruction& instruction, const Place& place) const {
    std::vector<Step>& steps = instruction.steps;
    const Register stack = architecture_.stack_pointer;
    const std::optional<Register> link = architecture_.link_register;
    if (instruction.flow == Flow::call || instruction.flow == Flow::computed_call) {
      steps.push_back({Op::add,
                       64,
                       link.value_or(spare),
                       {image_base, instruction.address + instruction.size}});
      if (!link) {
        steps.push_back({Op::subtract, 64, stack, {stack, 8}});
        steps.push_back({Op::store, 64, {}, {stack, spare}});
      }
    } else if (instruction.flow == Flow::leave && !place.returns.empty()) {
      instruction.computed_destination = link.value_or(Register{first_temporary});
      if (!link) {
        steps.push_back({Op::load, 64, instruction.computed_destination, {stack}});
        steps.push_back({Op::add, 64, stack, {stack, 8}});
      }
    }
    std::vector<Register> changed;
    if (may_be_bound_lazily(instruction)) {
      changed = architecture_.binding_scratch;
      changed.insert(changed.end(), {carry, zero, sign, signed_less});
    } else if (code_.links.contains(instruction.address) && instruction.flow != Flow::next) {
      changed = architecture_.veneer_scratch;
    }
    for (const Register reg : changed) {
      steps.push_back({Op::arbitrary, program_.info(reg).width, reg});
    }
  }

  /// In a linked file, that is the jump of a PLT entry.
  [[nodiscard]] bool may_be_bound_lazily(const Instruction& instruction) const {
    const auto link = code_.links.find(instruction.address);
    return instruction.flow == Flow::computed_jump ||
           (link != code_.links.end() && link->second.may_be_bound_lazily);
  }

  [[nodiscard]] std::uint64_t destination(const Instruction& instruction,
                                          const Frame& frame) const {
    const std::size_t left = code_.bytes_from(instruction.address).size();
    const bool is_placed = code_.is_linked || code_.links.contains(instruction.address);
    if (instruction.flow == Flow::computed_jump || instruction.flow == Flow::computed_call) {
      const auto address = frame.image_address(instruction.computed_destination);
      if (!address || !is_placed) {
        throw Undecided("unsupported call through a pointer, such as a comparison callback,");
      }
      return *address;
    }
    const std::size_t left_there = code_.bytes_from(instruction.destination).size();
    if (!is_placed &&
        (left_there == 0 || instruction.destination + left_there != instruction.address + left)) {
      throw Undecided("control leaves the function");
    }
    return instruction.destination;
  }

  [[nodiscard]] Place following(const Instruction& instruction, const Place& place) const {
    const std::uint64_t next = instruction.address + instruction.size;
    if (code_.function_ends.contains(next) || code_.bytes_from(next).empty()) {
      throw Undecided("control leaves the function");
    }
    return {next, place.returns};
  }

  /// Gives the node's successors. Throws Undecided with a text that lacks the location.
  std::vector<Place> pass(Node& node, Place place, Frame& frame) {
    Instruction& instruction = node.instruction;
    const Flow flow = instruction.flow;
    if (flow == Flow::next && code_.links.contains(place.address) &&
        !frame.image_address(instruction.steps.at(0).operands[0])) {
      throw Undecided("the linker patches the code");
    }
    if (code_.is_memset(place.address)) {
      instruction.steps = memset_steps(architecture_, frame);
    }
    complete(instruction, place);
    frame.pass(instruction, code_, slots_);
    if (may_be_bound_lazily(instruction) || code_.is_memset(place.address)) {
      frame.forget_red_zone();
    }
    if (flow == Flow::next) {
      return {following(instruction, place)};
    }
    if (flow == Flow::branch) {
      return {following(instruction, place), {destination(instruction, frame), place.returns}};
    }
    if (flow == Flow::leave && place.returns.empty()) {
      for (const Register reg : architecture_.preserved) {
        node.unrestored = frame.known(reg) == Known{reg} ? node.unrestored : reg;
      }
      return {};
    }
    if (flow == Flow::leave) {
      place.address = place.returns.back();
      place.returns.pop_back();
      if (frame.image_address(instruction.computed_destination) != place.address) {
        throw Undecided("the return address may have changed");
      }
    } else {
      place.address = destination(instruction, frame);
    }
    if (flow == Flow::call || flow == Flow::computed_call) {
      const std::uint64_t next = instruction.address + instruction.size;
      if (std::ranges::count(place.returns, next) != 0) {
        throw Undecided("unsupported recursion");
      }
      place.returns.push_back(next);
    }
    instruction.flow = Flow::jump;
    return {place};
  }

  const Code& code_;
  const Architecture& architecture_;
  Program program_;
  SlotRegisters slots_;
  std::map<std::uint64_t, Instruction> decoded_;
  std::map<Place, std::size_t> node_at_;
  std::vector<Place> places_; ///< By node, as is the next.
  std::vector<Frame> frames_;
  std::set<std::size_t> pending_;
};

} // namespace

std::string Instruction::location() const {
  return fmt::format("{:#x}: {}", address, text);
}

std::string Node::why_stuck() const {
  return obstacle.empty()
             ? "the division may trap, or need a double-width dividend, at " + location()
             : obstacle;
}

const Architecture& architecture_of(unsigned machine) {
  if (machine != EM_X86_64 && machine != EM_AARCH64) {
    throw Undecided(fmt::format("unsupported architecture: ELF machine {}", machine));
  }
  return machine == EM_X86_64 ? x86_64() : aarch64();
}

std::vector<Register> Program::live_at(std::size_t node) const {
  std::vector<Register> live;
  for (std::size_t index = 0; index < registers.size(); ++index) {
    if (nodes[node].live[index] != 0) {
      live.push_back(static_cast<Register>(index));
    }
  }
  return live;
}

Program lift(const Code& code) {
  return GraphBuilder(code).build();
}

} // namespace sendcheck::proofs
