#include "fuzz/program/program.h"

#include "fuzz/program/step_queries.h"
#include "fuzz/program/c_string.h"
#include "scenario/parts.h"
#include "scenario/printer.h"

#include <fmt/format.h>

#include <algorithm>

namespace sendcheck::fuzz::evidence {

using namespace scenario;

namespace {

constexpr std::string_view reporting = R"c(static void note(const char *format, ...) {
  char text[sizeof got];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  strncat(got, *got ? "; " : "", sizeof got - strlen(got) - 1);
  strncat(got, text, sizeof got - strlen(got) - 1);
}

static void finish(int fault) {
  note(fault == SIGALRM ? "hangs" : fault ? "crashes (%s)" : "returns", strsignal(fault));
  dprintf(1, "expected: %s\ngot:      %s\n", expected, got);
  _exit(@DIFFERS);
}

/* From here on, a crash or a hang is reported too. */
static void watch(void) {
  static char stack[1 << 17];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (int *fault = (int[]){SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGALRM, 0}; *fault; fault++)
    sigaction(*fault, &(struct sigaction){.sa_handler = finish, .sa_flags = SA_ONSTACK}, NULL);
  alarm(2);
  got[0] = 0;
}
)c";

constexpr std::string_view allocation =
    R"(#define NEW_COPY(value) memcpy(malloc(sizeof(value)), &(value), sizeof(value))
#define NEW(type, ...) NEW_COPY(((type){__VA_ARGS__}))
#define COUNTED(array) sizeof(array) / sizeof *(array), (array)
#define METHODS(...) methods(COUNTED(((struct method[]){__VA_ARGS__})))
)";

Checks checks_for(const Diagnosis& diagnosis) {
  const auto either_is = [&](Event::Kind kind) {
    return diagnosis.expected.kind == kind || diagnosis.actual.kind == kind;
  };
  return {either_is(Event::Kind::old_imp) || either_is(Event::Kind::old_superclass),
          either_is(Event::Kind::wrong_result), either_is(Event::Kind::refused)};
}

class Writer {
public:
  Writer(const Scenario& scenario, const Verdict& verdict, const Diagnosis& diagnosis,
         const Dialect& dialect, Language language)
      : scenario_(scenario), verdict_(verdict), diagnosis_(diagnosis), dialect_(dialect),
        is_objc_(language == Language::objective_c), checks_(checks_for(diagnosis)),
        statements_(scenario, language, checks_), names_(statements_.names()),
        bodies_(bodies_by_imp(scenario)), has_resolvers_(any_step(scenario, names_resolver)) {}

  Program write() {
    // These come first, as they decide which helpers are needed.
    const std::string main = main_function();
    const std::string classes = is_objc_ ? implementations() : "";
    const std::string imps = functions();
    // A step that has gone wrong may go on to crash or hang, of which a verdict says nothing.
    const std::string ending = verdict_.symptom == Symptom::hang                 ? "hangs"
                               : verdict_.symptom == Symptom::crash              ? "crashes"
                               : verdict_.divergence() == verdict_.actual.size() ? "returns"
                                                                                 : "";
    return {includes() + reporter() + entry_recorder() + loaders() + senders() + declarations() +
                imps + classes + main,
            log_of(verdict_.actual) + ending};
  }

private:
  // What note() collects for these events, up to the word for how the step ended.
  [[nodiscard]] std::string log_of(const Trace& events) const {
    std::string text;
    for (const Event& event : events) {
      const bool is_old_value =
          event.kind == Event::Kind::old_imp || event.kind == Event::Kind::old_superclass;
      text += is_old_value && !checks_.old_values ? "" : describe(names_, event) + "; ";
    }
    return text;
  }

  [[nodiscard]] std::string_view parameters() const {
    return has_resolvers_ ? "id self, SEL _cmd, SEL missing" : "id self, SEL _cmd";
  }
  [[nodiscard]] std::string_view no_argument() const { return has_resolvers_ ? ", NULL" : ""; }
  // A compiled method has no address that C could name, so it is asked for its name.
  [[nodiscard]] bool asks_old_imps() const { return is_objc_ && checks_.old_values; }
  [[nodiscard]] bool guards_bodies() const {
    return asks_old_imps() || diagnosis_.reaches_body_limit;
  }

  [[nodiscard]] std::string includes() const {
    std::string text;
    for (const std::string_view header : dialect_.headers) {
      text += header.empty() ? "" : fmt::format("#include <{}>\n", header);
    }
    for (const char* header : {"signal", "stdarg", "stdio", "stdlib", "string", "unistd"}) {
      text += fmt::format("#include <{}.h>\n", header);
    }
    return text + '\n';
  }

