// Enough of NSLog for tutorial code: a literal format, with printf's conversions but not %@.
#import <objc/NSObject.h>

#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>

// Clang points every @"..." at this symbol.
__attribute__((weak)) int __CFConstantStringClassReference[1];

static inline void NSLog(id format, ...) {
  // A literal is ASCII, or UTF-16 if this flag is set.
  enum { is_utf16 = 0x10 };
  const struct {
    void* isa;
    int flags;
    char* text;
    size_t length;
  }* literal = (void*)format;
  char utf8[3 * literal->length + 1], *in = literal->text, *out = utf8;
  if (literal->flags & is_utf16) {
    size_t in_left = 2 * literal->length, out_left = sizeof utf8;
    iconv_t converter = iconv_open("UTF-8", "UTF-16LE");
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    *out = 0;
  }
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, literal->flags & is_utf16 ? utf8 : literal->text, arguments);
  va_end(arguments);
  fputc('\n', stderr);
}
