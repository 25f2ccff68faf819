// Unicorn, which is QEMU's processor as a library. It shares nothing with the lifter.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>

struct uc_struct;

namespace sendcheck::proofs {

/// Indexed as the architecture's general registers are.
using Registers = std::array<std::uint64_t, 32>;

class Emulator {
public:
  /// `machine` is ELF's e_machine.
  explicit Emulator(unsigned machine);
  Emulator(const Emulator&) = delete;
  Emulator& operator=(const Emulator&) = delete;

  /// Shares whole pages, at their own address. `protection` is as for mmap.
  void map(std::span<std::uint8_t> pages, int protection);
  void unmap(std::span<std::uint8_t> pages);

  /// Calls `on_read(address, size)` for each read of data from `pages`.
  void watch(std::span<std::uint8_t> pages, std::function<void(std::uint64_t, unsigned)> on_read);

  /// Copies the bytes to `address`, where they can be read and run. False if there is no room.
  bool write(std::uint64_t address, std::span<const std::uint8_t> bytes);
  /// Asks `read(address, size)` for the value of each read outside the stack, so that memory need
  /// not exist before it is read. A read that gets no value is a fault.
  using Reader = std::function<std::optional<std::uint64_t>(std::uint64_t, unsigned)>;
  void serve(Reader read);
  /// Whether it has run out of room, so that a read may have been refused for that alone.
  [[nodiscard]] bool is_full() const { return is_full_; }
  void set_thread_pointer(std::uint64_t address);

  struct Stop {
    std::uint64_t instruction;          ///< The address of the next one.
    std::optional<std::uint64_t> fault; ///< The address that was refused, or 0 for another trap.
    bool is_trap = false;               ///< The instruction is undefined here, or raises one.
  };

  /// Calls `entry` with a stack of its own, and with no limit if `max_instructions` is 0. The stack
  /// pointer in `registers` comes back as its distance from where a return leaves it.
  Stop call(std::uint64_t entry, Registers& registers, std::size_t max_instructions = 0);
  /// Where a call stops if it returns.
  static constexpr std::uint64_t return_address = 0x7000;

  /// The low 128 bits of a vector register.
  using Vector = std::array<std::uint64_t, 2>;
  [[nodiscard]] Vector vector(int index) const;
  void set_vector(int index, const Vector& value);
  /// How many values the last call pushed on the x87 stack.
  [[nodiscard]] unsigned x87_depth() const;

private:
  [[nodiscard]] int id_of(std::size_t general) const;

  bool supply(std::uint64_t address, unsigned size);

  bool is_x86_;
  bool is_full_ = false;
  Reader reader_;
  std::optional<std::uint64_t> unserved_;
  std::set<std::uint64_t> chunks_;
  std::shared_ptr<uc_struct> engine_;
  std::unique_ptr<std::uint64_t> refused_address_ = std::make_unique<std::uint64_t>();
  std::unique_ptr<std::function<void(std::uint64_t, unsigned)>> on_read_;
};

} // namespace sendcheck::proofs
