// Every way into a method, and how each takes its receiver and selector.
#pragma once

#include <objc/message.h>

#include <cstddef>

extern "C" void near_send();

namespace sendcheck::convention {

enum class Takes { receiver, start_class, class_below_start, method };

struct Entry {
  const char* name;
  IMP function;
  Takes takes;
  bool stret = false;
  bool is_lookup = false; // Returns the IMP, which the sender then calls.

  // The argument that holds the receiver. The selector follows it.
  [[nodiscard]] std::size_t receiver_index() const { return stret ? 1 : 0; }
};

template <class Lookup>
Entry lookup_entry(const char* name, Lookup* lookup, Takes takes, bool stret = false) {
  return {name, reinterpret_cast<IMP>(lookup), takes, stret, true};
}

inline const Entry sends[] = {
    {"objc_msgSend", objc_msgSend, Takes::receiver},
    {"objc_msgSendSuper", objc_msgSendSuper, Takes::start_class},
    {"objc_msgSendSuper2", objc_msgSendSuper2, Takes::class_below_start},
    lookup_entry("objc_msgLookup", objc_msgLookup, Takes::receiver),
    lookup_entry("objc_msgLookupSuper2", objc_msgLookupSuper2, Takes::class_below_start),
#ifdef __x86_64__
    {"an image's objc_msgSend", near_send, Takes::receiver},
    {"objc_msgSend_fpret", objc_msgSend_fpret, Takes::receiver},
    {"objc_msgSend_fp2ret", objc_msgSend_fp2ret, Takes::receiver},
    {"objc_msgSend_stret", objc_msgSend_stret, Takes::receiver, true},
    {"objc_msgSendSuper_stret", objc_msgSendSuper_stret, Takes::start_class, true},
    {"objc_msgSendSuper2_stret", objc_msgSendSuper2_stret, Takes::class_below_start, true},
    lookup_entry("objc_msgLookup_fpret", objc_msgLookup_fpret, Takes::receiver),
    lookup_entry("objc_msgLookup_fp2ret", objc_msgLookup_fp2ret, Takes::receiver),
    lookup_entry("objc_msgLookup_stret", objc_msgLookup_stret, Takes::receiver, true),
    lookup_entry("objc_msgLookupSuper2_stret", objc_msgLookupSuper2_stret, Takes::class_below_start,
                 true),
#endif
};

inline const Entry invocations[] = {
    {"method_invoke", method_invoke, Takes::method},
#ifdef __x86_64__
    {"method_invoke_stret", method_invoke_stret, Takes::method, true},
#endif
};

} // namespace sendcheck::convention
