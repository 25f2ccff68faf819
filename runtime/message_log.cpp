#include "message_log.h"

#include "class.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace sendcheck::runtime {
namespace {

// The name is predictable and the folder is shared, so another user's file or link is refused.
int open_log() {
  const std::string path = "/tmp/msgSends-" + std::to_string(getpid());
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
  struct stat status{};
  if (file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1 &&
      status.st_uid == geteuid() && ftruncate(file, 0) == 0) {
    return file;
  }
  if (file >= 0) {
    close(file);
  }
  warn("cannot log messages to %s", path.c_str());
  return -1;
}

// Vetoes, so that every send is logged and not only the first.
int log_to_file(BOOL is_class_method, const char* start_class, const char* implementing_class,
                SEL selector) {
  static const int file = open_log();
  return dprintf(file, "%c %s %s %s\n", is_class_method ? '+' : '-', start_class,
                 implementing_class, sel_getName(selector)) < 0;
}

constinit ObjCLogProc logger = log_to_file; // Guarded by the runtime lock.
thread_local bool is_in_logger = false;

} // namespace

bool log_message(Class cls, SEL selector, Lock& lock) {
  // A logger's own sends are not logged, or it would recurse; nor cached, or later ones would hide.
  if (is_in_logger) {
    return false;
  }
  Class implementer = cls;
  while (state_of(implementer).methods.find(selector) == nullptr) {
    implementer = implementer->superclass;
  }
  struct InLogger {
    InLogger() { is_in_logger = true; }
    ~InLogger() { is_in_logger = false; }
  } const in_logger;
  ObjCLogProc current = logger;
  const Unlocked unlocked(lock);
  return current(is_metaclass(implementer), class_getName(cls), class_getName(implementer),
                 selector) != 0;
}

void reset_message_log() {
  message_logging_is_on = false;
  logger = log_to_file;
}

} // namespace sendcheck::runtime

using namespace sendcheck::runtime;

void instrumentObjcMessageSends(BOOL enabled) {
  Lock lock(runtime_lock);
  const bool was_on = std::exchange(message_logging_is_on, enabled != NO);
  lock.unlock();
  if (enabled && !was_on) {
    _objc_flush_caches(nullptr);
  }
}

void logObjcMessageSends(ObjCLogProc new_logger) {
  Lock lock(runtime_lock);
  logger = new_logger ? new_logger : log_to_file;
  lock.unlock();
  instrumentObjcMessageSends(new_logger != nullptr);
}
