#include "support/shared_memory.h"

#include <cerrno>
#include <sys/mman.h>
#include <system_error>

namespace sendcheck {
namespace {

std::byte* map_shared(std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot map shared memory");
  }
  return static_cast<std::byte*>(memory);
}

} // namespace

SharedMemory::SharedMemory(std::size_t size) : memory_(map_shared(size), Unmap{size}) {}

void SharedMemory::Unmap::operator()(std::byte* memory) const {
  munmap(memory, size);
}

} // namespace sendcheck
