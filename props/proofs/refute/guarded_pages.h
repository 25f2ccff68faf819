#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace sendcheck::proofs {

/// Private zeroed pages between two wide unreadable guards.
class GuardedPages {
public:
  explicit GuardedPages(std::size_t size);

  /// The size is rounded up to whole pages.
  [[nodiscard]] std::span<std::uint8_t> bytes() const { return bytes_; }
  void protect(int protection) const;

private:
  std::shared_ptr<void> mapping_;
  std::span<std::uint8_t> bytes_;
};

} // namespace sendcheck::proofs
