// Decides whether a failure is a defect that is listed already.
//
// A failure is a listed form if it resembles the form, and shrinks, through failures that all
// resemble it, to one that needs just what the form needs. So the minimizer cannot slide into a
// form that the failure did not resemble at the start.
#pragma once

#include "fuzz/findings/bench.h"

#include <map>

namespace sendcheck::fuzz {

/// The index of an entry of the known list.
enum class EntryId : std::uint32_t {};
/// In its place: a defect that this run has found, and that nothing excuses.
constexpr EntryId found_now{0xffffffff};

class Recognizer {
public:
  explicit Recognizer(Bench& bench) : bench_(bench) {}

  void add(const Form& form, EntryId entry);
  [[nodiscard]] bool empty() const { return listed_.empty(); }
  [[nodiscard]] bool is_resembled(const Departure& departure) const;

  /// From now on only a sample of the failures that resemble a form is shrunk. Each of a run's
  /// first calls pays for about one more execution, and each later one for an eighth.
  void allow_for_scenario();

  /// The entry, or else the failure in the smallest scenario in which it goes wrong in that way.
  std::variant<EntryId, Failure> recognize(const Failure& failure);

  /// The entry whose form a failure has as it is.
  [[nodiscard]] std::optional<EntryId> entry_of_minimal(const Failure& minimal) const;
  /// An entry that failures like this one have been shown to be, if one more proof can be spared.
  [[nodiscard]] std::optional<EntryId> presume(const Departure& departure) const;
  [[nodiscard]] std::optional<EntryId> first_resembled(const Departure& departure) const;
  void remember(const Departure& departure, EntryId entry) { shown_[departure] = entry; }

  /// Minimizes a new failure as far as it goes, even if it then goes wrong in a related way,
  /// but never into a known or an old one.
  Failure simplify(const Failure& novel);

private:
  struct Listed {
    Form form;
    EntryId entry;
  };
  using Suspects = std::vector<const Listed*>;

  [[nodiscard]] Suspects resembled_by(const Departure& departure) const;
  [[nodiscard]] bool is_newly_known(const Departure& departure, const Departure& start) const;
  [[nodiscard]] Bench::Course course_for(Wanted wanted) const;
  [[nodiscard]] const Listed* exact_among(const Suspects& suspects, const Failure& failure) const;
  std::variant<EntryId, Failure> identify(const Failure& failure);
  std::optional<EntryId> shrink_towards(const Suspects& suspects, const Failure& failure);
  std::optional<EntryId> find_cause(const Failure& minimal, const Departure& start);

  Bench& bench_;
  std::vector<Listed> listed_;
  std::map<Departure, EntryId> shown_;
  std::optional<std::uint64_t> allowance_;
  std::uint64_t scenarios_ = 0, spent_ = 0;
};

} // namespace sendcheck::fuzz
