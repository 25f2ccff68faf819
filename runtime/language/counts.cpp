// Retain and release, and the _objc_root calls that count, allocate and free as NSObject does.

#include "counts.h"

#include "../class.h"
#include "send.h"

#include <objc/objc-internal.h>

#include <sys/mman.h>

namespace sendcheck::runtime {

namespace {

// Every region that is in use, in chains that only grow.
struct Region : Shadow {
  Region* next;
  CountWord words[region_size / 16];
};

constinit std::array<Region*, 1024> regions = {};

Region* find_region(Region* chain, std::uintptr_t address) {
  while (chain != nullptr && chain->region != region_of(address)) {
    chain = chain->next;
  }
  return chain;
}

Region* add_region(Region*& chain, std::uintptr_t address) {
  void* memory = mmap(nullptr, sizeof(Region), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    fatal("cannot map memory for retain counts");
  }
  auto* added = static_cast<Region*>(memory);
  added->region = region_of(address);
  // The low bits of the region's first address make up for those of each other one.
  added->origin = reinterpret_cast<std::uintptr_t>(added->words) -
                  reinterpret_cast<std::uintptr_t>(Shadow{}.word_of(address & ~(region_size - 16)));
  while (!std::atomic_ref(chain).compare_exchange_weak(added->next, added)) {
    if (Region* other = find_region(added->next, address)) {
      munmap(added, sizeof(Region));
      return other;
    }
  }
  Shadow& first = first_shadows[address / region_size % first_shadows.size()];
  if (std::uintptr_t none = 0;
      address % 16 == 0 &&
      std::atomic_ref(first.origin).compare_exchange_strong(none, added->origin)) {
    store_release(first.region, added->region);
  }
  return added;
}

id abort_allocation(Class cls) {
  fatal("attempt to allocate object of class '%s' failed", class_getName(cls));
}

constinit id (*bad_alloc_handler)(Class) = abort_allocation;

// Whether the class's cache shows at a glance that the message would only run `function`. That is
// as sure as a send, and saves two jumps.
template <SelectorName Name, class Function>
bool would_run(id object, Function* function) {
  if (_objc_isTaggedPointerOrNil(object)) [[unlikely]] {
    return false;
  }
  Class cls = load_acquire(object->isa);
  SEL selector = load_acquire(kept_selector<Name>);
  const std::uintptr_t home =
      load_acquire(cls->cache_mask) & reinterpret_cast<std::uintptr_t>(selector);
  const Bucket& bucket = load_acquire(cls->cache_table)[home / sizeof(Bucket)];
  return load_acquire(bucket.selector) == selector &&
         load_acquire(*load_acquire(bucket.slot)) == reinterpret_cast<IMP>(function);
}

template <SelectorName Name>
__attribute__((noinline)) id send_unless_tagged(id object) {
  return _objc_isTaggedPointer(object) ? object : send<Name>(object);
}

} // namespace

CountWord* search_count_word(std::uintptr_t address, IfAbsent policy) {
  Region*& chain = regions[address / region_size % regions.size()];
  Region* region = find_region(load_acquire(chain), address);
  region = region != nullptr || policy == IfAbsent::skip ? region : add_region(chain, address);
  return region != nullptr ? region->word_of(address) : nullptr;
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

id objc_retain(id object) {
  if (would_run<"retain">(object, _objc_rootRetain)) [[likely]] {
    add_retain(object);
    return object;
  }
  return send_unless_tagged<"retain">(object);
}

void objc_release(id object) {
  if (!would_run<"release">(object, _objc_rootRelease)) [[unlikely]] {
    send_unless_tagged<"release">(object);
  } else if (drop_retain(object)) {
    send_unless_tagged<"dealloc">(object);
  }
}

id _objc_rootRetain(id object) {
  if (!_objc_isTaggedPointer(object)) {
    add_retain(object);
  }
  return object;
}

bool _objc_rootTryRetain(id object) {
  return _objc_isTaggedPointer(object) || try_retain(object);
}

bool _objc_rootReleaseWasZero(id object) {
  return !_objc_isTaggedPointer(object) && drop_retain(object);
}

void _objc_rootRelease(id object) {
  if (!_objc_isTaggedPointer(object) && drop_retain(object)) {
    send<"dealloc", void>(object);
  }
}

bool _objc_rootIsDeallocating(id object) {
  return !_objc_isTaggedPointer(object) && (read_count(object) & is_deallocating) != 0;
}

uintptr_t _objc_rootRetainCount(id object) {
  if (_objc_isTaggedPointer(object)) {
    return reinterpret_cast<uintptr_t>(object);
  }
  const CountWord word = read_count(object);
  return (word & is_deallocating) != 0 ? 0 : 1 + word / one_retain;
}

id _objc_rootAlloc(Class cls) {
  return send<"allocWithZone:">(cls, nullptr);
}

id _objc_rootAllocWithZone(Class cls, void* /*unused*/) {
  id object = class_createInstance(cls, 0);
  return object != nullptr ? object : load_acquire(bad_alloc_handler)(cls);
}

void _objc_setBadAllocHandler(id (*handler)(Class)) {
  store_release(bad_alloc_handler, handler);
}

id _objc_rootInit(id object) {
  return object;
}

void _objc_rootDealloc(id object) {
  object_dispose(object);
}

uintptr_t _objc_rootHash(id object) {
  return reinterpret_cast<uintptr_t>(object);
}

void* _objc_rootZone(id /*object*/) {
  return nullptr;
}

void _objc_rootFinalize(id /*object*/) {
  fatal("_objc_rootFinalize was called, but there is no garbage collector");
}
