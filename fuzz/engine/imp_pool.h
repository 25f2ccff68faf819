#pragma once

#include "fuzz/adapters/adapter.h"

namespace sendcheck::fuzz {

/// As many distinct function pointers as a scenario has IMPs. Each is a few generated instructions
/// that pass its own id to `handler` as a fourth argument.
class ImpPool {
public:
  using Handler = std::uintptr_t (*)(ObjectRef, SelectorRef, SelectorRef, scenario::ImpId);

  explicit ImpPool(Handler handler);
  ImpPool(const ImpPool&) = delete;
  ImpPool& operator=(const ImpPool&) = delete;
  ~ImpPool();

  void reserve(std::size_t count);
  [[nodiscard]] Imp operator[](scenario::ImpId id) const;
  /// `no_imp` for null, and `runtime_imp` for a function that is not in the pool.
  [[nodiscard]] scenario::ImpId id_of(Imp imp) const;

private:
  Handler handler_;
  std::byte* code_;
  std::size_t count_ = 0;
};

} // namespace sendcheck::fuzz
