// Every sanitizer ends each report by calling this, also where it would then carry on.
#include "support/sanitizer.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the sanitizers' name.
extern "C" [[gnu::visibility("default")]] void __sanitizer_report_error_summary(const char* line) {
  sendcheck::sanitizer::take_report(line);
}
