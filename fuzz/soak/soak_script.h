// An endless list of changes to a few classes, with the model's result for every send after each.
#pragma once

#include "fuzz/generate/random.h"
#include "scenario/scenario.h"

namespace sendcheck::fuzz {

class SoakScript {
public:
  using Change =
      std::variant<scenario::Replace, scenario::Exchange, scenario::Reparent, scenario::Flush>;

  static constexpr std::size_t class_count = 8;
  static constexpr std::size_t selector_count = 16;
  /// These come first and may add methods. The rest are a cycle that undoes itself.
  static constexpr std::size_t changes_that_last = 128;

  /// A superclass always has a lower index, here and after any change.
  static std::size_t parent_of(std::size_t index) { return (index - 1) / 2; }

  SoakScript();

  [[nodiscard]] std::size_t imp_count() const { return imp_count_; }
  [[nodiscard]] const Change& change(std::uint64_t index) const { return changes_[wrap(index)]; }
  /// Once `state` changes have been made. `no_imp` is a forward.
  [[nodiscard]] scenario::ImpId result(std::uint64_t state, std::size_t receiver,
                                       std::size_t selector) const {
    return results_[(wrap(state) * class_count + receiver) * selector_count + selector];
  }

private:
  static constexpr std::size_t cycle_length = 1024;

  static std::size_t wrap(std::uint64_t index) {
    return index < changes_that_last
               ? index
               : changes_that_last + (index - changes_that_last) % cycle_length;
  }

  void write_changes();
  void ask_model();

  std::vector<Change> changes_;
  std::vector<scenario::ImpId> results_;
  std::size_t imp_count_ = 0;
};

} // namespace sendcheck::fuzz
