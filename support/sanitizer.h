// The sanitizer that runs in this process, if there is one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sendcheck::sanitizer {

bool is_present();
/// Whether it is ThreadSanitizer.
bool watches_threads();

/// For a new fork. Once libFuzzer has given the sanitizer a descriptor of its own, each fork would
/// write its report to a hidden file in the working folder.
void report_to_standard_error();

/// Called at the end of each report, with the sanitizer's word for the fault.
inline void (*on_report)(std::string_view fault) = nullptr;

struct Report {
  std::string summary;                ///< Its last line.
  std::vector<std::uintptr_t> frames; ///< Innermost first.
};

/// The first reports that were made while `on_report` was null, as in loading a library.
std::vector<Report> unclaimed_reports();

/// For sanitizer_hook.cpp. `summary` is the last line of a report.
void take_report(const char* summary);

} // namespace sendcheck::sanitizer
