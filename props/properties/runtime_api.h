// The library under test, and one class at a time to load into it.
#pragma once

#include "support/library.h"

#include <objc/sendcheck.h>
#undef nil // The scenario language has enumerators of this name.

#include <array>
#include <span>
#include <vector>

namespace sendcheck::props {

struct RuntimeApi {
  /// Throws InputError if an entry point is missing.
  explicit RuntimeApi(const Library& opened) : library(opened) {}

  /// Resets the runtime and registers `count` selectors, whose addresses follow their order.
  [[nodiscard]] std::vector<SEL> restart(std::size_t count) const;

  const Library& library;
  std::array<decltype(&sendcheck_find_method), 2> searches{
      library["sendcheck_find_method"], library["sendcheck_find_method_branchless"]};
  decltype(&sendcheck_load_image) load_image = library["sendcheck_load_image"];
  decltype(&sendcheck_lookup) lookup = library["sendcheck_lookup"];
  void (*reset)() = library["sendcheck_reset"];
  SEL (*register_selector)(const char*) = library["sel_registerName"];
  const char* (*selector_name)(SEL) = library["sel_getName"];
  std::uintptr_t (*send)(void* receiver, SEL) = library["objc_msgSend"];
  void (*flush)(Class) = library["_objc_flush_caches"];
  void (*set_forward_handler)(void*, void*) = library["objc_setForwardHandler"];
  IMP forward = library["_objc_msgForward"];
  const void* empty_cache = library["_objc_empty_cache"];
};

/// A root class as a compiler emits it. Destroying it resets the runtime.
class RootClass {
public:
  enum class Placement : bool { base_list, category };

  RootClass(const RuntimeApi& runtime, std::span<const sendcheck_method> methods, Placement where);
  RootClass(const RootClass&) = delete;
  RootClass& operator=(const RootClass&) = delete;
  ~RootClass();

  [[nodiscard]] Class get() { return reinterpret_cast<Class>(&class_); }
  /// The instance methods, as the runtime has left them.
  [[nodiscard]] std::span<const sendcheck_method> methods() const;

private:
  const RuntimeApi& runtime_;
  std::vector<std::byte> list_;
  sendcheck_class_description description_{}, meta_description_{};
  sendcheck_class class_{}, metaclass_{};
  sendcheck_category category_{};
};

} // namespace sendcheck::props
