// Sends from the runtime's own C++.
#pragma once

#include <objc/message.h>

#include <algorithm>

namespace sendcheck::runtime {

template <std::size_t Size>
struct SelectorName {
  constexpr SelectorName(const char (&name)[Size]) { std::copy_n(name, Size, text); }
  char text[Size];
};

template <class Result = id, class... Arguments>
Result perform(void* receiver, SEL selector, Arguments... arguments) {
  const auto typed = reinterpret_cast<Result (*)(void*, SEL, Arguments...)>(objc_msgSend);
  return typed(receiver, selector, arguments...);
}

// Keeps the selector, so it is only for code that sendcheck_reset puts out of use.
template <SelectorName Name, class Result = id, class... Arguments>
Result send(void* receiver, Arguments... arguments) {
  static SEL selector = sel_registerName(Name.text);
  return perform<Result>(receiver, selector, arguments...);
}

} // namespace sendcheck::runtime
