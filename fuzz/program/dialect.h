// What a program must spell differently for each runtime.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace sendcheck::fuzz::program {

struct Dialect {
  std::string_view kind;
  std::array<std::string_view, 3> headers; ///< The first marks the include folder.
  std::string_view header_in_tree = {}; ///< The first one's name in a source tree, if it differs.
  std::string_view snippets;            ///< The file that has its loader.
  std::string_view own_snippets = {}; ///< If it shares that file, one with what it does not share.
  std::array<std::string_view, 5> features = {};
  std::string_view c_compiler = "cc";
  std::string_view objc_compiler = "clang", objc_flag = {};
  bool compiles_classes = true;          ///< If not, a reproducer is Objective-C only for its @try.
  std::string_view link_flag = "-lobjc"; ///< For the library as it is installed.
  bool has_only_public_calls = false; ///< So it can load no compiled class, and is only for suites.
  std::string_view reset = {};        ///< A statement that returns the runtime to its first state.
};

inline constexpr std::array dialects{
    Dialect{.kind = "builtin",
            .headers = {"objc/sendcheck.h", "objc/message.h", "objc/runtime.h"},
            .snippets = "builtin",
            .features = {"objc_msgSend", "copies_classes", "flushes"},
            .objc_flag = "-fobjc-runtime=macosx-10.9",
            .compiles_classes = false,
            .link_flag = "-lsendcheck-objc",
            .reset = "  sendcheck_reset();\n"},
    Dialect{.kind = "gcc",
            .headers = {"objc/runtime.h", "objc/message.h"},
            .snippets = "module",
            .own_snippets = "gcc",
            .features = {"forward_hook", "typed_selectors"},
            .c_compiler = "gcc",
            .objc_compiler = "gcc",
            .objc_flag = "-std=gnu11"},
    Dialect{.kind = "libobjc2",
            .headers = {"objc/runtime.h", "objc/hooks.h"},
            .snippets = "gnustep",
            .features = {"objc_msgSend", "forward_hook", "copies_classes", "typed_selectors",
                         "aliases"},
            .objc_flag = "-fobjc-runtime=gnustep-2.0"},
    Dialect{.kind = "objfw",
            .headers = {"ObjFWRT/ObjFWRT.h"},
            .header_in_tree = "ObjFWRT.h",
            .snippets = "module",
            .own_snippets = "objfw",
            .features = {"copies_classes", "hides_imps", "aliases"},
            .objc_flag = "-fobjc-runtime=objfw",
            .link_flag = "-lobjfwrt"},
    Dialect{.kind = "apple",
            .headers = {"objc/runtime.h", "objc/message.h"},
            .snippets = "apple",
            .features = {"objc_msgSend", "copies_classes"},
            .objc_flag = "-fobjc-runtime=macosx-10.9",
            .has_only_public_calls = true},
};

/// Null for a runtime whose headers are unknown.
inline const Dialect* dialect_of(std::string_view kind) {
  const auto found = std::ranges::find(dialects, kind, &Dialect::kind);
  return found == dialects.end() ? nullptr : &*found;
}

} // namespace sendcheck::fuzz::program
