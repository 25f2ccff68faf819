#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace sendcheck {

/// Throws InputError if the file cannot be read or holds more than `limit` bytes.
std::string read_file(const std::filesystem::path& file, std::size_t limit = std::size_t{1} << 30);

/// Creates missing folders, and replaces the file in one step: a crash or a full disk leaves the
/// old content or the new, never a part. Throws EnvironmentError.
void write_file(const std::filesystem::path& file, std::string_view content);

class TemporaryFolder {
public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
  std::filesystem::path path_;
};

} // namespace sendcheck
