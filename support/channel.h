#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace sendcheck {

/// One end of a connection between two processes, which carries whole messages both ways.
class Channel {
public:
  static std::pair<Channel, Channel> open();
  /// Takes over standard input, which the parent made from the other end.
  static Channel from_standard_input();

  Channel(Channel&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Channel& operator=(Channel&&) = delete;
  ~Channel();

  /// False once the other end is gone.
  [[nodiscard]] bool send(std::string_view message) const;
  /// Nothing once the other end is gone.
  [[nodiscard]] std::optional<std::string> receive() const;
  /// Whether receive() has something to report within `wait`.
  [[nodiscard]] bool has_news(std::chrono::milliseconds wait) const;

  [[nodiscard]] int descriptor() const { return descriptor_; }

private:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  [[nodiscard]] bool fill(char* bytes, std::size_t size) const;

  int descriptor_;
};

} // namespace sendcheck
