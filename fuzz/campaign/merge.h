// `corpus merge`: joins corpora, and prunes what adds no coverage.
#pragma once

#include "fuzz/adapters/runtime_choice.h"

#include <functional>

namespace sendcheck::fuzz {

struct Merged {
  std::size_t read = 0;    ///< Files, in all folders.
  std::size_t added = 0;   ///< To the output folder,
  std::size_t removed = 0; ///< from it,
  std::size_t size = 0;    ///< and in it at the end.
  std::size_t features = 0;
  std::vector<std::string> notices; ///< One line for each file whose coverage was not measured.
};

/// Leaves in `out` the coverage that it and `inputs` have on `runtime`. A file is removed only from
/// `out`, only if it is in no input, only if a fuzzer named it, only if it ran and passed, and only
/// once all that covers it is there. Throws InputError and EnvironmentError.
Merged merge_corpora(const std::filesystem::path& out,
                     const std::vector<std::filesystem::path>& inputs, const RuntimeChoice& runtime,
                     const std::function<void(std::size_t done, std::size_t all)>& progress);

} // namespace sendcheck::fuzz
