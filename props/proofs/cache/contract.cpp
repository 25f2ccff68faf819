#include "props/proofs/cache/contract.h"

#include "props/proofs/cache/table.h"
#include "runtime/asm/offsets.h"

#include <algorithm>
#include <fmt/format.h>

namespace sendcheck::proofs {
namespace {

Bits choose(const std::string& condition, const Bits& then, const Bits& otherwise) {
  return {fmt::format("(ite {} {} {})", condition, then.text(), otherwise.text())};
}

std::string when(const std::string& premise, const std::string& conclusion) {
  return fmt::format("(=> {} {})", premise, conclusion);
}

} // namespace

EntryContract::EntryContract(const Library& library, const Entry& entry, Case which)
    : library_(library), architecture_(architecture_of(library.machine)),
      convention_(convention_of(library)), entry_(entry), case_(which) {
  for (std::size_t index = 0; index < first_temporary; ++index) {
    before_.registers.push_back({fmt::format("entry{}", index)});
  }
  before_.registers.resize(register_count);
  before_[image_base] = Bits::in_library(0);
  for (const char* constant : static_slots_of(library)) {
    readable_.push_back(address_of(constant));
  }
  if (convention_.has_wide_vectors) {
    readable_.push_back(address_of(symbol::vector_state));
  }
  if (which == Case::nil) {
    before_[argument(0)] = {};
  }
  if (which != Case::receiver) {
    return;
  }
  before_[argument(1)] = {"selector"};
  const auto field = [&](const Bits& record, std::uint64_t offset) {
    readable_.push_back(record + offset);
    return word_at(record + offset);
  };
  receiver_ = class_ = before_[argument(0)];
  if (may_be_tagged()) {
    class_ = {"start_class"};
  } else if (entry.start == Entry::Start::object) {
    class_ = field(receiver_, OBJECT_ISA);
  } else if (entry.start != Entry::Start::cls) {
    class_ = field(receiver_, SUPER_CLASS);
    receiver_ = field(receiver_, SUPER_RECEIVER);
  }
  if (entry.start == Entry::Start::above_super) {
    class_ = field(class_, CLASS_SUPERCLASS);
  }
  readable_.insert(readable_.end(), {class_ + CLASS_CACHE_TABLE, class_ + CLASS_CACHE_MASK});
}

Register EntryContract::argument(std::size_t index) const {
  return architecture_.arguments[entry_.receiver_index() + index];
}

Bits EntryContract::address_of(const char* symbol) const {
  return before_[image_base] + library_.address_of(symbol);
}

std::string EntryContract::preamble() const {
  std::string text = table_definitions() + declare_bits("entry", first_temporary);
  if (case_ == Case::receiver) {
    text += may_be_tagged() ? "(declare-const start_class Word)\n" : "";
    text += fmt::format("(assert (and valid (= table (word {})) (= mask (word {}))))\n",
                        (class_ + CLASS_CACHE_TABLE).text(), (class_ + CLASS_CACHE_MASK).text());
    if (entry_.tries_home_first) {
      text += "(assert (known home))\n";
      // True of any function. Left to itself, Z3 finds it only by comparing two sums bit by bit.
      text += fmt::format("(assert (=> (= home place) {}))\n",
                          equals(word_at(Bits{"table"} + Bits{"home"} + BUCKET_SLOT), slot()));
    }
    if (entry_.start == Entry::Start::object) {
      text += fmt::format("(assert (distinct {} null))\n", receiver_.text());
    }
  }
  return text;
}

bool EntryContract::may_be_tagged() const {
  return case_ == Case::receiver && entry_.start == Entry::Start::object &&
         !is_first_release(library_);
}

// Such a read is taken to give the class, and must then be shown to be of the word that holds it.
bool EntryContract::is_meant_for_class(const Bits& address) const {
  return may_be_tagged() &&
         (address == receiver_ + OBJECT_ISA ||
          address.term.find(address_of(symbol::tag_classes).text()) != std::string::npos);
}

std::string EntryContract::holds_class(const Bits& address) const {
  const auto [bit, slot_mask, extended_shift] = convention_.tags;
  const auto field = [&](unsigned shift, std::uint64_t mask) {
    return BitVectors::bit_and(BitVectors::shift_right(receiver_, shift),
                               BitVectors::constant(mask), 64);
  };
  const Bits basic = field(0, slot_mask);
  const Bits index = choose(equals(basic, BitVectors::constant(slot_mask)),
                            field(extended_shift, TAG_EXTENDED_SLOTS - 1) + TAG_BASIC_SLOTS, basic);
  const Bits in_table = address_of(symbol::tag_classes) +
                        BitVectors::multiply(index, BitVectors::constant(sizeof(std::uint64_t)));
  return fmt::format("(ite {} {} {})", equals(field(bit, 1), {}),
                     equals(address, receiver_ + OBJECT_ISA), equals(address, in_table));
}

Bits EntryContract::word_at(const Bits& address) const {
  if (is_meant_for_class(address)) {
    return class_;
  }
  if (!class_.is_constant() && address == class_ + CLASS_CACHE_TABLE) {
    return {"table"};
  }
  if (!class_.is_constant() && address == class_ + CLASS_CACHE_MASK) {
    return {"mask"};
  }
  for (const char* constant : static_slots_of(library_)) {
    if (address == address_of(constant)) {
      return before_[image_base] + library_.pointer_in(constant);
    }
  }
  return {"(word " + address.text() + ")"};
}

Bits EntryContract::slot() const {
  return word_at(Bits{"table"} + Bits{"place"} + BUCKET_SLOT);
}

Demand EntryContract::may_read(const Bits& address) const {
  Demand demand{EntryClaim::reads, "false", "the read may be of something else"};
  if (is_meant_for_class(address)) {
    demand.formula = holds_class(address);
  } else if (std::ranges::find(readable_, address) != readable_.end()) {
    demand.formula = "true";
  } else if (case_ == Case::receiver && address.term.starts_with("(word ") && address.offset == 0) {
    // The next two cases ask for one part of the last, which costs the solver far less.
    demand.formula = fmt::format("(and present {})", equals(address, slot()));
  } else if (const Bits at = Bits{"table"} + Bits{"at"};
             case_ == Case::receiver && (address == at || address == at + BUCKET_SLOT)) {
    demand.formula = "(inside at)";
  } else if (case_ == Case::receiver) {
    // Either word of a bucket, or what the selector's own bucket points to.
    const std::string bucket =
        BitVectors::bit_and(address - Bits{"table"},
                            BitVectors::constant(~std::uint64_t{BUCKET_SLOT}), 64)
            .text();
    demand.formula =
        fmt::format("(or (inside {}) (and present {})", bucket, equals(address, slot()));
    for (const Bits& field : readable_) {
      if (field.term == class_.term) {
        demand.formula += " " + equals(address, field);
      }
    }
    demand.formula += ")";
  }
  return demand;
}

Bits EntryContract::for_this_return_type(const Bits& imp) const {
  return entry_.is_stret ? choose(equals(imp, address_of(symbol::forward)),
                                  address_of(symbol::forward_stret), imp)
                         : imp;
}

std::string EntryContract::is_flushed() const {
  // A vacated slot holds the miss path as the flushed one does, and no lookup may return that.
  return entry_.use == Entry::Use::lookup && !is_first_release(library_)
             ? equals(word_at(slot()), address_of(symbol::send_miss))
             : equals(slot(), address_of(symbol::flushed_slot));
}

Demand EntryContract::holds(EntryClaim claim, const State<Bits>& now, Register reg,
                            const Bits& value) const {
  return {claim, equals(now[reg], value),
          architecture_.registers[index_of(reg)].name + " may be wrong"};
}

std::vector<Demand> EntryContract::on_jump(const State<Bits>& now, const Bits& destination) const {
  if (case_ != Case::receiver || entry_.use != Entry::Use::send) {
    return {{main_claim(), "false", "it may jump away instead of returning"}};
  }
  // The flushed slot holds the miss path, so a plain send need not tell it from a method.
  const Bits miss_path = address_of(entry_.miss_path());
  const Bits imp = word_at(slot());
  const Bits wanted = entry_.is_stret ? choose(equals(imp, address_of(symbol::send_miss)),
                                               miss_path, for_this_return_type(imp))
                                      : imp;
  std::vector<Demand> demands = {
      {EntryClaim::hit, when("present", equals(destination, wanted)), "it may go elsewhere"},
      {EntryClaim::miss, when("(not present)", equals(destination, miss_path)),
       "it may go elsewhere"},
      holds(EntryClaim::miss, now, convention_.start_class, class_)};
  std::vector<Register> kept = convention_.kept_by_sends;
  kept.insert(kept.end(), result_vectors.begin(), result_vectors.end());
  kept.insert(kept.end(), {upper_vector_halves, x87_zeros});
  for (const Register reg : kept) {
    demands.push_back(
        holds(EntryClaim::registers, now, reg, reg == argument(0) ? receiver_ : before_[reg]));
  }
  return demands;
}

std::vector<Demand> EntryContract::on_slow_lookup(const State<Bits>& now) const {
  if (case_ != Case::receiver || entry_.use != Entry::Use::lookup) {
    return {{main_claim(), "false", "it may call the slow path"}};
  }
  const Bits depth = before_[architecture_.stack_pointer] - now[architecture_.stack_pointer];
  return {{EntryClaim::hit, when("present", is_flushed()), "it may miss"},
          holds(EntryClaim::miss, now, argument(0), class_),
          holds(EntryClaim::miss, now, argument(1), {"selector"}),
          holds(EntryClaim::registers, now, x87_zeros, before_[x87_zeros]),
          {EntryClaim::registers, equals(BitVectors::truncate(depth, 4), {}),
           "the stack may be misaligned"}};
}

std::vector<Demand> EntryContract::gives_zeros(const State<Bits>& now) const {
  if (entry_.is_stret) {
    return {holds(EntryClaim::nil, now, architecture_.result, before_[architecture_.arguments[0]])};
  }
  std::vector<Demand> demands;
  for (const Register reg : convention_.results) {
    demands.push_back(holds(EntryClaim::nil, now, reg, {}));
  }
  for (std::size_t index = 0; index < convention_.result_vector_count; ++index) {
    demands.push_back(holds(EntryClaim::nil, now, result_vectors[index], {}));
  }
  if (convention_.has_wide_vectors) {
    // Without wide vectors, the instruction that clears their upper halves does not exist.
    const Bits has_wide = BitVectors::bit_and(word_at(address_of(symbol::vector_state)),
                                              BitVectors::constant(VECTOR_STATE_YMM), 64);
    demands.push_back(holds(EntryClaim::nil, now, upper_vector_halves,
                            choose(equals(has_wide, {}), before_[upper_vector_halves], {})));
  }
  return demands;
}

std::vector<Demand> EntryContract::on_return(const State<Bits>& now,
                                             const std::optional<Bits>& slow_answer) const {
  const bool is_send = entry_.use == Entry::Use::send;
  const bool is_nil_result = case_ == Case::nil_imp || (case_ == Case::nil && is_send);
  const Bits& result = now[architecture_.result];
  const std::string is_hit = fmt::format("(and present (not {}))", is_flushed());
  const char* wrong = "the result may be something else";
  std::vector<Demand> demands;
  if (is_nil_result) {
    demands = gives_zeros(now);
  } else if (returns_nil_imp()) {
    // The IMP in the result is proved as a case of its own.
  } else if (is_send) {
    demands = {{EntryClaim::hit, "false", "it may return without sending"}};
  } else if (entry_.use == Entry::Use::find) {
    demands = {{EntryClaim::hit, when(is_hit, equals(result, slot())), wrong},
               {EntryClaim::miss, when("(not " + is_hit + ")", equals(result, {})), wrong}};
  } else if (slow_answer) {
    demands = {{EntryClaim::miss, equals(result, for_this_return_type(*slow_answer)), wrong}};
  } else {
    demands = {{EntryClaim::hit,
                when(is_hit, equals(result, for_this_return_type(word_at(slot())))), wrong},
               {EntryClaim::miss, is_hit, "it may answer without the slow path"}};
  }
  demands.push_back(holds(is_nil_result ? EntryClaim::nil : EntryClaim::registers, now, x87_zeros,
                          before_[x87_zeros] + (is_nil_result ? entry_.x87_zeros : 0)));
  for (const Register reg : architecture_.preserved) {
    demands.push_back(holds(EntryClaim::registers, now, reg, before_[reg]));
  }
  return demands;
}

} // namespace sendcheck::proofs
