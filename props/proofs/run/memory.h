// The memory and registers that an input stands for. Each byte is worked out when it is read.
#pragma once

#include "props/proofs/lift/ir.h"
#include "props/proofs/run/input.h"

namespace sendcheck::proofs {

class VirtualMemory {
public:
  /// All that is here lies below this address, and so could exist in a process.
  static constexpr std::uint64_t end = std::uint64_t{6} << 44;

  VirtualMemory(const Contract& contract, const SearchInput& input)
      : contract_(contract), input_(input) {}

  /// The longest list for which there is room.
  static std::uint64_t longest(const Contract& contract);
  /// Whether the input keeps the contract, and can be laid out. Nothing else may be called if not.
  [[nodiscard]] bool is_valid() const;

  /// Nothing if a byte may not be read.
  std::optional<std::uint64_t> read(std::uint64_t address, unsigned size);
  /// Whether a read met bytes that exist, but of which the contract says nothing that code could
  /// rely on: a header's other fields, or the rest of a key's record.
  [[nodiscard]] bool has_met_unspecified() const { return has_met_unspecified_; }

  [[nodiscard]] std::uint64_t key_address() const {
    return (std::uint64_t{1} << 32) + (input_.noise >> 48 << 3);
  }
  [[nodiscard]] std::uint64_t entry_value(const Architecture& architecture, Register reg) const;

private:
  [[nodiscard]] std::uint64_t noise_at(std::uint64_t place) const;
  [[nodiscard]] std::uint64_t field_address(std::uint64_t index) const;
  [[nodiscard]] std::optional<std::uint64_t> place_in_entry() const;
  [[nodiscard]] std::uint64_t indirect_key_address(std::uint64_t index) const;
  [[nodiscard]] Integer field_of(std::uint64_t index) const;
  std::optional<std::uint8_t> byte_at(std::uint64_t address);

  const Contract& contract_;
  const SearchInput& input_;
  bool has_met_unspecified_ = false;
};

} // namespace sendcheck::proofs
