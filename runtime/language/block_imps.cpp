// IMPs that call blocks. A table is a run of equal trampolines, and then a run of data in which
// each finds its block at a fixed distance. The code is written before it can run, and never again.

#include "../asm/offsets.h"
#include "locks.h"
#include "send.h"

#include <Block.h>
#include <objc/objc-internal.h>

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <utility>
#include <vector>

extern "C" {
__attribute__((visibility("hidden"))) extern const char sendcheck_block_trampoline[],
    sendcheck_block_trampoline_stret[];
}

namespace sendcheck::runtime {
namespace {

struct Cell {
  id block;
  Cell* next_free;
  Cell** free_list; // Of its kind.
};
static_assert(sizeof(Cell) <= TRAMPOLINE_SIZE);

// Guarded by the trampoline lock.
struct Trampolines {
  std::vector<char*> tables;
  Cell* free_plain = nullptr;
  Cell* free_stret = nullptr;
};

void add_table(const char* trampoline, Cell*& free_list) {
  void* memory = mmap(nullptr, std::size_t{2} * TRAMPOLINE_DISTANCE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) {
    fatal("cannot map memory for block IMPs: %s", std::strerror(errno));
  }
  char* table = global<Trampolines>().tables.emplace_back(static_cast<char*>(memory));
  // The first stays unused: a caller built with UBSan reads the bytes before a function.
  for (char* code = table + TRAMPOLINE_DISTANCE; code != table + TRAMPOLINE_SIZE;) {
    code -= TRAMPOLINE_SIZE;
    std::memcpy(code, trampoline, TRAMPOLINE_SIZE);
    free_list = new (code + TRAMPOLINE_DISTANCE) Cell{nullptr, free_list, &free_list};
  }
  __builtin___clear_cache(table, table + TRAMPOLINE_DISTANCE);
  if (mprotect(table, TRAMPOLINE_DISTANCE, PROT_READ | PROT_EXEC) != 0) {
    fatal("cannot make block IMPs executable: %s", std::strerror(errno));
  }
}

Cell* take_cell([[maybe_unused]] id block) {
  Cell** free_list = &global<Trampolines>().free_plain;
  const char* trampoline = sendcheck_block_trampoline;
#ifdef __x86_64__
  if (_Block_use_stret(block)) {
    free_list = &global<Trampolines>().free_stret;
    trampoline = sendcheck_block_trampoline_stret;
  }
#endif
  if (*free_list == nullptr) {
    add_table(trampoline, *free_list);
  }
  return std::exchange(*free_list, (*free_list)->next_free);
}

// Null unless the IMP is a trampoline in use.
Cell* cell_of(IMP imp) {
  for (char* table : global<Trampolines>().tables) {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(imp) - reinterpret_cast<std::uintptr_t>(table);
    if (offset < TRAMPOLINE_DISTANCE && offset % TRAMPOLINE_SIZE == 0) {
      auto* cell = reinterpret_cast<Cell*>(table + TRAMPOLINE_DISTANCE + offset);
      return cell->block != nullptr ? cell : nullptr;
    }
  }
  return nullptr;
}

} // namespace
} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

IMP imp_implementationWithBlock(id block) {
  block = objc_retainBlock(block);
  if (block == nullptr) {
    return nullptr;
  }
  const Spinning lock(trampoline_lock);
  Cell* cell = take_cell(block);
  cell->block = block;
  return reinterpret_cast<IMP>(reinterpret_cast<char*>(cell) - TRAMPOLINE_DISTANCE);
}

id imp_getBlock(IMP imp) {
  const Spinning lock(trampoline_lock);
  const Cell* cell = cell_of(imp);
  return cell != nullptr ? cell->block : nullptr;
}

BOOL imp_removeBlock(IMP imp) {
  Spinning lock(trampoline_lock);
  Cell* cell = cell_of(imp);
  if (cell == nullptr) {
    return NO;
  }
  id block = std::exchange(cell->block, nullptr);
  cell->next_free = std::exchange(*cell->free_list, cell);
  lock.unlock();
  objc_release(block);
  return YES;
}
