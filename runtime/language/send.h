// Sends from the runtime's own C++.
#pragma once

#include "../selector.h"

#include <objc/message.h>

namespace sendcheck::runtime {

template <class Result = id, class... Arguments>
Result perform(void* receiver, SEL selector, Arguments... arguments) {
  const auto typed = reinterpret_cast<Result (*)(void*, SEL, Arguments...)>(objc_msgSend);
  return typed(receiver, selector, arguments...);
}

template <SelectorName Name, class Result = id, class... Arguments>
Result send(void* receiver, Arguments... arguments) {
  return perform<Result>(receiver, selector_named<Name>(), arguments...);
}

} // namespace sendcheck::runtime
