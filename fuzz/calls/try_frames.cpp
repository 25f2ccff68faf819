#include "fuzz/calls/try_frames.h"

#include <exception>
#include <utility>

namespace {

struct Landed {
  void* exception;
  std::intptr_t clause; ///< Negative if the body has returned.
};

using Body = void (*)(void*);

bool owes_cleanup = false;

} // namespace

// See try_frames.S. A scenario with exceptions has one thread.
extern "C" {
__attribute__((visibility("hidden"))) void (*sendcheck_personality)();
Landed sendcheck_try_frame(void* argument, Body body);
Landed sendcheck_try_frame_of_gcc(void* argument, Body body);
void sendcheck_cleanup_frame(const void* argument, Body body);

__attribute__((visibility("hidden"))) void sendcheck_note_cleanup() {
  owes_cleanup = false;
}
}

namespace sendcheck::fuzz {

Landing call_in_try(const Unwinding& unwinding, const std::function<void()>& body) {
  // No runtime need know what to do with the harness's own exceptions.
  struct Call {
    const std::function<void()>* body;
    std::exception_ptr failure = nullptr;
  } call{&body};
  sendcheck_personality = unwinding.personality;
  const auto frame = unwinding.is_used_by_gcc ? sendcheck_try_frame_of_gcc : sendcheck_try_frame;
  const Landed landed = frame(&call, [](void* argument) {
    auto& inner = *static_cast<Call*>(argument);
    try {
      (*inner.body)();
    } catch (const std::exception&) {
      inner.failure = std::current_exception();
    }
  });
  if (call.failure) {
    std::rethrow_exception(call.failure);
  }
  if (landed.clause != 1) {
    return landed.clause < 0 ? Landing::none : Landing::in_wrong_clause;
  }
  if (unwinding.begin_catch != nullptr) {
    unwinding.begin_catch(landed.exception);
    unwinding.end_catch();
  }
  return Landing::in_catch;
}

void call_with_cleanup(const Unwinding& unwinding, const std::function<void()>& thrower) {
  sendcheck_personality = unwinding.personality;
  owes_cleanup = true;
  sendcheck_cleanup_frame(
      &thrower, [](void* argument) { (*static_cast<std::function<void()>*>(argument))(); });
}

bool has_skipped_cleanup() {
  return std::exchange(owes_cleanup, false);
}

} // namespace sendcheck::fuzz
