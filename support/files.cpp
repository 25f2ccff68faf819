#include "support/files.h"

#include "support/errors.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <memory>
#include <set>
#include <sstream>
#include <sys/file.h>
#include <thread>
#include <tuple>
#include <unistd.h>

namespace sendcheck {
namespace fs = std::filesystem;
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

bool write_all(const fs::path& file, const char* mode, std::string_view content) {
  File stream(std::fopen(file.c_str(), mode), std::fclose);
  // A network file system reports a full disk only on closing.
  return stream && std::fwrite(content.data(), 1, content.size(), stream.get()) == content.size() &&
         std::fclose(stream.release()) == 0;
}

// Not the process id, which two containers on one volume may share.
std::string draft_name() {
  std::uint64_t number = 0;
  std::ignore = getentropy(&number, sizeof number); // The draft is opened exclusively in any case.
  return ".draft-" + std::to_string(number);
}

fs::path make_folder(std::string pattern) {
  if (mkdtemp(pattern.data()) == nullptr) {
    throw EnvironmentError("cannot create " + pattern + ": " + std::strerror(errno));
  }
  return pattern;
}

// Returns an errno.
int lock(int descriptor) {
  using namespace std::chrono_literals;
  constexpr auto interval = 5ms;
  for (auto waited = 0ms; waited < 10min; waited += interval) {
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
      return 0;
    }
    if (errno != EWOULDBLOCK) {
      return errno;
    }
    std::this_thread::sleep_for(interval);
  }
  return ETIMEDOUT;
}

fs::path resolved(const fs::path& path) {
  std::error_code unreadable; // Whoever opens the file reports it.
  const fs::path whole = fs::weakly_canonical(fs::absolute(path, unreadable), unreadable);
  return unreadable ? path : whole.has_filename() ? whole : whole.parent_path();
}

} // namespace

std::string read_file(const fs::path& file, std::size_t limit) {
  const File stream(std::fopen(file.c_str(), "rb"), std::fclose);
  std::string content;
  std::array<char, 65536> block{};
  while (stream && std::feof(stream.get()) == 0 && std::ferror(stream.get()) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), stream.get());
    if (count > limit - content.size()) {
      throw InputError(file.string() + ": larger than the limit of " + std::to_string(limit >> 20) +
                       " MiB");
    }
    content.append(block.data(), count);
  }
  if (!stream || std::ferror(stream.get()) != 0) {
    throw InputError(file.string() + ": " + std::strerror(errno));
  }
  return content;
}

void write_file(const fs::path& file, std::string_view content) {
  std::error_code ignored; // The write below reports the cause.
  fs::create_directories(file.parent_path(), ignored);
  // A device, pipe or link such as /dev/stdout is written through, never replaced.
  const fs::file_status status = fs::symlink_status(file, ignored);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path draft = in_place ? file : file.parent_path() / draft_name();
  if (write_all(draft, in_place ? "wb" : "wbx", content) &&
      (in_place || std::rename(draft.c_str(), file.c_str()) == 0)) {
    return;
  }
  const std::string cause = std::strerror(errno);
  if (!in_place) {
    fs::remove(draft, ignored);
  }
  throw EnvironmentError("cannot write " + file.string() + ": " + cause);
}

void append_file(const fs::path& file, std::string_view content) {
  std::error_code ignored; // The write below reports the cause.
  fs::create_directories(file.parent_path(), ignored);
  if (!write_all(file, "ab", content)) {
    throw EnvironmentError("cannot write " + file.string() + ": " + std::strerror(errno));
  }
}

bool holds(const fs::path& file, std::string_view content) try {
  return read_file(file, content.size()) == content;
} catch (const InputError&) {
  return false;
}

std::vector<fs::path> files_below(const fs::path& folder, bool (*is_left_out)(const fs::path&)) {
  std::vector<fs::path> files;
  std::set<fs::path> visited;
  // Real folders come first, so that a file is named by its own path where it has one.
  std::vector<fs::path> folders{folder}, links;
  while (!folders.empty() || !links.empty()) {
    std::vector<fs::path>& pending = folders.empty() ? links : folders;
    const fs::path next = std::move(pending.back());
    pending.pop_back();
    if (!visited.insert(resolved(next)).second) {
      continue;
    }
    std::error_code error;
    for (fs::directory_iterator entry(next, error), end; !error && entry != end;
         entry.increment(error)) {
      std::error_code unreadable; // Reading the file reports it.
      if (!is_left_out(entry->path().filename())) {
        (!entry->is_directory(unreadable) ? files
         : entry->is_symlink(unreadable)  ? links
                                          : folders)
            .push_back(entry->path());
      }
    }
    if (error) {
      throw InputError(next.string() + ": " + error.message());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files =
      files_below(folder, [](const fs::path& name) { return name.native().starts_with('.'); });
  std::error_code unreadable; // Reading the file reports it.
  std::erase_if(files, [&](const fs::path& file) { return fs::is_other(file, unreadable); });
  return files;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream{std::string(text)};
  for (std::string part; std::getline(stream, part, separator);) {
    parts.push_back(std::move(part));
  }
  return parts;
}

bool lies_in(const fs::path& path, const fs::path& outer) {
  const fs::path inside = resolved(path);
  const fs::path around = resolved(outer);
  return std::mismatch(around.begin(), around.end(), inside.begin(), inside.end()).first ==
         around.end();
}

void create_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error); error) {
    const std::string message = "cannot create " + folder.string() + ": " + error.message();
    if (error == std::errc::no_space_on_device) {
      throw EnvironmentError(message);
    }
    throw InputError(message);
  }
}

FolderLock::FolderLock(const fs::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0) {
    throw InputError(folder.string() + ": " + std::strerror(errno));
  }
  if (const int error = lock(descriptor_)) {
    close(descriptor_);
    throw EnvironmentError("cannot lock " + folder.string() + ": " + std::strerror(error));
  }
}

FolderLock::~FolderLock() {
  flock(descriptor_, LOCK_UN); // A fork may still hold a copy of the descriptor.
  close(descriptor_);
}

TemporaryFolder::TemporaryFolder()
    : path_(make_folder(fs::temp_directory_path() / "sendcheck-XXXXXX")) {}

TemporaryFolder::TemporaryFolder(const fs::path& parent)
    : path_(make_folder(parent / ".draft-XXXXXX")) {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

} // namespace sendcheck
