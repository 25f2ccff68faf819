#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

namespace sendcheck {

/// Zeroed memory that a forked child shares with its parent, so that what the child wrote
/// survives its crash. Pages cost nothing until they are touched.
class SharedMemory {
public:
  explicit SharedMemory(std::size_t size);
  /// Backed by a file, created if need be, so that another program can share it too.
  SharedMemory(const std::filesystem::path& file, std::size_t size);

  [[nodiscard]] std::span<std::byte> bytes() const {
    return {memory_.get(), memory_.get_deleter().size};
  }

  template <class T>
  [[nodiscard]] T& as() const {
    return *reinterpret_cast<T*>(memory_.get());
  }

private:
  struct Unmap {
    std::size_t size;
    void operator()(std::byte* memory) const;
  };
  std::unique_ptr<std::byte, Unmap> memory_;
};

/// Maps by need, since address space may be limited. Returns whether the memory is new.
inline bool make_room(std::optional<SharedMemory>& memory, std::size_t size) {
  const bool is_short = !memory || memory->bytes().size() < size;
  if (is_short) {
    memory.emplace(std::max(2 * size, std::size_t{1}));
  }
  return is_short;
}

} // namespace sendcheck
