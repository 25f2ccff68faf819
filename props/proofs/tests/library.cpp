// The searches of the C++ standard library, on a struct with an integer key.
#include <algorithm>
#include <cstdint>
#include <span>

namespace table {

struct Row {
  std::uint64_t key;
  const char* name;
  void* value;
};

struct Pair {
  float weight;
  std::int32_t key;
};

const Row* lower(const Row* first, const Row* end, std::uint64_t key) {
  return std::lower_bound(first, end, key,
                          [](const Row& row, std::uint64_t wanted) { return row.key < wanted; });
}

const Row* upper(const Row* first, const Row* end, std::uint64_t key) {
  return std::upper_bound(first, end, key,
                          [](std::uint64_t wanted, const Row& row) { return wanted < row.key; });
}

const Row* projected(const Row* first, const Row* end, const std::uint64_t& key) {
  return std::ranges::lower_bound(first, end, key, {}, &Row::key);
}

std::ptrdiff_t in_span(std::span<const Pair> pairs, std::int32_t key) {
  return std::ranges::lower_bound(pairs, key, {}, &Pair::key) - pairs.begin();
}

template <class Key>
const Key* find(const Key* keys, std::size_t count, Key key) {
  const Key* found = std::lower_bound(keys, keys + count, key);
  return found != keys + count && *found == key ? found : nullptr;
}

template const short* find(const short*, std::size_t, short);
template const unsigned* find(const unsigned*, std::size_t, unsigned);

} // namespace table
