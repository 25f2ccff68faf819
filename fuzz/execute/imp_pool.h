#pragma once

#include "fuzz/adapters/adapter.h"
#include "fuzz/calls/registers.h"

namespace sendcheck::fuzz {

/// As many distinct function pointers as a scenario has IMPs. Each is a few generated instructions
/// that pass its own id to `handler` as a fourth argument.
class ImpPool {
public:
  using Handler = std::uintptr_t (*)(ObjectRef, SelectorRef, SelectorRef, scenario::ImpId);

  explicit ImpPool(Handler handler);
  /// These stubs leave every argument alone. There can be only one such pool.
  explicit ImpPool(decltype(sendcheck_on_entry) handler);
  ImpPool(const ImpPool&) = delete;
  ImpPool& operator=(const ImpPool&) = delete;
  ~ImpPool();

  void reserve(std::size_t count);
  [[nodiscard]] Imp operator[](scenario::ImpId id) const;
  /// `no_imp` for null, and `runtime_imp` for a function that is not in the pool.
  [[nodiscard]] scenario::ImpId id_of(Imp imp) const;

  /// Zeroed memory within reach of a 32-bit offset from any IMP, or null if there is no more.
  void* near_memory(std::size_t bytes);
  void free_near_memory();

private:
  Handler handler_;
  bool keeps_arguments_ = false;
  std::size_t near_bytes_ = 0;
  std::byte* code_;
  std::size_t count_ = 0;
};

} // namespace sendcheck::fuzz
