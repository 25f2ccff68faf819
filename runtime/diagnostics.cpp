#include "base.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace sendcheck::runtime {
namespace {

__attribute__((format(printf, 1, 0))) void print_line(const char* format, std::va_list arguments) {
  flockfile(stderr);
  std::fputs("objc: ", stderr);
  std::vfprintf(stderr, format, arguments);
  std::fputc('\n', stderr);
  funlockfile(stderr);
}

} // namespace

void warn(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
}

void fatal(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  print_line(format, arguments);
  va_end(arguments);
  std::abort();
}

} // namespace sendcheck::runtime
