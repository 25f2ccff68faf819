// ---- Harness: loading a copy of a stand-in's record in the middle of the run ----

typedef struct sendcheck_class ClassRecord;
typedef struct sendcheck_category CategoryRecord;
typedef struct sendcheck_method_list MethodList;

// One method of a stand-in. A table of these is in written order, and ends with a zero side.
typedef struct {
  char side;
  const char* compiled_as;
  const char* selector; // Null for `$sel`.
} Entry;

// The linker defines these for the tables that the compiler emitted.
#define TABLE_BOUND extern __attribute__((weak, visibility("hidden")))
TABLE_BOUND ClassRecord* __start_objc_classlist[];
TABLE_BOUND ClassRecord* __stop_objc_classlist[];
TABLE_BOUND CategoryRecord* __start_objc_catlist[];
TABLE_BOUND CategoryRecord* __stop_objc_catlist[];

// The records as the compiler made them, and the copies that the runtime points into.
typedef struct Kept {
  struct Kept* next;
  const char* name;
  void* record;
} Kept;
static Kept* originals;
static Kept* loaded_copies;

static void* copy_of(const void* source, size_t size) {
  return memcpy(allocated(malloc(size)), source, size);
}

static void keep(Kept** list, const char* name, void* record) {
  *list = copy_of(&(Kept){*list, name, record}, sizeof(Kept));
}

static const void* original(const char* name) {
  for (const Kept* kept = originals; kept != NULL; kept = kept->next) {
    if (strcmp(kept->name, name) == 0) {
      return kept->record;
    }
  }
  fprintf(stderr, "the program has no record named %s; did the linker drop its table?\n", name);
  exit(3);
}

static struct sendcheck_method* methods_of(MethodList* list) {
  return (struct sendcheck_method*)(list + 1);
}

static MethodList* copy_list(const MethodList* list) {
  return list == NULL ? NULL : copy_of(list, sizeof *list + (size_t)list->entry_size * list->count);
}

static ClassRecord* copy_side(const ClassRecord* record) {
  ClassRecord* copy = copy_of(record, sizeof *record);
  copy->description = copy_of(record->description, sizeof *record->description);
  copy->description->methods = copy_list(record->description->methods);
  return copy;
}

static ClassRecord* meta_record(const ClassRecord* record) {
  return (ClassRecord*)(void*)record->isa;
}

static ClassRecord* copy_class(const ClassRecord* record) {
  ClassRecord* copy = copy_side(record);
  copy->isa = (Class)(void*)copy_side(meta_record(record));
  return copy;
}

static CategoryRecord* copy_category(const CategoryRecord* record) {
  CategoryRecord* copy = copy_of(record, sizeof *record);
  copy->instance_methods = copy_list(record->instance_methods);
  copy->class_methods = copy_list(record->class_methods);
  return copy;
}

static void keep_originals(void) {
  for (ClassRecord** each = __start_objc_classlist; each != __stop_objc_classlist; ++each) {
    const char* name = (*each)->description->name;
    keep(&originals, name, copy_class(*each));
    for (Subject* const* subject = scenario_classes; *subject != NULL; ++subject) {
      if (strcmp((*subject)->runtime_name, name) == 0) {
        (*subject)->cls = (Class)(void*)*each;
      }
    }
  }
  for (CategoryRecord** each = __start_objc_catlist; each != __stop_objc_catlist; ++each) {
    keep(&originals, (*each)->name, copy_category(*each));
  }
}

// Before any constructor, because the loader rewrites records in place.
__attribute__((used, section(".preinit_array"))) static void (*const before_loader)(void) =
    keep_originals;

// Gives one side's methods their real names. True if one of them is `load`.
static bool rename_methods(MethodList* list, char side, const Entry* entries, SEL sel) {
  bool has_load = false;
  uint32_t index = 0;
  for (const Entry* entry = entries; entry->side != 0; ++entry) {
    if (entry->side != side) {
      continue;
    }
    if (list == NULL || index == list->count ||
        strcmp(methods_of(list)[index].name, entry->compiled_as) != 0) {
      fprintf(stderr, "the compiler did not emit %s in written order\n", entry->compiled_as);
      exit(3);
    }
    const char* name = entry->selector != NULL ? entry->selector : sel_getName(sel);
    methods_of(list)[index++].name = name;
    has_load = has_load || strcmp(name, "load") == 0;
  }
  return has_load;
}

HELPER void load_class(Subject* subject, Subject* superclass, const char* stand_in,
                       const Entry* entries, SEL sel) {
  ClassRecord* added = copy_class(original(stand_in));
  ClassRecord* meta = meta_record(added);
  subject->cls = (Class)(void*)added;
  added->description->name = meta->description->name = subject->runtime_name;
  added->superclass = superclass == NULL ? Nil : superclass->cls;
  meta->superclass = superclass == NULL ? subject->cls : metaclass(superclass->cls);
  meta->isa = superclass == NULL ? added->isa : metaclass(meta->superclass);
  rename_methods(added->description->methods, '-', entries, sel);
  const bool has_load = rename_methods(meta->description->methods, '+', entries, sel);

  void* record = added;
  keep(&loaded_copies, stand_in, record);
  struct sendcheck_image image = {.size = sizeof image, .classes = {&record, &record + 1}};
  if (has_load) {
    image.classes_with_load = image.classes;
  }
  sendcheck_load_image(&image);
}

HELPER void load_category(Subject* target, const char* stand_in, const Entry* entries, SEL sel) {
  CategoryRecord* added = copy_category(original(stand_in));
  added->target = target->cls;
  rename_methods(added->instance_methods, '-', entries, sel);
  const bool has_load = rename_methods(added->class_methods, '+', entries, sel);

  void* record = added;
  keep(&loaded_copies, stand_in, record);
  struct sendcheck_image image = {.size = sizeof image, .categories = {&record, &record + 1}};
  if (has_load) {
    image.categories_with_load = image.categories;
  }
  sendcheck_load_image(&image);
}

// Calls a category's only method as a function. A send would initialize and fill a cache.
HELPER Result call_category(const char* name, id receiver) {
  const CategoryRecord* category = original(name);
  MethodList* list =
      category->instance_methods != NULL ? category->instance_methods : category->class_methods;
  return ((Result(*)(id, SEL))(void*)methods_of(list)->imp)(receiver, NULL);
}
