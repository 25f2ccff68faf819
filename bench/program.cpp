#include "bench/program.h"

#include "bench/table.h"

#define NEAR_SEND "near_send"
#include "runtime/image/near_send.h"

#include <algorithm>
#include <array>
#include <random>

namespace sendcheck::bench {
namespace {

template <std::size_t index>
std::uintptr_t answer(Object* /*self*/, SelectorRef /*selector*/) {
  return index;
}

template <std::size_t... indices>
constexpr std::array<Method, method_count> answers(std::index_sequence<indices...> /*all*/) {
  return {answer<indices>...};
}

// The libraries are chosen at run time, so these stand for a linked program's GOT and PLT, and
// compile to the same instructions: a call through memory, or a call of a jump through it.
Method send_entry;
Method (*lookup_entry)(Object*, SelectorRef);
Method called_function;

[[gnu::noinline]] Method lookup_stub(Object* receiver, SelectorRef selector) {
  return lookup_entry(receiver, selector);
}

template <class Sender>
[[gnu::noinline]] std::uintptr_t repeat_with(Sender sender, Message message, std::size_t times) {
  std::uintptr_t sum = 0;
#pragma GCC unroll 1
  for (; times != 0; --times) {
    sum += sender(message.receiver, message.selector);
  }
  return sum;
}

} // namespace

std::uintptr_t near_send(Object* receiver, SelectorRef selector) __asm__("near_send");
std::uintptr_t send_stub(Object* receiver, SelectorRef selector) __asm__("sendcheck_send_layout_1");

[[gnu::noinline]] std::uintptr_t send_stub(Object* receiver, SelectorRef selector) {
  return send_entry(receiver, selector);
}

Method method(std::size_t index) {
  return answers(std::make_index_sequence<method_count>()).at(index);
}

std::vector<std::string> selector_names(std::size_t count) {
  constexpr std::array verbs{"set",       "initWith",      "update",   "remove", "add",
                             "didChange", "willLoad",      "encode",   "draw",   "validate",
                             "is",        "accessibility", "_prepare", "copy",   "insert",
                             "reload",    "shouldShow"};
  constexpr std::array nouns{"Title",   "Frame",  "Delegate", "Object", "Value",  "Color", "Window",
                             "Content", "Layout", "Index",    "String", "Bounds", "Item",  "Path",
                             "Session", "Range",  "Image",    "View",   "Context"};
  constexpr std::array tails{"",           ":",         ":forKey:", ":animated:",
                             ":forState:", ":atIndex:", ":error:",  ":options:completionHandler:"};
  std::vector<std::string> names;
  for (std::size_t index = 0; index < count; ++index) {
    std::string name = verbs.at(index % verbs.size());
    std::size_t rest = index / verbs.size();
    const char* tail = tails.at(rest % tails.size());
    rest /= tails.size();
    do {
      name += nouns.at(rest % nouns.size());
      rest /= nouns.size();
    } while (rest != 0);
    names.push_back(name + tail);
  }
  return names;
}

std::vector<std::string> class_names(std::size_t count) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < count; ++index) {
    names.push_back("XYDocumentViewController" + std::to_string(index));
  }
  return names;
}

std::vector<SelectorRef> scattered(std::span<const SelectorRef> all, std::size_t count,
                                   unsigned seed) {
  std::mt19937 random(seed);
  std::vector<SelectorRef> chosen;
  while (chosen.size() < count) {
    if (SelectorRef next = all[random() % all.size()];
        std::ranges::find(chosen, next) == chosen.end()) {
      chosen.push_back(next);
    }
  }
  return chosen;
}

Program::Program(const fuzz::RuntimeChoice& runtime)
    : adapter_(runtime.open()), library_(runtime.open_library()),
      has_send_function_(library_.find("objc_msgSend") != nullptr),
      has_near_send_(library_.find("sendcheck_send_layout_1") != nullptr) {
  send_entry = reinterpret_cast<Method>(library_.find("objc_msgSend"));
  lookup_entry = reinterpret_cast<decltype(lookup_entry)>(library_.find("objc_msg_lookup"));
}

std::vector<SelectorRef> Program::register_selectors(std::size_t count) {
  std::vector<SelectorRef> selectors;
  for (const std::string& name : selector_names(count)) {
    selectors.push_back(adapter_->selector(name.c_str()));
  }
  return selectors;
}

ClassRef Program::add_root(std::span<const SelectorRef> selectors) {
  static const std::string name = "XYRoot";
  ClassRef root = add_class(name, nullptr, selectors);
  add(adapter_->metaclass(root), adapter_->selector("initialize"), method(0));
  return root;
}

ClassRef Program::add_class(const std::string& name, ClassRef superclass,
                            std::span<const SelectorRef> selectors) {
  ClassRef added = adapter_->allocate(name.c_str(), superclass);
  require(added != nullptr);
  for (std::size_t index = 0; index < selectors.size(); ++index) {
    add(added, selectors[index], method(index % method_count));
  }
  adapter_->register_pair(added);
  return added;
}

void Program::add(ClassRef holder, SelectorRef selector, Method imp) {
  require(adapter_->add(holder, selector, as_imp(imp)));
}

void Program::replace(ClassRef holder, SelectorRef selector, Method imp) {
  adapter_->replace(holder, selector, as_imp(imp));
}

template <class Loop>
std::uintptr_t Program::with_sender(Linkage linkage, Loop loop) const {
  if (has_near_send_ && linkage != Linkage::library) {
    return loop([](Object* self, SelectorRef name) { return near_send(self, name); });
  }
  if (has_send_function_) {
    return linkage != Linkage::no_plt
               ? loop([](Object* self, SelectorRef name) { return send_stub(self, name); })
               : loop([](Object* self, SelectorRef name) { return send_entry(self, name); });
  }
  return linkage != Linkage::no_plt ? loop([](Object* self, SelectorRef name) {
    return lookup_stub(self, name)(self, name);
  })
                                    : loop([](Object* self, SelectorRef name) {
                                        return lookup_entry(self, name)(self, name);
                                      });
}

std::uintptr_t Program::repeat(Message message, std::size_t times, Linkage linkage) const {
  return with_sender(linkage, [&](auto sender) { return repeat_with(sender, message, times); });
}

std::uintptr_t Program::send(std::span<const Message> messages) const {
  return with_sender(Linkage::plt, [&](auto sender) {
    std::uintptr_t sum = 0;
    for (const auto& [receiver, selector] : messages) {
      sum += sender(receiver, selector);
    }
    return sum;
  });
}

std::uintptr_t Program::send_to_each(std::span<Object> receivers, SelectorRef selector) const {
  return with_sender(Linkage::plt, [&](auto sender) {
    std::uintptr_t sum = 0;
    for (Object& receiver : receivers) {
      sum += sender(&receiver, selector);
    }
    return sum;
  });
}

std::uintptr_t repeat_call(Method function, Message message, std::size_t times) {
  called_function = function;
  return repeat_with([](Object* self, SelectorRef name) { return called_function(self, name); },
                     message, times);
}

} // namespace sendcheck::bench
