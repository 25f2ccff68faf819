// Exceptions are thrown and caught by the C++ runtime. Clang's record of a class in a @catch is
// laid out like a std::type_info, and so is the type that a throw brings. The C++ personality asks
// the first whether it takes the second, through the table of virtual functions that is defined
// here.

#include "../tagged.h"

#include <objc/objc-exception.h>

#include <cxxabi.h>
#include <unwind.h>

#include <exception>
#include <typeinfo>

namespace sendcheck::runtime {

struct ExceptionType {
  const void* virtual_functions;
  const char* name;
  Class cls; // Nil for `id`, and for a weakly imported class that is absent.
};

// libstdc++ and libc++abi agree on the one that matters.
struct VirtualTable {
  std::ptrdiff_t offset_to_top;
  const std::type_info* own_type;
  bool (*before[4])(); // Two destructors, and whether it is a pointer or a function.
  bool (*catches)(const ExceptionType* self, const ExceptionType* thrown, void** object);
  bool (*upcasts)();
};

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

OBJC_EXPORT const VirtualTable objc_ehtype_vtable;
OBJC_EXPORT const ExceptionType OBJC_EHTYPE_id;

using Personality = _Unwind_Reason_Code(int, _Unwind_Action, std::uint64_t, _Unwind_Exception*,
                                        _Unwind_Context*);
extern "C" Personality __gxx_personality_v0;
OBJC_EXPORT Personality __objc_personality_v0;

// Declared as if they could return, since only then is the one a tail call of the other. Each frame
// less saves the unwinder two visits.
void throw_cxx(void* exception, const void* type, void (*destroy)(void*)) __asm__("__cxa_throw");
__attribute__((visibility("default"))) void throw_object(id object) __asm__("objc_exception_throw");

namespace {

struct Thrown {
  id object;
  ExceptionType type;
};

int is_kind_of(Class caught, id exception) {
  Class cls = class_of(exception);
  while (cls != nullptr && cls != caught) {
    cls = class_getSuperclass(cls);
  }
  return cls != nullptr;
}

constinit std::atomic<objc_exception_preprocessor> preprocessor = +[](id object) { return object; };
constinit std::atomic<objc_exception_matcher> matcher = is_kind_of;
constinit std::atomic<objc_uncaught_exception_handler> uncaught_handler = +[](id) {};
constinit std::atomic<std::terminate_handler> earlier_terminate = nullptr;

bool say_no() {
  return false;
}

// Null for an exception of C++.
const Thrown* thrown_with(const void* type) {
  const auto* ours = static_cast<const ExceptionType*>(type);
  return ours != nullptr && ours->virtual_functions == &objc_ehtype_vtable.before
             ? reinterpret_cast<const Thrown*>(static_cast<const char*>(type) -
                                               offsetof(Thrown, type))
             : nullptr;
}

bool catches(const ExceptionType* self, const ExceptionType* type, void** object) {
  const Thrown* thrown = thrown_with(type);
  // An executable may hold a copy of the record for `id`, but its name is still ours.
  const bool takes_any = self->name == OBJC_EHTYPE_id.name;
  if (thrown == nullptr ||
      (!takes_any && (self->cls == nullptr || !matcher.load()(self->cls, thrown->object)))) {
    return false;
  }
  *object = thrown->object;
  return true;
}

void report_uncaught() {
  if (const Thrown* thrown = thrown_with(abi::__cxa_current_exception_type())) {
    if (const objc_uncaught_exception_handler handler = uncaught_handler) {
      handler(thrown->object);
    }
  }
  earlier_terminate.load()();
}

// At the first throw, so that a program that never throws keeps its handler as it is.
void watch_termination() {
  std::terminate_handler none = nullptr;
  if (earlier_terminate.load() == nullptr &&
      earlier_terminate.compare_exchange_strong(none, std::get_terminate())) {
    std::set_terminate(report_uncaught);
  }
}

} // namespace

constinit const VirtualTable objc_ehtype_vtable = {
    0, &typeid(std::type_info), {say_no, say_no, say_no, say_no}, catches, say_no};
constinit const ExceptionType OBJC_EHTYPE_id = {&objc_ehtype_vtable.before, "id", nullptr};

_Unwind_Reason_Code __objc_personality_v0(int version, _Unwind_Action actions, std::uint64_t kind,
                                          _Unwind_Exception* exception, _Unwind_Context* context) {
  return __gxx_personality_v0(version, actions, kind, exception, context);
}

void throw_object(id object) {
  watch_termination();
  object = preprocessor.load()(object);
  objc_retain(object); // A pool may be popped on the way.
  auto* thrown = new (abi::__cxa_allocate_exception(sizeof(Thrown)))
      Thrown{object, {&objc_ehtype_vtable.before, object_getClassName(object), class_of(object)}};
  throw_cxx(thrown, &thrown->type,
            [](void* ended) { objc_release(static_cast<Thrown*>(ended)->object); });
}

void objc_exception_rethrow() {
  throw;
}

extern "C" void* begin_cxx_catch(void* unwinding) noexcept __asm__("__cxa_begin_catch");
extern "C" void end_cxx_catch() __asm__("__cxa_end_catch");

id objc_begin_catch(void* unwinding) {
  return static_cast<id>(begin_cxx_catch(unwinding));
}

void objc_end_catch() {
  end_cxx_catch();
}

void objc_terminate() {
  std::terminate();
}

objc_exception_preprocessor objc_setExceptionPreprocessor(objc_exception_preprocessor function) {
  return preprocessor.exchange(function);
}

objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher function) {
  return matcher.exchange(function);
}

objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler) {
  return uncaught_handler.exchange(handler);
}
