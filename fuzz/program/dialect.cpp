#include "fuzz/program/dialect.h"

namespace sendcheck::fuzz::evidence {
namespace {

constexpr std::string_view module_methods =
    R"(/* The records that a compiler emits, loaded one module at a time. */
struct method { const char *name, *types; IMP imp; };
struct list { struct list *next; int count; struct method methods[]; };
struct symtab { long selector_count; void *selectors; short classes, categories; void *defs[2]; };
struct module { long version, size; const char *name; struct symtab *symtab; };
struct objc_module;
void __objc_exec_class(struct objc_module *module);

static struct list *methods(int count, const struct method *from) {
  struct list *list = calloc(1, sizeof *list + count * sizeof *from);
  list->count = count;
  memcpy(list->methods, from, count * sizeof *from);
  return list;
}

static void load(struct symtab symtab) {
  __objc_exec_class(NEW(struct module, 8, sizeof(struct module), "repro", NEW_COPY(symtab)));
}
)";

constexpr std::string_view module_class = R"(struct class_record {
  const void *isa;
  const char *superclass, *name;
  long version, info, instance_size;
  void *ivars, *methods, *for_the_runtime[8];
};

static void load_class(Class *cls, const char *name, Class superclass, void *own, void *meta) {
  const char *parent = superclass ? class_getName(superclass) : NULL, *root = name;
  for (; superclass; superclass = class_getSuperclass(superclass))
    root = class_getName(superclass);
  void *isa = NEW(struct class_record, root, parent, name, 0, 2, sizeof(struct class_record),
                  .methods = meta);
  *cls = NEW(struct class_record, isa, parent, name, 0, 1, sizeof(Class), .methods = own);
  load((struct symtab){.classes = 1, .defs = {*cls}});
  objc_getClass(name);
}
)";

constexpr std::string_view module_category =
    R"(struct category_record { const char *name, *class_name; void *own, *meta, *protocols; };

static void load_category(Class cls, void *own, void *meta) {
  void *category = NEW(struct category_record, "Repro", class_getName(cls), own, .meta = meta);
  load((struct symtab){.categories = 1, .defs = {category}});
}
)";

constexpr std::string_view gnustep_methods =
    R"(/* The records that clang emits for gnustep-2.0, loaded one image at a time. */
struct method { const char *name, *types; IMP imp; };
struct selector { const char *name, *types; };
struct entry { IMP imp; struct selector *selector; const char *types; };
struct list { struct list *next; int count; size_t entry_size; struct entry entries[]; };
struct section { void *begin, *end; };
struct image { long version; struct section selectors, classes, refs, categories, rest[4]; };
void __objc_load(struct image *image);

static struct list *methods(int count, const struct method *from) {
  struct list *list = calloc(1, sizeof *list + count * sizeof(struct entry));
  *list = (struct list){NULL, count, sizeof(struct entry)};
  for (struct entry *to = list->entries; count-- > 0; to++, from++)
    *to = (struct entry){from->imp, NEW(struct selector, from->name, from->types), from->types};
  return list;
}

/* An image has one table of selectors, which its method lists point into. */
static void load(struct image image, struct list *own, struct list *meta) {
  struct list *lists[] = {own, meta};
  int count = (own ? own->count : 0) + (meta ? meta->count : 0);
  struct selector *next = calloc(count + 1, sizeof *next);
  image.selectors.begin = next;
  for (int side = 0; side < 2; side++)
    for (int index = 0; lists[side] && index < lists[side]->count; index++) {
      *next = *lists[side]->entries[index].selector;
      lists[side]->entries[index].selector = next++;
    }
  image.selectors.end = next;
  __objc_load(NEW_COPY(image));
}
)";

constexpr std::string_view gnustep_class = R"(struct class_record {
  void *isa, *superclass;
  const char *name;
  long version, is_meta, instance_size;
  void *ivars, *methods, *for_the_runtime[9];
};

static void load_class(Class *cls, const char *name, Class superclass, void *own, void *meta) {
  void *isa = NEW(struct class_record, .name = name, .is_meta = 1, .methods = meta);
  *cls = NEW(struct class_record, isa, superclass, name, .methods = own);
  load((struct image){.classes = {cls, cls + 1}}, own, meta);
}
)";

constexpr std::string_view gnustep_category =
    R"(struct category_record { const char *name, *class_name; void *own, *meta, *rest[3]; };

static void load_category(Class cls, void *own, void *meta) {
  struct category_record *category =
      NEW(struct category_record, "Repro", class_getName(cls), own, .meta = meta);
  load((struct image){.categories = {category, category + 1}}, own, meta);
}
)";

