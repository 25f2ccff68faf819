/* Linked into every executable and shared library that holds Objective-C. Clang emits the tables
 * but no code to announce them. */

#include "near_send.h"

#include <objc/sendcheck.h>

/* Weak, as an unused table is absent. Hidden, or an absent one would bind to another image's. */
#define BOUND extern __attribute__((weak, visibility("hidden"))) void*
#define DECLARE_TABLE(section)                                                                     \
  BOUND __start_##section[];                                                                       \
  BOUND __stop_##section[]
#define TABLE(section) {__start_##section, __stop_##section}

DECLARE_TABLE(objc_selrefs);
DECLARE_TABLE(objc_classlist);
DECLARE_TABLE(objc_nlclslist);
DECLARE_TABLE(objc_catlist);
DECLARE_TABLE(objc_nlcatlist);
DECLARE_TABLE(objc_classrefs);
DECLARE_TABLE(objc_protolist);
DECLARE_TABLE(objc_protorefs);

/* Weak, so that linking this file twice still gives one image. */
__attribute__((weak, visibility("hidden"))) const struct sendcheck_image sendcheck_this_image = {
    .size = sizeof(struct sendcheck_image),
    .selector_references = TABLE(objc_selrefs),
    .classes = TABLE(objc_classlist),
    .classes_with_load = TABLE(objc_nlclslist),
    .categories = TABLE(objc_catlist),
    .categories_with_load = TABLE(objc_nlcatlist),
    .class_references = TABLE(objc_classrefs),
    .protocols = TABLE(objc_protolist),
    .protocol_references = TABLE(objc_protorefs),
};

/* Lets the runtime find this image before its constructor runs. linked_images.cpp reads it. */
__asm__(".pushsection .note.sendcheck, \"a\", %note\n"
        ".balign 4\n"
        ".long 10, 4, 1\n"
        ".asciz \"sendcheck\"\n"
        ".balign 4\n"
        ".long sendcheck_this_image - .\n"
        ".popsection");

/* The earliest priority open to programs, since other constructors may send messages. */
__attribute__((constructor(101))) static void start(void) {
  sendcheck_start_image(&sendcheck_this_image);
}
