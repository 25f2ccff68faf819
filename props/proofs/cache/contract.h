// What an entry may read and must do, as formulas over its registers.
#pragma once

#include "props/proofs/cache/bits.h"
#include "props/proofs/cache/entries.h"
#include "props/proofs/lift/semantics.h"

namespace sendcheck::proofs {

enum class EntryClaim : std::uint8_t { hit, miss, order, reads, registers, nil };

inline constexpr std::array claim_texts = {
    "a selector that is present is never missed, and gives the IMP in its bucket's slot",
    "a selector that is absent or flushed goes to the slow path, with its class",
    "the loop visits the buckets in order from home, and ends at the selector or an empty one",
    "reads stay inside the table, or are of the fields that lead to it and from it; a tagged "
    "pointer's class is that of its tag; nothing is written",
    "argument registers reach the IMP unchanged; callee-saved registers and the stack are kept",
    "nil gives zeros, or from a lookup an IMP that does"};

struct Demand {
  EntryClaim claim;
  std::string formula;
  std::string otherwise; ///< What may be wrong if the formula does not hold.
};

class EntryContract {
public:
  /// An entry is proved once for each case that applies. The last is of what a lookup gave for nil.
  enum class Case : std::uint8_t { receiver, nil, nil_imp };

  EntryContract(const Library& library, const Entry& entry, Case which);

  [[nodiscard]] const State<Bits>& entry_state() const { return before_; }
  /// Declarations, and what holds on entry.
  [[nodiscard]] std::string preamble() const;
  [[nodiscard]] Bits address_of(const char* symbol) const;

  [[nodiscard]] Demand may_read(const Bits& address) const;
  [[nodiscard]] Bits word_at(const Bits& address) const;

  [[nodiscard]] std::vector<Demand> on_jump(const State<Bits>& now, const Bits& destination) const;
  [[nodiscard]] std::vector<Demand> on_slow_lookup(const State<Bits>& now) const;
  /// `slow_answer` is what the slow lookup returned, if it was called.
  [[nodiscard]] std::vector<Demand> on_return(const State<Bits>& now,
                                              const std::optional<Bits>& slow_answer) const;
  /// The claim that is lost when the code does something that has no meaning here.
  [[nodiscard]] EntryClaim main_claim() const {
    return case_ == Case::receiver ? EntryClaim::hit : EntryClaim::nil;
  }

  [[nodiscard]] bool starts_in_another_image() const {
    return entry_.name == std::string_view(symbol::image_send);
  }

  [[nodiscard]] bool returns_nil_imp() const {
    return case_ == Case::nil && entry_.use == Entry::Use::lookup;
  }

private:
  [[nodiscard]] Register argument(std::size_t index) const;
  [[nodiscard]] Bits slot() const;
  [[nodiscard]] Bits for_this_return_type(const Bits& imp) const;
  [[nodiscard]] std::string is_flushed() const;
  [[nodiscard]] bool may_be_tagged() const;
  [[nodiscard]] bool is_meant_for_class(const Bits& address) const;
  [[nodiscard]] std::string holds_class(const Bits& address) const;
  [[nodiscard]] Demand holds(EntryClaim claim, const State<Bits>& now, Register reg,
                             const Bits& value) const;
  [[nodiscard]] std::vector<Demand> gives_zeros(const State<Bits>& now) const;

  const Library& library_;
  const Architecture& architecture_;
  const SendConvention& convention_;
  const Entry& entry_;
  Case case_;
  State<Bits> before_;
  Bits receiver_, class_;
  std::vector<Bits> readable_;
};

} // namespace sendcheck::proofs
