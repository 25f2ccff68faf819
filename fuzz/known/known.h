// `--known`: scenarios that fail today, each with a record of the failures that it excuses.
#pragma once

#include "fuzz/findings/recognizer.h"
#include "fuzz/findings/record.h"

namespace sendcheck::fuzz {

struct KnownEntry {
  /// Only an entry that `fails` as it did excuses anything.
  enum class State : std::uint8_t { fails, fixed, changed, lacking };
  /// Where its record comes from: the entry, the same entry as it is installed, or a run of it.
  enum class Source : std::uint8_t { own, installed, inferred };

  std::filesystem::path file;
  State state = State::fixed;
  Source source = Source::own;
  Record record = {};
  std::string change = {}; ///< What is different now, as the end of a sentence.
  /// A failure that its record does not cover. The caller must examine it like any other.
  std::optional<scenario::Scenario> unexplained = {};
  /// How it fails now, if it has no record and its files speak of another failure.
  std::optional<Record> contradicted = {};
};

std::string_view name_of(KnownEntry::State state);

/// A way to make a scenario fail that the bench does not have, such as a sanitizer.
using SecondOpinion = std::function<std::optional<Failure>(const scenario::Scenario&)>;

/// Reads each scenario below `paths`, and runs it to see whether it still fails as recorded. The
/// forms of those that do go to `recognizer`. `installed` may be a folder of entries with records,
/// for those that have none. Throws InputError.
std::vector<KnownEntry> load_known(const std::vector<std::filesystem::path>& paths,
                                   const std::filesystem::path& installed, Bench& bench,
                                   Recognizer& recognizer, const SecondOpinion& second_opinion);

/// The record in a scenario's comments, or beside it in a finding's folder.
std::optional<Record> record_of(const std::filesystem::path& file, std::string_view text);

} // namespace sendcheck::fuzz
