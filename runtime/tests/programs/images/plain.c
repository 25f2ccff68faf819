/* Needs the library's objc_msgSend, while the program beside it has a hidden one. */
#include <objc/message.h>

void send_plainly(id receiver, SEL selector) {
  ((void (*)(id, SEL))objc_msgSend)(receiver, selector);
}
