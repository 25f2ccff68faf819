// Known entries without a record. What such an entry excuses is read from the entry as it is
// written, and the run that shows how it fails must agree with all that its files say of that.
#pragma once

#include "fuzz/findings/bench.h"

#include <filesystem>

namespace sendcheck::fuzz {

/// Why `failure` cannot be the one for which the entry was kept, if there is a reason.
std::optional<std::string> contradiction(const std::filesystem::path& file, std::string_view text,
                                         const Failure& failure);

Form infer_form(Bench& bench, const Failure& failure);

} // namespace sendcheck::fuzz