constexpr std::string_view builtin_methods =
    R"(/* The records that clang emits, loaded one image at a time. */
struct method { const char *name, *types; IMP imp; };
struct list { struct sendcheck_method_list header; struct method methods[]; };

static struct list *methods(int count, const struct method *from) {
  struct list *list = calloc(1, sizeof *list + count * sizeof *from);
  list->header = (struct sendcheck_method_list){sizeof *from, count};
  memcpy(list->methods, from, count * sizeof *from);
  return list;
}

static struct sendcheck_table if_it_has_load(struct sendcheck_table table, struct list *meta) {
  for (unsigned index = 0; meta && index < meta->header.count; index++)
    if (strcmp(meta->methods[index].name, "load") == 0)
      return table;
  return (struct sendcheck_table){NULL, NULL};
}
)";

constexpr std::string_view builtin_class =
    R"(static struct sendcheck_class *record(const char *name, unsigned flags, unsigned size, void *list) {
  unsigned start = flags == SENDCHECK_CLASS_ROOT ? 0 : size;
  return NEW(struct sendcheck_class, .cache = &_objc_empty_cache,
             .description = NEW(struct sendcheck_class_description, flags, start, size,
                                .name = name, .methods = list));
}

static void load_class(Class *cls, const char *name, Class superclass, void *own, void *meta) {
  unsigned root = superclass ? 0 : SENDCHECK_CLASS_ROOT;
  struct sendcheck_class *added = record(name, root, sizeof(Class), own);
  struct sendcheck_class *isa = record(name, root | SENDCHECK_CLASS_META, sizeof *added, meta);
  *cls = (Class)added;
  added->isa = (Class)isa;
  added->superclass = superclass;
  isa->superclass = superclass ? ((id)superclass)->isa : *cls;
  isa->isa = superclass ? ((id)isa->superclass)->isa : added->isa;
  void *entry = added;
  struct sendcheck_table table = {&entry, &entry + 1};
  sendcheck_load_image(&(struct sendcheck_image){sizeof(struct sendcheck_image), .classes = table,
                                                 .classes_with_load = if_it_has_load(table, meta)});
}
)";

constexpr std::string_view builtin_category =
    R"(static void load_category(Class cls, void *own, void *meta) {
  void *entry = NEW(struct sendcheck_category, "Repro", cls, own, .class_methods = meta);
  struct sendcheck_table table = {&entry, &entry + 1};
  sendcheck_load_image(&(struct sendcheck_image){
      sizeof(struct sendcheck_image), .categories = table,
      .categories_with_load = if_it_has_load(table, meta)});
}
)";

constexpr std::string_view msg_lookup = "objc_msg_lookup(receiver, selector)";

constexpr std::array dialects{
    Dialect{.kind = "builtin",
            .headers = {"objc/sendcheck.h", "objc/message.h", "objc/runtime.h"},
            .c_compiler = "cc",
            .send = "objc_msgSend",
            .lookup = "objc_msgLookup(receiver, selector)",
            .has_super_send = true,
            .reset = "sendcheck_reset();",
            .methods = builtin_methods,
            .load_class = builtin_class,
            .load_category = builtin_category},
    Dialect{.kind = "gcc",
            .headers = {"objc/runtime.h", "objc/message.h"},
            .c_compiler = "gcc",
            .objc_compiler = "gcc",
            .objc_flag = "-std=gnu11",
            .system_library = "-lobjc",
            .send = msg_lookup,
            .lookup = msg_lookup,
            .has_forward_hook = true,
            .methods = module_methods,
            .load_class = module_class,
            .load_category = module_category},
    Dialect{.kind = "libobjc2",
            .headers = {"objc/runtime.h", "objc/hooks.h"},
            .c_compiler = "cc",
            .objc_compiler = "clang",
            .objc_flag = "-fobjc-runtime=gnustep-2.0",
            .send = "objc_msgSend",
            .lookup = msg_lookup,
            .has_forward_hook = true,
            .methods = gnustep_methods,
            .load_class = gnustep_class,
            .load_category = gnustep_category},
    Dialect{.kind = "objfw",
            .headers = {"ObjFWRT/ObjFWRT.h"},
            .c_compiler = "cc",
            .objc_compiler = "clang",
            .objc_flag = "-fobjc-runtime=objfw",
            .send = msg_lookup,
            .lookup = msg_lookup,
            .methods = module_methods,
            .load_class = module_class,
            .load_category = module_category},
};

} // namespace

const Dialect* dialect_of(std::string_view kind) {
  for (const Dialect& dialect : dialects) {
    if (dialect.kind == kind) {
      return &dialect;
    }
  }
  return nullptr;
}

} // namespace sendcheck::fuzz::evidence
