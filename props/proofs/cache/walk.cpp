// The loop is cut at its head. A path that comes there must be at the home bucket; it goes on from
// any bucket `at`, with any value in each register that the loop changes; and if it comes back, it
// must be at the next bucket. table.cpp shows what follows for a loop that does this.
#include "props/proofs/cache/walk.h"

#include "props/proofs/cache/image_border.h"
#include "props/proofs/report/undecided.h"

#include <algorithm>
#include <bitset>
#include <fmt/format.h>
#include <map>
#include <utility>

namespace sendcheck::proofs {
namespace {

constexpr std::size_t max_path_length = 100;
constexpr std::uint64_t max_stack_depth = 256;
constexpr std::uint64_t return_address_size = 8;

/// Earlier passes only find this out. The pass that adds nothing to it is the proof.
struct Loop {
  std::optional<std::uint64_t> head;
  std::bitset<register_count> changed;

  bool operator==(const Loop&) const = default;
};

struct Pass {
  const Library& library;
  const EntryContract& contract;
  const Architecture& architecture = architecture_of(library.machine);
  const SendConvention& convention = convention_of(library);
  std::map<std::uint64_t, Instruction> decoded = {};
  Loop loop = {};
  Walk result = {};
};

class Walker {
public:
  Walker(Pass& pass, BitVectors& path, std::uint64_t start)
      : pass_(pass), contract_(pass.contract), path_(path), next_(start) {}

  void run() {
    while (next_) {
      try {
        visit(*std::exchange(next_, std::nullopt));
      } catch (const Undecided& obstacle) {
        // Harmless if no run comes this way.
        next_.reset();
        place_.clear();
        demand({contract_.main_claim(), "false", obstacle.what()});
      }
    }
    pass_.result.arbitrary_count = std::max(pass_.result.arbitrary_count, path_.arbitrary_count());
  }

private:
  struct Call {
    std::uint64_t return_address;
    Bits stack_pointer; ///< Inside the callee.

    bool operator==(const Call&) const = default;
  };

  void demand(Demand added) {
    if (added.formula == "true") {
      return;
    }
    added.formula = fmt::format("(=> {} {})", path_.condition(), added.formula);
    added.otherwise += place_.empty() ? "" : " at " + place_;
    std::vector<Demand>& demands = pass_.result.demands;
    if (std::ranges::find(demands, added.formula, &Demand::formula) == demands.end()) {
      demands.push_back(std::move(added));
    }
  }

  void demand_all(const std::vector<Demand>& demands) {
    for (const Demand& each : demands) {
      demand(each);
    }
  }

  [[nodiscard]] bool is_at(std::uint64_t address, const char* symbol) const {
    const auto found = pass_.library.symbols.find(symbol);
    return found != pass_.library.symbols.end() && found->second == address;
  }

  Bits& stack_pointer() { return state_[pass_.architecture.stack_pointer]; }

  void visit(std::uint64_t address) {
    if (std::ranges::any_of(symbol::send_exits,
                            [&](const char* exit) { return is_at(address, exit); })) {
      return jump_away(state_[image_base] + address);
    }
    if (is_at(address, symbol::slow_lookup)) {
      return call_slow_lookup();
    }
    const Instruction& instruction = decode(address);
    if (!visited_.insert(address).second) {
      return come_back(address);
    }
    if (visited_.size() > max_path_length) {
      throw Undecided(fmt::format("a path has over {} instructions", max_path_length));
    }
    place_ = instruction.location();
    if (instruction.is_only_for_searches) {
      throw Undecided("unsupported instruction at " + place_);
    }
    border_.check(instruction);
    if (address == pass_.loop.head) {
      cut_loop();
    }
    execute(instruction);
  }

  const Instruction& decode(std::uint64_t address) {
    if (!pass_.decoded.contains(address)) {
      pass_.decoded[address] = pass_.architecture.decode(pass_.library.code_from(address), address);
    }
    return pass_.decoded[address];
  }

  void execute(const Instruction& instruction) {
    for (std::size_t index = 0; index < instruction.size; ++index) {
      pass_.result.bytes.insert(instruction.address + index);
    }
    if (std::ranges::find(instruction.steps, Op::store, &Step::op) != instruction.steps.end()) {
      return demand({EntryClaim::reads, "false", "memory is written"});
    }
    const auto load = [&](const Bits& address, unsigned width) {
      if (const auto target = border_.imported_by(instruction);
          target && address == Bits::in_library(pass_.library.imports.at(instruction.address))) {
        return std::optional(Bits::in_library(*target));
      }
      demand(contract_.may_read(address));
      return std::optional(BitVectors::truncate(contract_.word_at(address), width));
    };
    run_steps(instruction, path_, load, state_);
    check_stack();
    const std::uint64_t following = instruction.address + instruction.size;
    switch (instruction.flow) {
    case Flow::next:
      next_ = following;
      break;
    case Flow::branch:
      next_ = path_.is_zero(state_[instruction.condition]) ? following : instruction.destination;
      for (Bits& value : state_.registers) {
        value = path_.simplified(value);
      }
      break;
    case Flow::call:
      stack_pointer().offset -= return_address_size;
      calls_.push_back({following, stack_pointer()});
      [[fallthrough]];
    case Flow::jump:
      next_ = instruction.destination;
      if (border_.imported_by(instruction)) {
        pass_through_plt();
      }
      break;
    case Flow::computed_jump:
      if (const Bits code = state_[instruction.computed_destination] - state_[image_base];
          code.is_constant()) {
        next_ = code.offset;
        break;
      }
      return jump_away(state_[instruction.computed_destination]);
    case Flow::leave:
      return leave();
    case Flow::computed_call:
      throw std::logic_error("a computed call was not refused");
    }
  }

