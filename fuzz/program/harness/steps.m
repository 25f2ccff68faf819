// ---- Harness: the steps that call the runtime's functions ----

static const char method_types[] = "Q24@0:8:16";

static Class side_of(Subject* subject, char side) {
  return side == '+' ? metaclass(subject->cls) : subject->cls;
}

static Method find_method(Subject* subject, char side, SEL selector) {
  return (side == '+' ? class_getClassMethod : class_getInstanceMethod)(subject->cls, selector);
}

static void gave_back(IMP old) {
  observe(formatted("the old IMP is %s", name_of_imp(old)));
}

HELPER void allocate_class(Subject* subject, Class superclass) {
  subject->cls = objc_allocateClassPair(superclass, subject->runtime_name, 0);
  subject->is_allocated = true;
  if (subject->cls == Nil) {
    observe(formatted("class %s is not available", subject->name));
  }
}

HELPER void dispose_class(Subject* subject) {
  objc_disposeClassPair(subject->cls);
  if (subject->is_allocated) {
    free((void*)subject->instance);
    *subject = (Subject){.name = subject->name, .runtime_name = subject->runtime_name};
  }
}

HELPER void make_caches_constant(Class cls, Class fallback) {
  sendcheck_make_cache_constant(cls, fallback);
  sendcheck_make_cache_constant(metaclass(cls), fallback == Nil ? Nil : metaclass(fallback));
}

HELPER void add_method(Subject* subject, char side, SEL selector, Function imp) {
  answer(class_addMethod(side_of(subject, side), selector, (IMP)(void*)imp, method_types));
}

HELPER void replace_method(Subject* subject, char side, SEL selector, Function imp) {
  gave_back(class_replaceMethod(side_of(subject, side), selector, (IMP)(void*)imp, method_types));
}

HELPER void set_method(Subject* subject, char side, SEL selector, Function imp) {
  Method method = find_method(subject, side, selector);
  gave_back(method == NULL ? NULL : method_setImplementation(method, (IMP)(void*)imp));
}

HELPER void exchange_methods(Subject* subject, char side, SEL selector, Subject* other,
                             char other_side, SEL other_selector) {
  Method left = find_method(subject, side, selector);
  method_exchangeImplementations(left, find_method(other, other_side, other_selector));
}

HELPER void reparent_class(Subject* subject, Subject* superclass) {
  const Receiver old = receiver_of((id)class_setSuperclass(subject->cls, superclass->cls));
  observe(formatted("the old superclass is %s %s", old.kind, old.of->name));
}

HELPER void responds(Subject* subject, char side, SEL selector) {
  answer(class_respondsToSelector(side_of(subject, side), selector));
}

HELPER void register_selectors(unsigned count) {
  static unsigned registered;
  while (count-- > 0) {
    char* name = formatted("pad#%u", ++registered); // No scenario can spell a name with '#'.
    sel_registerName(name);
    free(name);
  }
}

HELPER Result by_send(id receiver, SEL selector) {
  return ((Function)(void*)objc_msgSend)(receiver, selector, NULL);
}

HELPER Result by_lookup(id receiver, SEL selector) {
  return ((Function)(void*)objc_msgLookup(receiver, selector))(receiver, selector, NULL);
}

static Class isa_of(id receiver) {
  return *(Class*)(void*)receiver;
}

HELPER Result by_call(id receiver, SEL selector) {
  IMP imp = class_getMethodImplementation(isa_of(receiver), selector);
  return ((Function)(void*)imp)(receiver, selector, NULL);
}

typedef Result (*SuperFunction)(struct objc_super*, SEL selector, SEL argument);

HELPER Result by_super(id receiver, SEL selector) {
  struct objc_super start = {receiver, isa_of(receiver)};
  return ((SuperFunction)(void*)objc_msgSendSuper2)(&start, selector, NULL);
}

HELPER Result by_rawsuper(id receiver, SEL selector) {
  struct objc_super start = {receiver, class_getSuperclass(isa_of(receiver))};
  return ((SuperFunction)(void*)objc_msgSendSuper)(&start, selector, NULL);
}

static void begin_run(void) {
  catch_forwards();
  while (progress.step < scenario_leading_loads) {
    end_step();
  }
}

static int end_run(void) {
  printf("%zu steps agree with the model\n", scenario_step_count);
  return 0;
}
