#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sendcheck {

/// Throws InputError if the file cannot be read or holds more than `limit` bytes.
std::string read_file(const std::filesystem::path& file, std::size_t limit = std::size_t{1} << 30);

/// Creates missing folders, and replaces the file in one step: a crash or a full disk leaves the
/// old content or the new, never a part. Throws EnvironmentError.
void write_file(const std::filesystem::path& file, std::string_view content);

/// Adds to the end of the file, and creates what is missing. Throws EnvironmentError.
void append_file(const std::filesystem::path& file, std::string_view content);

std::vector<std::string> split(std::string_view text, char separator);

/// Whether the file can be read, and has just this content.
bool holds(const std::filesystem::path& file, std::string_view content);

/// All that is below `folder` but folders, sorted. Links to folders are followed, each folder
/// once. `is_left_out` names files and folders to pass over. Throws InputError.
std::vector<std::filesystem::path>
files_below(const std::filesystem::path& folder,
            bool (*is_left_out)(const std::filesystem::path& name));

/// The same, without special files, and without hidden ones, which may still be being written.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// Whether `path` is `outer` or lies below it, once links are resolved. Neither need exist.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& outer);

/// With its parents. Throws InputError, or EnvironmentError if the disk is full.
void create_folder(const std::filesystem::path& folder);

/// Waits until no other process holds the folder. The kernel frees the lock of one that is killed.
class FolderLock {
public:
  /// Throws InputError if there is no such folder, and EnvironmentError after ten minutes.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

private:
  int descriptor_;
};

class TemporaryFolder {
public:
  TemporaryFolder();
  /// A hidden one, from which files can be renamed to elsewhere below `parent`.
  explicit TemporaryFolder(const std::filesystem::path& parent);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
  std::filesystem::path path_;
};

} // namespace sendcheck
