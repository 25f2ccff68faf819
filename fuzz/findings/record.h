// What a known entry excuses, as comments in its scenario. docs/known-defects.md has the format.
#pragma once

#include "fuzz/findings/form.h"

#include <filesystem>

namespace sendcheck::fuzz {

/// The name of the record in a finding's folder.
constexpr const char* record_file = "record.txt";

struct Record {
  std::size_t step = 0;         ///< The index of the top-level step at which the scenario fails.
  std::size_t fewest_steps = 0; ///< That the failure could be shrunk to; 0 if that varies.
  std::vector<Form> forms = {};

  /// Returns whether the form widens it. The first form stays first.
  bool add(const Form& form);
};

std::string print(const Record& record);

/// Nothing if the text holds no record. Throws InputError, which names `file` and the line.
std::optional<Record> read_record(const std::filesystem::path& file, std::string_view text);

/// The text with `record` in place of any that it has.
std::string with_record(std::string_view text, const Record& record);

} // namespace sendcheck::fuzz