  [[nodiscard]] std::string reporter() const {
    std::string text;
    std::string differs;
    std::size_t longest = log_of(verdict_.actual).size();
    for (std::size_t index = 0; index < diagnosis_.lawful.size(); ++index) {
      const std::string name = index == 0 ? "expected" : fmt::format("also_right_{}", index);
      const std::string log = log_of(diagnosis_.lawful[index]) + "returns";
      text += fmt::format("static const char {}[] = {};\n", name, c_string(log));
      differs += fmt::format("{}strcmp(got, {}) != 0", index == 0 ? "" : " && ", name);
      longest = std::max(longest, log.size());
    }
    std::string functions(reporting);
    functions.replace(functions.find("@DIFFERS"), sizeof "@DIFFERS" - 1, differs);
    return fmt::format("{}static char got[{}];\n\n{}\n", text, (longest / 1000 + 2) * 1000,
                       functions);
  }

  [[nodiscard]] std::string entry_recorder() const {
    // Only objc4's rules send to a metaclass (rule 24), and only this project's runtime has them.
    const bool to_metaclass = has_resolvers_ && dialect_.has_super_send;
    std::string text = "static Class class_of(id self) {\n";
    if (to_metaclass) {
      for (const std::string& name : names_.classes) {
        text +=
            fmt::format("  if ({0} && self == (id)object_getClass((id){0})) return {0};\n", name);
      }
    }
    text += "  return class_isMetaClass(object_getClass(self)) ? (Class)self : "
            "object_getClass(self);\n}\n\n";
    if (has_resolvers_) {
      text += R"(static int resolves(SEL _cmd, SEL missing) {
  return missing && (strcmp(sel_getName(_cmd), "resolveInstanceMethod:") == 0 ||
                     strcmp(sel_getName(_cmd), "resolveClassMethod:") == 0);
}

)";
    }
    text += fmt::format("static long ran(const char *imp, {}) {{\n", parameters());
    if (asks_old_imps()) {
      text += "  if (!self) { /* Called by old_imp(). */\n"
              "    note(\"the old IMP is given as %s\", imp);\n    return 0;\n  }\n";
    }
    if (has_resolvers_) {
      text += "  char argument[sizeof got] = \"\";\n  if (resolves(_cmd, missing))\n    "
              "snprintf(argument, sizeof argument, \"@selector(%s)\", sel_getName(missing));\n";
    }
    text += fmt::format(
        "  note(\"%c[%s{} %s{}] %s%s\", object_getClass(self) == class_of(self) ? '-' : '+',\n"
        "       class_getName(class_of(self)),{} sel_getName(_cmd),{}\n"
        "       imp ? \"runs \" : \"is forwarded\", imp ? imp : \"\");\n  return {};\n}}\n\n",
        to_metaclass ? "%s" : "", has_resolvers_ ? "%s" : "",
        to_metaclass ? "\n       self != (id)class_of(self) && object_getClass(self) != "
                       "class_of(self) ? \"'s metaclass\" : \"\",\n      "
                     : "",
        has_resolvers_ ? " argument," : "",
        diagnosis_.reaches_body_limit
            ? fmt::format("++entries <= {} /* Ends the recursion. */", limits::bodies_per_step)
            : "1");
    text += fmt::format("static long forwarded({}) {{ ran(NULL, self, _cmd{}); return 1; }}\n",
                        parameters(), has_resolvers_ ? ", missing" : "");
    if (dialect_.has_forward_hook) {
      text += "static IMP forward_hook(id receiver, SEL selector) { return (IMP)forwarded; }\n";
    }
    return variables() + text + '\n';
  }

  [[nodiscard]] std::string variables() const {
    std::string text;
    for (std::size_t index = 0; index < names_.classes.size(); ++index) {
      text += (index == 0 ? "static Class " : ", ") + statements_.variable(id_at<ClassId>(index));
    }
    text += text.empty() ? "" : ";\n";
    text += diagnosis_.reaches_body_limit ? "static int entries;\n" : "";
    text += any_step(scenario_, is<PadSelectors>) ? "static int padding;\n" : "";
    return text + '\n';
  }

  [[nodiscard]] std::string loaders() const {
    const bool classes = statements_.uses(Helper::load_class);
    const bool categories = statements_.uses(Helper::load_category);
    if (!classes && !categories) {
      return {};
    }
    return fmt::format("{}\n{}\n", allocation, dialect_.methods) +
           (classes ? fmt::format("{}\n", dialect_.load_class) : "") +
           (categories ? fmt::format("{}\n", dialect_.load_category) : "");
  }

  [[nodiscard]] std::string senders() const {
    std::string text;
    if (statements_.uses(Helper::instance)) {
      // Runtimes disagree on whether a root that no compiler laid out has room for its isa.
      text += is_objc_ && !any_step(scenario_, is<Allocate>)
                  ? "static id instance(Class cls) { return class_createInstance(cls, 0); }\n\n"
                  : "static id instance(Class cls) { return memcpy(malloc(sizeof cls), &cls, "
                    "sizeof cls); }\n\n";
    }
    const auto sender = [&](Helper helper, std::string_view name, std::string_view imp,
                            std::string_view start = {}) {
      if (!statements_.uses(helper)) {
        return;
      }
      text += fmt::format(
          "static long {}(id receiver, SEL selector) {{\n{}"
          "  long (*imp)(id, SEL{}) = (void *){};\n  return imp({}, selector{});\n}}\n\n",
          name,
          start.empty() ? "" : fmt::format("  struct objc_super from = {{receiver, {}}};\n", start),
          has_resolvers_ ? ", SEL" : "", imp,
          !start.empty() && dialect_.has_super_send ? "(id)&from" : "receiver", no_argument());
    };
    constexpr std::string_view above = "class_getSuperclass(object_getClass(receiver))";
    constexpr std::string_view lookup_super = "objc_msg_lookup_super(&from, selector)";
    const bool is_apple = dialect_.has_super_send;
    sender(Helper::send, "send", dialect_.send);
    sender(Helper::lookup, "look_up_and_call", dialect_.lookup);
    sender(Helper::call, "get_and_call",
           "class_getMethodImplementation(object_getClass(receiver), selector)");
    sender(Helper::super, "send_super", is_apple ? "objc_msgSendSuper2" : lookup_super,
           is_apple ? "object_getClass(receiver)" : above);
    sender(Helper::raw_super, "send_raw_super", is_apple ? "objc_msgSendSuper" : lookup_super,
           above);
    if (statements_.uses(Helper::answer)) {
      text += "static void answer(BOOL yes) { note(\"the answer is %s\", yes ? \"yes\" : \"no\"); "
              "}\n\n";
    }
    return text;
  }

  [[nodiscard]] std::string declarations() const {
    const bool names_old_imps = statements_.uses(Helper::old_imp);
    std::string text;
    std::string choices;
    for (const ImpId imp : statements_.functions()) {
      if (!scenario_.bodies.empty() || (names_old_imps && !is_objc_)) {
        text += fmt::format("static long {}({});\n", names_[imp], parameters());
      }
      choices += fmt::format("old == (IMP){0} ? \"{0}\" : ", names_[imp]);
    }
    text += text.empty() ? "" : "\n";
    if (!names_old_imps) {
      return text;
    }
    text += "static void old_imp(IMP old) {\n";
    text += is_objc_
                ? fmt::format("  long (*imp)(id, SEL{}) = (void *)old;\n"
                              "  if (imp) imp(nil, NULL{});\n"
                              "  else note(\"the old IMP is given as nil\");\n",
                              has_resolvers_ ? ", SEL" : "", no_argument())
                : fmt::format("  note(\"the old IMP is given as %s\", {}old ? {} : \"nil\");\n",
                              choices, c_string(names_[runtime_imp]));
    return text + "}\n\n";
  }

  std::string indented(const Action& action, bool observed) {
    std::string text;
    for (const std::string& line : statements_.of(action, observed)) {
      text += "  " + line + '\n';
    }
    return text;
  }

  // From the opening brace on. A compiled method has `missing` only if it is a resolver.
  std::string definition(ImpId imp, bool has_missing) {
    const std::string entry = fmt::format("ran(\"{}\", self, _cmd{})", names_[imp],
                                          has_missing ? ", missing" : no_argument());
    const Body* body = bodies_[index_of(imp)];
    if (body == nullptr) {
      return guards_bodies() ? "{ " + entry + "; return 1; }\n" : "{ return " + entry + "; }\n";
    }
    std::string text =
        guards_bodies() ? "{\n  if (!" + entry + ") return 1;\n" : "{\n  " + entry + ";\n";
    if (std::ranges::any_of(body->steps, [](const Step& step) {
          return mentions(step.action, current_selector);
        })) {
      text += has_missing ? "  SEL sel = resolves(_cmd, missing) ? missing : _cmd;\n"
                          : "  SEL sel = _cmd;\n";
    }
    bool result = true;
    for (const Step& step : body->steps) {
      text += indented(step.action, true);
      result = is<Return>(step.action) ? std::get<Return>(step.action).result : result;
    }
    return text + (result || !has_missing ? "  return 1;\n}\n"
                                          : "  return !resolves(_cmd, missing);\n}\n");
  }

  // A body may name further IMPs, so this goes on until all that are named are written.
  std::string functions() {
    std::string text;
    for (std::set<ImpId> written; written != statements_.functions();) {
      for (const ImpId imp : std::set(statements_.functions())) {
        if (written.insert(imp).second) {
          text += fmt::format("static long {}({}) {}", names_[imp], parameters(),
                              definition(imp, has_resolvers_));
        }
      }
    }
    return text.empty() ? text : text + '\n';
  }

  std::string implementations() {
    std::string text;
    std::size_t categories = 0;
    for (const Step& step : scenario_.steps) {
      if (!is<LoadClass, LoadCategory>(step.action)) {
        continue;
      }
      std::string name = names_[target_of(step.action)];
      if (const auto* loaded = std::get_if<LoadClass>(&step.action); loaded == nullptr) {
        name += fmt::format(" (Category{})", ++categories);
        text += "@interface " + name + " @end\n";
      } else if (loaded->superclass == no_class) {
        text += "__attribute__((objc_root_class)) @interface " + name + " { Class isa; } @end\n";
      } else {
        text += "@interface " + name + " : " + names_[loaded->superclass] + " @end\n";
      }
      text += "@implementation " + name + '\n';
      for (const auto& [method, imp] : entries_of(step.action)) {
        const bool resolves = is_resolver(method.selector);
        text += fmt::format("{} (long){}{} {}", objc::sign(method.side), names_[method.selector],
                            resolves ? "(SEL)missing" : "", definition(imp, resolves));
      }
      text += "@end\n\n";
    }
    return text;
  }

  // Addresses decide sort order and collisions, so C registers selectors as the executor does.
  std::string register_selectors(const Action& action, std::set<SelectorId>& registered) {
    OrderSelectors fresh;
    for_each_part(action, [&](SelectorId id) {
      if (registered.insert(id).second) {
        fresh.selectors.push_back(id);
      }
    });
    return is<LoadClass, LoadCategory, Exchange>(action) ? indented(fresh, false) : "";
  }

  std::string main_function() {
    const bool keeps_order = !is_objc_ && (names_.selectors.size() > hook_selector_count + 1 ||
                                           any_step(scenario_, is<PadSelectors>));
    std::set<SelectorId> registered{initialize_selector, resolve_instance_selector,
                                    resolve_class_selector, load_selector};
    std::string text = "int main(void) {\n";
    text += dialect_.reset.empty() ? "" : fmt::format("  {}\n", dialect_.reset);
    text += dialect_.has_forward_hook ? "  __objc_msg_forward2 = forward_hook;\n"
                                      : "  objc_setForwardHandler((void *)forwarded, NULL);\n";
    if (keeps_order) {
      text += indented(OrderSelectors{{registered.begin(), registered.end()}}, false);
    }
    const std::size_t count = std::min(verdict_.step + 1, scenario_.steps.size());
    for (std::size_t index = 0; index < count; ++index) {
      const Action& action = scenario_.steps[index].action;
      text += keeps_order ? register_selectors(action, registered) : "";
      text += index == verdict_.step ? "\n  watch();\n" : "";
      text += diagnosis_.reaches_body_limit ? "  entries = 0;\n" : "";
      text += indented(action, index == verdict_.step);
    }
    if (verdict_.step >= count) {
      text +=
          "\n  watch();\n" + (dialect_.reset.empty() ? "" : fmt::format("  {}\n", dialect_.reset));
    }
    return text + "  finish(0);\n}\n";
  }

  const Scenario& scenario_;
  const Verdict& verdict_;
  const Diagnosis& diagnosis_;
  const Dialect& dialect_;
  bool is_objc_;
  Checks checks_;
  Statements statements_;
  const Names& names_;
  std::vector<const Body*> bodies_;
  bool has_resolvers_;
};

} // namespace

Program write_program(const Scenario& scenario, const Verdict& verdict, const Diagnosis& diagnosis,
                      const Dialect& dialect, Language language) {
  return Writer(scenario, verdict, diagnosis, dialect, language).write();
}

} // namespace sendcheck::fuzz::evidence
