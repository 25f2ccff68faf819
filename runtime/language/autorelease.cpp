// Autorelease pools, and the handshake that keeps ARC's return values out of them.
//
// A thread's pools are one stack of objects, with a mark where each pool begins. A mark is odd, is
// also the pool's token, and holds its own depth and a serial number. So a token whose pool has
// gone does not match what is at its depth.

#include "counts.h"

#include <objc/objc-internal.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace sendcheck::runtime {
namespace {

constexpr unsigned serial_shift = 40;

// Plain data, since an object would be destroyed before the exit handlers that still use it.
struct Pools {
  std::uintptr_t* stack;
  std::size_t depth, capacity;
  std::uintptr_t serial;
  // A return value that is owed an autorelease unless its caller claims it, and where it went.
  id offered;
  std::uintptr_t offered_to, reach;
};

__attribute__((tls_model("initial-exec"))) constinit thread_local Pools pools = {};

void settle_offer() {
  while (pools.offered != nullptr) [[unlikely]] {
    objc_autorelease(std::exchange(pools.offered, nullptr));
  }
}

void release_down_to(std::size_t depth) {
  for (settle_offer(); pools.depth > depth; settle_offer()) {
    if (const std::uintptr_t entry = pools.stack[--pools.depth]; entry % 2 == 0) {
      objc_release(reinterpret_cast<id>(entry)); // This may autorelease more.
    }
  }
}

void end_thread(void* /*pools*/) {
  release_down_to(0);
  std::free(std::exchange(pools, {}).stack);
}

constinit pthread_key_t thread_key = {};

__attribute__((constructor(101))) void make_thread_key() {
  if (pthread_key_create(&thread_key, end_thread) != 0) {
    fatal("cannot create the thread key for autorelease pools");
  }
}

__attribute__((cold)) void grow_pools() {
  if (pools.capacity == 0) {
    // Threads start far apart, so that one's token does not fit another's stack.
    static constinit std::atomic<std::uintptr_t> threads = 0;
    pools.serial = threads++ * 0x9e3779;
    pthread_setspecific(thread_key, &pools);
  }
  pools.capacity = std::max<std::size_t>(2 * pools.capacity, 256);
  pools.stack =
      static_cast<std::uintptr_t*>(std::realloc(pools.stack, pools.capacity * sizeof *pools.stack));
  if (pools.stack == nullptr) {
    fatal("cannot allocate an autorelease pool of %zu objects", pools.capacity);
  }
}

// What is being deallocated would be gone before a pool could release it.
bool can_wait(id object) {
  return !_objc_isTaggedPointerOrNil(object) && (read_count(object) & is_deallocating) == 0;
}

void make_room() {
  settle_offer();
  if (pools.depth == pools.capacity) [[unlikely]] {
    grow_pools();
  }
}

// How far past a return address the return from a claim can lie, or zero if none can follow. Clang
// puts a mark between a call and the claim. Without optimization, a call that may throw is first
// followed by a spill and a jump.
std::uintptr_t reach_of_claim(const char* code) {
#ifdef __x86_64__
  const auto is_jump = [](char opcode) { return opcode == '\xeb' || opcode == '\xe9'; };
  if (code[0] != '\x48' || code[1] != '\x89') { // mov %rax, ...
    return 0;
  }
  return code[2] == '\xc7' ? 9 // %rdi
         : (code[2] == '\x45' && is_jump(code[4])) || (code[2] == '\x85' && is_jump(code[7])) ? 25
                                                                                              : 0;
#else
  constexpr std::uint32_t mark = 0xaa1d03fd, jump_to_next = 0x14000001; // mov x29, x29
  const auto* words = reinterpret_cast<const std::uint32_t*>(code);
  return words[0] == mark ? 8 : words[1] == jump_to_next && words[3] == mark ? 20 : 0;
#endif
}

id offer(id object, const void* return_address) {
  const std::uintptr_t reach = reach_of_claim(static_cast<const char*>(return_address));
  if (reach == 0 || !can_wait(object)) {
    return objc_autorelease(object);
  }
  make_room(); // Now the thread's end settles the offer, if nothing else does.
  pools.offered = object;
  pools.offered_to = reinterpret_cast<std::uintptr_t>(return_address);
  pools.reach = reach;
  return object;
}

// Only the call just after the mark may take the offer. Any other code may count on the pool.
bool claim(id object, const void* return_address) {
  if (pools.offered != object ||
      reinterpret_cast<std::uintptr_t>(return_address) - pools.offered_to > pools.reach) {
    return false;
  }
  pools.offered = nullptr;
  return true;
}

} // namespace
} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

id _objc_rootAutorelease(id object) {
  if (can_wait(object)) {
    make_room();
    pools.stack[pools.depth++] = reinterpret_cast<std::uintptr_t>(object);
  }
  return object;
}

void* objc_autoreleasePoolPush() {
  make_room();
  const std::uintptr_t mark = ++pools.serial << serial_shift | pools.depth << 1 | 1;
  pools.stack[pools.depth++] = mark;
  return reinterpret_cast<void*>(mark);
}

void objc_autoreleasePoolPop(void* pool) {
  const auto mark = reinterpret_cast<std::uintptr_t>(pool);
  const std::size_t depth = mark % (std::uintptr_t{1} << serial_shift) >> 1;
  if (depth >= pools.depth || pools.stack[depth] != mark) {
    fatal("invalid or prematurely freed autorelease pool %p: it is gone, or is another thread's",
          pool);
  }
  release_down_to(depth);
}

id objc_autoreleaseReturnValue(id object) {
  return offer(object, __builtin_return_address(0));
}

id objc_retainAutoreleaseReturnValue(id object) {
  return offer(objc_retain(object), __builtin_return_address(0));
}

id objc_retainAutoreleasedReturnValue(id object) {
  return claim(object, __builtin_return_address(0)) ? object : objc_retain(object);
}

id objc_claimAutoreleasedReturnValue(id object)
    __attribute__((alias("objc_retainAutoreleasedReturnValue")));

id objc_unsafeClaimAutoreleasedReturnValue(id object) {
  if (claim(object, __builtin_return_address(0))) {
    objc_release(object);
  }
  return object;
}