  /// x18 is among what it may change, but no caller keeps anything there.
  void pass_through_plt() {
    for (const Register reg : pass_.architecture.binding_scratch) {
      if (std::ranges::count(pass_.convention.kept_by_sends, reg) == 0) {
        state_[reg] = path_.arbitrary(64);
      }
    }
    for (const Register flag : {carry, zero, sign, signed_less}) {
      state_[flag] = path_.arbitrary(1);
    }
  }

  /// Where the innermost call left the stack pointer. All that is above belongs to a caller.
  [[nodiscard]] const Bits& frame_top() const {
    return calls_.empty() ? contract_.entry_state()[pass_.architecture.stack_pointer]
                          : calls_.back().stack_pointer;
  }

  void check_stack() {
    const Bits depth = frame_top() - stack_pointer();
    if (!depth.is_constant() || depth.offset > max_stack_depth) {
      demand({EntryClaim::registers, "false", "the stack pointer may leave the frame"});
    }
  }

  void jump_away(const Bits& destination) {
    if (!calls_.empty()) {
      return demand({EntryClaim::registers, "false", "a return address is left on the stack"});
    }
    demand_all(contract_.on_jump(state_, destination));
    pass_.result.exits.push_back(path_.condition());
  }

  void call_slow_lookup() {
    demand_all(contract_.on_slow_lookup(state_));
    const std::vector<Register>& preserved = pass_.architecture.preserved;
    for (std::uint8_t index = 0; index < first_temporary; ++index) {
      const Register reg{index};
      if (reg != image_base && reg != x87_zeros &&
          std::ranges::find(preserved, reg) == preserved.end()) {
        state_[reg] = path_.arbitrary(64);
      }
    }
    if (slow_answer_) {
      demand({EntryClaim::miss, "false", "the slow path may be called twice"});
    }
    slow_answer_ = state_[pass_.architecture.result];
    leave();
  }

  void leave() {
    if (!calls_.empty()) {
      demand(
          {EntryClaim::registers, equals(stack_pointer(), frame_top()), "it may return elsewhere"});
      stack_pointer().offset += return_address_size;
      next_ = calls_.back().return_address;
      calls_.pop_back();
      return;
    }
    demand_all(contract_.on_return(state_, slow_answer_));
    pass_.result.exits.push_back(path_.condition());
    if (contract_.returns_nil_imp()) {
      const Bits code = state_[pass_.architecture.result] - state_[image_base];
      if (!code.is_constant()) {
        return demand({EntryClaim::nil, "false", "the result may not be code of the library"});
      }
      pass_.result.returned_code.insert(code.offset);
    }
  }

  [[nodiscard]] std::string cursor_is(const char* offset) const {
    const Bits& cursor = state_[pass_.convention.cursor];
    return pass_.convention.cursor_is_address
               ? equals(cursor, Bits{"table"} + Bits{offset})
               : equals(BitVectors::bit_and(cursor, {"mask"}, 64), {offset});
  }

  void cut_loop() {
    pass_.result.loop = place_;
    if (contract_.main_claim() == EntryClaim::nil) {
      return demand({EntryClaim::nil, "false", "there is a loop"});
    }
    demand({EntryClaim::order, cursor_is("home"), "the probe may not start at home"});
    for (std::uint8_t index = 0; index < first_temporary; ++index) {
      if (pass_.loop.changed[index]) {
        state_.registers[index] = path_.arbitrary(64);
      }
    }
    state_[pass_.convention.cursor] =
        pass_.convention.cursor_is_address ? Bits{"table"} + Bits{"at"} : path_.arbitrary(64);
    path_.assume("(known at) " + cursor_is("at"));
    cut_ = {state_, calls_, slow_answer_};
  }

  void come_back(std::uint64_t address) {
    pass_.loop.head = pass_.loop.head.value_or(address);
    if (address != pass_.loop.head || !cut_ || cut_->calls != calls_ ||
        cut_->slow_answer != slow_answer_) {
      return demand({EntryClaim::order, "false", "there is a loop that is not the probe"});
    }
    demand({EntryClaim::order, "(passes at)", "the probe may go past its end"});
    demand({EntryClaim::order, cursor_is("(next at)"), "the probe may not go to the next bucket"});
    for (std::uint8_t index = 0; index < first_temporary; ++index) {
      if (state_.registers[index] != cut_->state.registers[index] &&
          Register{index} != pass_.convention.cursor) {
        pass_.loop.changed.set(index);
      }
    }
  }

  struct Cut {
    State<Bits> state;
    std::vector<Call> calls;
    std::optional<Bits> slow_answer;
  };

  Pass& pass_;
  const EntryContract& contract_;
  BitVectors& path_;
  std::optional<std::uint64_t> next_;
  State<Bits> state_ = contract_.entry_state();
  ImageBorder border_{pass_.library, contract_.starts_in_another_image()};
  std::vector<Call> calls_;
  std::optional<Bits> slow_answer_;
  std::optional<Cut> cut_;
  std::set<std::uint64_t> visited_;
  std::string place_; ///< Of the last instruction.
};

} // namespace

Walk walk(const Library& library, const EntryContract& contract, std::uint64_t start) {
  for (Pass pass{library, contract};; pass.result = {}) {
    const Loop assumed = pass.loop;
    BitVectors::explore([&](BitVectors& path) { Walker(pass, path, start).run(); });
    if (pass.loop == assumed) {
      return std::move(pass.result);
    }
  }
}

} // namespace sendcheck::proofs
