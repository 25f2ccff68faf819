#include "retain_counts.h"

#include "../base.h"

#include <array>
#include <cstdint>
#include <unordered_map>

namespace sendcheck::runtime {
namespace {

struct Stripe {
  std::mutex lock;
  std::unordered_map<id, std::size_t> extra_retains; // Never zero.
};

// Threads that work on different objects seldom share a lock.
Stripe& stripe_of(id object) {
  auto& stripes = global<std::array<Stripe, 61>>();
  return stripes[reinterpret_cast<std::uintptr_t>(object) % stripes.size()];
}

} // namespace

void add_retain(id object) {
  Stripe& stripe = stripe_of(object);
  const Lock lock(stripe.lock);
  ++stripe.extra_retains[object];
}

bool drop_retain(id object) {
  Stripe& stripe = stripe_of(object);
  const Lock lock(stripe.lock);
  const auto found = stripe.extra_retains.find(object);
  if (found == stripe.extra_retains.end()) {
    return false;
  }
  if (--found->second == 0) {
    stripe.extra_retains.erase(found);
  }
  return true;
}

std::size_t retain_count(id object) {
  Stripe& stripe = stripe_of(object);
  const Lock lock(stripe.lock);
  const auto found = stripe.extra_retains.find(object);
  return found == stripe.extra_retains.end() ? 1 : 1 + found->second;
}

void forget_retains(id object) {
  Stripe& stripe = stripe_of(object);
  const Lock lock(stripe.lock);
  stripe.extra_retains.erase(object);
}

} // namespace sendcheck::runtime
