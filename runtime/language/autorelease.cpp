// A thread's pools are one stack of objects. A pool's token is its depth in that stack, plus one.

#include "autorelease.h"

#include "../base.h"

#include <pthread.h>

#include <cstdint>
#include <vector>

namespace sendcheck::runtime {
namespace {

// Not a thread_local object: that would be destroyed before the exit handlers that still use it.
thread_local std::vector<id>* pending = nullptr;

void release_down_to(std::size_t depth) {
  while (pending != nullptr && pending->size() > depth) {
    id object = pending->back();
    pending->pop_back();
    objc_release(object); // This may autorelease more.
  }
}

void end_thread(void* /*pending*/) {
  release_down_to(0);
  delete pending;
  pending = nullptr;
}

pthread_key_t make_thread_key() {
  pthread_key_t key{};
  if (pthread_key_create(&key, end_thread) != 0) {
    fatal("cannot create the thread key for autorelease pools");
  }
  return key;
}

} // namespace

void add_to_pool(id object) {
  if (pending == nullptr) {
    static const pthread_key_t key = make_thread_key();
    pending = new std::vector<id>();
    pthread_setspecific(key, pending);
  }
  pending->push_back(object);
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

void* objc_autoreleasePoolPush() {
  return reinterpret_cast<void*>((pending ? pending->size() : 0) + 1);
}

void objc_autoreleasePoolPop(void* pool) {
  release_down_to(reinterpret_cast<std::uintptr_t>(pool) - 1);
}
