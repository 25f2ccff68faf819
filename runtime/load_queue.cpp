#include "load_queue.h"

#include "realize.h"
#include "selector.h"
#include "slots.h"

#include <utility>
#include <vector>

namespace sendcheck::runtime {
namespace {

struct LoadCall {
  Class cls;
  IMP imp;
};

struct LoadQueue {
  std::vector<LoadCall> classes;
  std::vector<LoadCall> categories;
  bool running = false;
};

// Only `own_list` is searched: +load is neither inherited nor overridden (rule 13).
void enqueue(std::vector<LoadCall>& calls, Class cls, MethodList* own_list) {
  const MethodEntry* load = own_list ? find_in_list(*own_list, builtin_selectors().load) : nullptr;
  if (load != nullptr && *slot_of(*load) != nullptr) {
    calls.push_back({cls, *slot_of(*load)});
  }
}

// Calls that are scheduled meanwhile wait for the next batch.
void run_batch(std::vector<LoadCall>& calls) {
  for (const LoadCall& call : std::exchange(calls, {})) {
    void* pool = objc_autoreleasePoolPush();
    reinterpret_cast<void (*)(Class, SEL)>(call.imp)(call.cls, builtin_selectors().load);
    objc_autoreleasePoolPop(pool);
  }
}

} // namespace

void schedule_class_load(Class cls) {
  realize(cls);
  std::vector<Class> chain;
  for (; cls != nullptr && !std::exchange(pair_of(cls).load_scheduled, true);
       cls = cls->superclass) {
    chain.push_back(cls);
  }
  for (; !chain.empty(); chain.pop_back()) {
    enqueue(global<LoadQueue>().classes, chain.back(), description_of(chain.back()->isa).methods);
  }
}

void schedule_category_load(const sendcheck_category& category) {
  schedule_class_load(category.target); // Its image may not have started yet.
  enqueue(global<LoadQueue>().categories, category.target, category.class_methods);
}

void run_scheduled_loads() {
  LoadQueue& queue = global<LoadQueue>();
  if (std::exchange(queue.running, true)) {
    return;
  }
  try {
    while (!queue.classes.empty() || !queue.categories.empty()) {
      run_batch(queue.classes.empty() ? queue.categories : queue.classes);
    }
  } catch (...) {
    queue.running = false;
    throw;
  }
  queue.running = false;
}

void reset_load_queue() {
  global<LoadQueue>() = LoadQueue();
}

} // namespace sendcheck::runtime
