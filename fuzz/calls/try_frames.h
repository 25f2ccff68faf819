// Frames like those that a compiler emits for a cleanup and for @try. The runtime's own personality
// routine governs them, so that an exception tests it too.
#pragma once

#include <cstdint>
#include <functional>

namespace sendcheck::fuzz {

/// What compiled code names in order to catch. The two calls are null where it makes neither.
struct Unwinding {
  void (*personality)() = nullptr;
  void* (*begin_catch)(void* exception) = nullptr;
  void (*end_catch)() = nullptr;
  /// Then a frame may list its cleanup before its clause, which clang never does.
  bool is_used_by_gcc = true;
};

enum class Landing : std::uint8_t { none, in_catch, in_wrong_clause };

/// Runs `body` in a @try with a cleanup and a @catch (...). A std::exception passes through.
Landing call_in_try(const Unwinding& unwinding, const std::function<void()>& body);

/// Runs `thrower` in a frame whose cleanup lets the exception go on.
void call_with_cleanup(const Unwinding& unwinding, const std::function<void()>& thrower);

/// Whether the last exception has left that frame without its cleanup. Asking forgets it.
bool has_skipped_cleanup();

} // namespace sendcheck::fuzz
