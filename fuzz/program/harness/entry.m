// ---- Harness: the scenario's classes, and what every IMP does ----

// A name of the scenario, and the class that has it at present.
typedef struct {
  const char* name;
  const char* runtime_name;
  Class cls;
  id instance;
  bool is_allocated;
} Subject;

extern Subject* const scenario_classes[]; // Ends with null.

typedef uintptr_t Result;
typedef Result (*Function)(id self, SEL selector, SEL argument);
typedef BOOL (*Body)(Subject* self_class, SEL sel);

// What every IMP but a resolver returns, so that a send can be seen to hand it back.
static const Result imp_result = 0x5e9dc4ec5e9dc401;
static bool imp_result_is_due;

// While this is set, an IMP only stores its name there.
static const char** name_wanted;

// Reads the record itself, since a call might realize the class.
static Class metaclass(Class cls) {
  return ((struct sendcheck_class*)(void*)cls)->isa;
}

HELPER id instance(Subject* subject) {
  if (subject->instance == nil) {
    Class* isa = allocated(malloc(sizeof *isa));
    *isa = subject->cls;
    subject->instance = (id)(void*)isa;
  }
  return subject->instance;
}

typedef struct {
  Subject* of;
  const char* kind;
} Receiver;

static Receiver receiver_of(id object) {
  for (Subject* const* each = scenario_classes; object != nil && *each != NULL; ++each) {
    if (object == (*each)->instance) {
      return (Receiver){*each, "instance of"};
    }
    if (object == (id)(*each)->cls) {
      return (Receiver){*each, "class"};
    }
    if ((*each)->cls != Nil && object == (id)metaclass((*each)->cls)) {
      return (Receiver){*each, "metaclass"};
    }
  }
  static Subject stranger = {.name = "(unknown)"};
  return (Receiver){&stranger, "object"};
}

static bool is_named(SEL selector, const char* name) {
  return strcmp(sel_getName(selector), name) == 0;
}

static Result forward_handler(id self, SEL selector, SEL argument);

static void catch_forwards(void) {
  objc_setForwardHandler((void*)forward_handler, NULL);
}

static Result enter(const char* imp, Body body, id self, SEL selector, SEL argument) {
  if (name_wanted != NULL) {
    *name_wanted = imp;
    return 0;
  }
  if (progress.step < scenario_leading_loads) {
    catch_forwards(); // A +load can send messages before main.
  }
  const bool is_resolver =
      is_named(selector, "resolveInstanceMethod:") || is_named(selector, "resolveClassMethod:");
  // The argument is garbage unless this is a resolver's selector.
  const bool resolves = is_resolver && argument != NULL;
  const Receiver receiver = receiver_of(self);
  observe(formatted("%s %s gets %s%s%s and runs %s", receiver.kind, receiver.of->name,
                    sel_getName(selector), resolves ? " for " : "",
                    resolves ? sel_getName(argument) : "", imp));
  add_to_outcome(formatted("%s(%s)", imp, receiver.of->name));

  BOOL claim = YES;
  if (++progress.entries <= scenario_bodies_per_step && body != NULL) {
    ++progress.depth;
    claim = body(receiver.of, resolves ? argument : selector);
    --progress.depth;
  }
  // The runtime sends these itself, perhaps on the way to an IMP of its own that returns nothing.
  imp_result_is_due =
      !is_resolver && !is_named(selector, "initialize") && !is_named(selector, "load");
  return resolves ? (Result)claim : imp_result;
}

static Result forward_handler(id self, SEL selector, SEL argument) {
  return enter("forward", NULL, self, selector, argument);
}

// Each compiled method is a function of its own, so an address does not tell which IMP it is.
static const char* name_of_imp(IMP imp) {
  const char* name = "nil";
  if (imp != NULL) {
    name = "the runtime's own";
    name_wanted = &name;
    ((Function)(void*)imp)(nil, NULL, NULL);
    name_wanted = NULL;
  }
  return name;
}

// Takes what a send gave.
HELPER void sent(Result result) {
  if (imp_result_is_due && result != imp_result) {
    observe(formatted("the send gives a value that no IMP returned"));
  }
  imp_result_is_due = false;
}

HELPER void sent_to_nil(Result result) {
  answer_with(result == 0 ? "nil" : "not zero");
}
