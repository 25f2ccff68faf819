#include "support/files.h"

#include "support/errors.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <unistd.h>

namespace sendcheck {
namespace fs = std::filesystem;
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

bool write_all(const fs::path& file, std::string_view content) {
  const File stream(std::fopen(file.c_str(), "wb"), std::fclose);
  return stream && std::fwrite(content.data(), 1, content.size(), stream.get()) == content.size() &&
         std::fflush(stream.get()) == 0;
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
  const fs::path draft =
      in_place ? file : file.parent_path() / (".draft-" + std::to_string(getpid()));
  if (write_all(draft, content) && (in_place || std::rename(draft.c_str(), file.c_str()) == 0)) {
    return;
  }
  const std::string cause = std::strerror(errno);
  if (!in_place) {
    fs::remove(draft, ignored);
  }
  throw EnvironmentError("cannot write " + file.string() + ": " + cause);
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = (fs::temp_directory_path() / "sendcheck-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) {
    throw EnvironmentError("cannot create " + pattern + ": " + std::strerror(errno));
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

} // namespace sendcheck
