// What a benchmark does with a runtime, through the calls that all four share.
#pragma once

#include "fuzz/adapters/runtime_choice.h"

#include <cstdint>
#include <span>

namespace sendcheck::bench {

using fuzz::ClassRef;
using fuzz::SelectorRef;

struct Object {
  ClassRef isa;
};

struct Message {
  Object* receiver;
  SelectorRef selector;
};

using Method = std::uintptr_t (*)(Object*, SelectorRef);

constexpr std::size_t method_count = 64;
/// One of `method_count` functions, each of which returns its `index`.
Method method(std::size_t index);

inline fuzz::Imp as_imp(Method function) {
  return reinterpret_cast<fuzz::Imp>(reinterpret_cast<void*>(function));
}

/// How the compiled call reaches the runtime. With its documented flags, a program for this
/// project's runtime has an objc_msgSend of its own; `library` is a program that does not.
enum class Linkage : std::uint8_t { plt, no_plt, library };

/// Names as frameworks have them, such as "setTitleColor:forState:", all different.
std::vector<std::string> selector_names(std::size_t count);
std::vector<std::string> class_names(std::size_t count);

/// `count` different items, in an order that is random but the same in every run.
std::vector<SelectorRef> scattered(std::span<const SelectorRef> all, std::size_t count,
                                   unsigned seed);

/// A process has at most one.
class Program {
public:
  explicit Program(const fuzz::RuntimeChoice& runtime);

  std::vector<SelectorRef> register_selectors(std::size_t count);

  /// A root class with a +initialize, as every real one has. Selector `i` gets `method(i % 64)`.
  ClassRef add_root(std::span<const SelectorRef> selectors);
  ClassRef add_class(const std::string& name, ClassRef superclass,
                     std::span<const SelectorRef> selectors = {});
  void add(ClassRef holder, SelectorRef selector, Method imp);
  void replace(ClassRef holder, SelectorRef selector, Method imp);

  /// These send as that runtime's compiled code does, and return the sum of the results.
  [[nodiscard]] std::uintptr_t repeat(Message message, std::size_t times,
                                      Linkage linkage = Linkage::plt) const;
  [[nodiscard]] std::uintptr_t send(std::span<const Message> messages) const;
  [[nodiscard]] std::uintptr_t send_to_each(std::span<Object> receivers,
                                            SelectorRef selector) const;

  [[nodiscard]] fuzz::Adapter& adapter() const { return *adapter_; }
  [[nodiscard]] const Library& library() const { return library_; }

private:
  template <class Loop>
  std::uintptr_t with_sender(Linkage linkage, Loop loop) const;

  std::unique_ptr<fuzz::Adapter> adapter_;
  Library library_;
  bool has_send_function_;
  bool has_near_send_;
};

/// The loop of `Program::repeat`, around an indirect C call.
std::uintptr_t repeat_call(Method function, Message message, std::size_t times);

} // namespace sendcheck::bench
