#include "cache_table.h"

#include "base.h"

#include <sys/mman.h>

#include <cstdlib>
#include <utility>

namespace sendcheck::runtime {

static_assert(alignof(std::max_align_t) % alignof(Bucket) == 0);

Tables::~Tables() {
  while (newest_ != nullptr) {
    Header* header = std::exchange(newest_, newest_->older);
    if (header->mapped_bytes != 0) {
      munmap(header, header->mapped_bytes);
    } else {
      std::free(header);
    }
  }
}

Table Tables::add(std::size_t capacity) {
  return adopt(std::calloc(1, sizeof(Header) + capacity * sizeof(Bucket)), capacity, 0);
}

Table Tables::add_on_own_pages(std::size_t capacity) {
  const std::size_t bytes = sizeof(Header) + capacity * sizeof(Bucket);
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return adopt(pages == MAP_FAILED ? nullptr : pages, capacity, bytes);
}

void Tables::set_writable(Table table, bool is_writable) {
  Header* header = reinterpret_cast<Header*>(table.data()) - 1;
  if (mprotect(header, header->mapped_bytes, PROT_READ | (is_writable ? PROT_WRITE : 0)) != 0) {
    fatal("cannot change the protection of a method cache");
  }
}

Table Tables::adopt(void* memory, std::size_t capacity, std::size_t mapped_bytes) {
  if (memory == nullptr) {
    fatal("cannot allocate a method cache of %zu buckets", capacity);
  }
  newest_ = new (memory) Header{newest_, mapped_bytes};
  return {reinterpret_cast<Bucket*>(newest_ + 1), capacity};
}

} // namespace sendcheck::runtime
