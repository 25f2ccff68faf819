#include "support/shared_memory.h"

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <sys/mman.h>
#include <system_error>

namespace sendcheck {
namespace {

std::byte* map_shared(std::size_t size, int flags, int file) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | flags, file, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot map shared memory");
  }
  return static_cast<std::byte*>(memory);
}

std::byte* map_file(const std::filesystem::path& path, std::size_t size) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "a+e"),
                                                             std::fclose);
  // Allocated up front: on a full disk, a write to a sparse mapping would raise SIGBUS.
  if (const int error =
          file ? posix_fallocate(fileno(file.get()), 0, static_cast<off_t>(size)) : errno) {
    throw std::system_error(error, std::generic_category(), "cannot create " + path.string());
  }
  return map_shared(size, 0, fileno(file.get()));
}

} // namespace

SharedMemory::SharedMemory(std::size_t size)
    : memory_(map_shared(size, MAP_ANONYMOUS | MAP_NORESERVE, -1), Unmap{size}) {}

SharedMemory::SharedMemory(const std::filesystem::path& file, std::size_t size)
    : memory_(map_file(file, size), Unmap{size}) {}

void SharedMemory::Unmap::operator()(std::byte* memory) const {
  munmap(memory, size);
}

} // namespace sendcheck
