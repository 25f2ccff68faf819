#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace sendcheck {

/// The call stack of a fork's crash. It is plain data, for memory that the fork shares.
class CrashStack {
public:
  /// In the fork. A fatal signal then fills this object in, and still ends the process.
  void catch_crashes();
  void clear() { signal_ = 0, depth_ = 0; }

  /// An address inside each call, innermost first.
  [[nodiscard]] std::span<const std::uintptr_t> frames() const { return {frames_.data(), depth_}; }
  /// The innermost function of a runaway recursion is a matter of chance.
  [[nodiscard]] bool is_full() const { return depth_ == frames_.size(); }

private:
  static void on_crash(int signal);

  int signal_;
  std::size_t depth_;
  std::array<std::uintptr_t, 2000> frames_;
};

} // namespace sendcheck
