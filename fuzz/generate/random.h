#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace sendcheck::fuzz {

/// SplitMix64. Unlike the standard distributions, it gives the same values with every library.
class Random {
public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t value = state_ += 0x9e3779b97f4a7c15;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
  }

  /// `bound` must not be zero.
  std::size_t below(std::size_t bound) { return next() % bound; }
  std::size_t between(std::size_t low, std::size_t high) { return low + below(high - low + 1); }
  bool one_in(std::size_t odds) { return below(odds) == 0; }

  template <class Container>
  auto& pick(Container& items) {
    return items[below(items.size())];
  }

  template <class Item>
  void shuffle(std::span<Item> items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

private:
  std::uint64_t state_;
};

} // namespace sendcheck::fuzz
