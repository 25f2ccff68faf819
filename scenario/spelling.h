#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sendcheck::scenario {

/// "; did you mean 'NEAREST'?", or nothing if no candidate is a likely typo away from `word`.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& candidates);

/// "; ADVICE" for a refused line that shows a habit of another language or of a word processor.
std::string typing_advice(std::string_view line);

} // namespace sendcheck::scenario
