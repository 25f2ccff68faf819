#pragma once

#include "props/proofs/check/search.h"

#include <functional>

namespace sendcheck::proofs {

inline constexpr int max_unrolled_count = 8;

/// Follows every path for lists of up to `max_unrolled_count` entries, shortest first, and offers
/// each input on which the lifted code goes wrong until `accept` takes one. Throws Undecided.
void find_short_failures(const Search& search,
                         const std::function<bool(const SearchInput&)>& accept);

} // namespace sendcheck::proofs
