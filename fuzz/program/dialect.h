// What a reproducer must spell differently for each runtime. The C here does what the adapter of
// the same name in fuzz/adapters/ does, against the runtime's own headers.
#pragma once

#include <array>
#include <string_view>

namespace sendcheck::fuzz::evidence {

struct Dialect {
  std::string_view kind;
  std::array<std::string_view, 3> headers; ///< The first marks the include folder.
  std::string_view c_compiler;
  /// Empty if reproducers for the runtime are always C.
  std::string_view objc_compiler = {}, objc_flag = {};
  std::string_view system_library = {}; ///< The link flag, if no path is given.

  std::string_view send, lookup; ///< Expressions in `receiver` and `selector` that give an IMP.
  bool has_super_send = false;   ///< objc_msgSendSuper, in place of objc_msg_lookup_super.
  bool has_forward_hook = false; ///< __objc_msg_forward2, in place of objc_setForwardHandler.
  std::string_view reset = {};   ///< A statement that returns the runtime to its first state.

  /// Definitions of methods(), load_class() and load_category(). The last two need the first.
  std::string_view methods, load_class, load_category;
};

/// Null for a runtime whose headers are unknown.
const Dialect* dialect_of(std::string_view kind);

} // namespace sendcheck::fuzz::evidence
