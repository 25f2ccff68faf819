#include "fuzz/program/step_writer.h"

#include "fuzz/program/c_string.h"
#include "scenario/parts.h"

#include <fmt/format.h>

#include <algorithm>

namespace sendcheck::fuzz::objc {

using namespace scenario;

namespace {

std::string root_interface(const std::string& name) {
  return fmt::format("ROOT_CLASS\n@interface {} {{\n  Class isa;\n}}\n@end\n", name);
}

std::string subclass_interface(const std::string& name, const std::string& superclass) {
  return fmt::format("@interface {} : {}\n@end\n", name, superclass);
}

// `sel` exists only in bodies.
const char* current_selector_for(std::span<const Entry> entries) {
  const auto uses_it = [](const Entry& entry) { return entry.method.selector == current_selector; };
  return std::ranges::any_of(entries, uses_it) ? "sel" : "NULL";
}

} // namespace

std::string StepWriter::statement(const Step& step) {
  if (plan_.loads_at_start(step)) {
    define_at_start(step.action);
    return fmt::format("// {} was loaded at start-up.",
                       spelling_.class_name(target_of(step.action)));
  }
  const auto install = [&](const char* function, const auto& kind) {
    return fmt::format("{}({}, {});", function, arguments(kind.target, kind.entry.method),
                       spelling_.function(kind.entry.imp));
  };
  return std::visit(
      Overloaded{
          [&](const LoadClass& kind) { return code(kind); },
          [&](const LoadCategory& kind) { return code(kind); },
          [&](const Send& kind) { return code(kind); },
          [&](const Add& kind) { return install("add_method", kind); },
          [&](const Replace& kind) { return install("replace_method", kind); },
          [&](const Set& kind) { return install("set_method", kind); },
          [&](const Allocate& kind) {
            return fmt::format("allocate_class({}, {});", spelling_.subject(kind.target),
                               spelling_.class_value(kind.superclass));
          },
          [&](const Register& kind) {
            return fmt::format("objc_registerClassPair({});", spelling_.class_value(kind.target));
          },
          [&](const Dispose& kind) {
            return fmt::format("dispose_class({});", spelling_.subject(kind.target));
          },
          [&](const Exchange& kind) {
            return fmt::format("exchange_methods({}, {});", arguments(kind.target, kind.method),
                               arguments(kind.other, kind.other_method));
          },
          [&](const Reparent& kind) {
            return fmt::format("reparent_class({}, {});", spelling_.subject(kind.target),
                               spelling_.subject(kind.superclass));
          },
          [&](const Flush& kind) {
            return fmt::format("_objc_flush_caches({});", spelling_.class_value(kind.target));
          },
          [&](const Constant& kind) {
            return fmt::format("make_caches_constant({}, {});", spelling_.class_value(kind.target),
                               spelling_.class_value(kind.fallback));
          },
          [&](const PadSelectors& kind) {
            return fmt::format("register_selectors({});", kind.count);
          },
          [&](const OrderSelectors& kind) {
            std::string text;
            for (const SelectorId id : kind.selectors) {
              text += fmt::format("{}(void){};", text.empty() ? "" : " ", spelling_.selector(id));
            }
            return text;
          },
          [&](const Responds& kind) {
            return fmt::format("responds({});", arguments(kind.target, kind.method));
          },
          [&](const Return& kind) {
            return fmt::format("claim = {};", kind.result ? "YES" : "NO");
          }},
      step.action);
}

std::string StepWriter::definitions() const {
  if (stand_ins_.empty()) {
    return at_start_ + super_sends_;
  }
  return fmt::format("{}{}// Stand-ins. A step loads a copy of the record, with the real names and "
                     "links.\n\n{}@implementation Holder\n@end\n\n{}",
                     at_start_, super_sends_, root_interface("Holder"), stand_ins_);
}

std::string StepWriter::code(const LoadClass& step) {
  const std::string name = new_name("StandIn");
  const std::string interface =
      step.superclass == no_class ? root_interface(name) : subclass_interface(name, "Holder");
  return fmt::format("load_class({}, {}, {});", spelling_.subject(step.target),
                     spelling_.subject(step.superclass),
                     define_stand_in(name, step.entries, interface, name));
}

std::string StepWriter::code(const LoadCategory& step) {
  if (step.entries.empty()) {
    return "// The compiler emits nothing for an empty category.";
  }
  const std::string name = new_name("StandIn");
  return fmt::format("load_category({}, {});", spelling_.subject(step.target),
                     define_stand_in(name, step.entries, "", "Holder (" + name + ')'));
}

std::string StepWriter::code(const Send& step) {
  const auto [side, selector] = step.method;
  const bool is_nil = step.target == no_class;
  const LoadClass* compiled = plan_.start_class(step.target);
  const std::string receiver = is_nil ? "(id)nil"
                               : side == Side::meta
                                   ? "(id)" + spelling_.class_value(step.target)
                                   : "instance(" + spelling_.subject(step.target) + ')';
  std::string call;
  if (step.route == Route::send && spelling_.is_plain(selector)) {
    const bool by_name = compiled != nullptr && side == Side::meta;
    call = message(by_name ? spelling_.class_name(step.target) : receiver, names_[selector]);
  } else if (step.route == Route::super && spelling_.is_plain(selector) && compiled != nullptr &&
             compiled->superclass != no_class) {
    call = fmt::format("call_category(\"{}\", {})", define_super_send(step), receiver);
  } else {
    call = fmt::format("by_{}({}, {})", keyword(step), receiver, spelling_.selector(selector));
  }
  return fmt::format("{}({});", is_nil ? "sent_to_nil" : "sent", call);
}

void StepWriter::define_at_start(const Action& action) {
  std::string name = spelling_.class_name(target_of(action));
  if (const auto* added = std::get_if<LoadClass>(&action); added == nullptr) {
    name += " (" + new_name("Category") + ')';
  } else if (added->superclass == no_class) {
    at_start_ += root_interface(name) + "@interface " + name + " (Messages) <Messages>\n@end\n";
  } else {
    at_start_ += subclass_interface(name, spelling_.class_name(added->superclass));
  }
  at_start_ += "@implementation " + name + '\n';
  for (const Entry& entry : entries_of(action)) {
    at_start_ += method(entry, names_[entry.method.selector]);
  }
  at_start_ += "@end\n\n";
}

// Returns the last three arguments of the harness's load_class and load_category.
std::string StepWriter::define_stand_in(const std::string& name, std::span<const Entry> entries,
                                        const std::string& interface,
                                        const std::string& implementation) {
  const std::vector<bool> keeps_name = plan_.keeps_name(entries);
  std::string methods;
  std::string table;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const auto [side, selector] = entries[index].method;
    // The loader would call a stand-in's own +load at start-up.
    const bool is_load = side == Side::meta && selector == load_selector;
    const std::string compiled_as =
        keeps_name[index] && !is_load ? names_[selector] : fmt::format("Entry{}:", index);
    methods += method(entries[index], compiled_as);
    table += fmt::format("    {{'{}', \"{}\", {}}},\n", sign(side), compiled_as,
                         is_named(selector) ? c_string(names_[selector]) : "NULL");
  }
  stand_ins_ += fmt::format("{}@implementation {}\n{}@end\n"
                            "static const Entry {}_entries[] = {{\n{}    {{0, NULL, NULL}}}};\n\n",
                            interface, implementation, methods, name, table);
  return fmt::format("\"{0}\", {0}_entries, {1}", name, current_selector_for(entries));
}

// `super` can only be written inside a method of the class. Returns that method's category.
std::string StepWriter::define_super_send(const Send& step) {
  std::string name = new_name("Super");
  super_sends_ += fmt::format("@implementation {} ({})\n{} {{ return {}; }}\n@end\n\n",
                              spelling_.class_name(step.target), name,
                              method_heading(step.method.side, spelling_.unused_selector(name)),
                              message("super", names_[step.method.selector]));
  return name;
}

std::string StepWriter::new_name(const std::string& stem) {
  return stem + std::to_string(++names_made_);
}

std::string StepWriter::method(const Entry& entry, const std::string& name) const {
  return fmt::format("{} {{ return {}(self, _cmd, {}); }}\n",
                     method_heading(entry.method.side, name), spelling_.function(entry.imp),
                     name.ends_with(':') ? "argument" : "NULL");
}

std::string StepWriter::arguments(ClassId target, Method method) const {
  return fmt::format("{}, '{}', {}", spelling_.subject(target), sign(method.side),
                     spelling_.selector(method.selector));
}

} // namespace sendcheck::fuzz::objc
