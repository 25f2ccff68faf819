// Bodies that run while the runtime is in the middle of something.
#include "fuzz/generate/motifs.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

// An IMP that takes these steps, with a few random ones mixed in.
ImpId imp_around(Writer& out, std::vector<Action> actions) {
  while (out.random().one_in(3)) {
    const auto where = static_cast<std::ptrdiff_t>(out.random().between(0, actions.size()));
    actions.insert(actions.begin() + where, out.body_step());
  }
  return out.imp_with_body(std::move(actions));
}

ClassId parent_near(Writer& out, ClassId near) {
  return out.sketch().is_finished(near) && !out.random().one_in(4) ? near : no_class;
}

} // namespace

void write_initializers(Writer& out) {
  Random& random = out.random();
  const Method method = out.some_method();
  const ClassId base = parent_near(out, out.some_class());
  // New classes, since the old ones have mostly been initialized already.
  std::vector<ClassId> family(random.between(1, 4));
  for (ClassId& member : family) {
    member = out.new_class();
  }
  const auto some_member = [&] { return random.one_in(3) ? self_class : random.pick(family); };
  for (std::size_t index = 0; index < family.size(); ++index) {
    std::vector<Entry> entries = out.some_entries(2);
    if (index == 0 || random.one_in(2)) {
      std::vector<Action> body;
      if (!random.one_in(4)) {
        body.emplace_back(Send{some_member(), method});
      }
      if (random.one_in(2)) {
        body.push_back(out.change(some_member(), method));
        body.push_back(Action(body.front()));
      }
      entries.push_back({initialize_method, imp_around(out, std::move(body))});
    }
    if (random.one_in(4)) {
      entries.push_back({resolver_for(method.side), out.some_imp()});
    }
    const ClassId parent =
        index == 0 ? base : family[random.one_in(3) ? random.below(index) : index - 1];
    out.write(LoadClass{family[index], parent, std::move(entries)});
  }
  if (random.one_in(4)) {
    out.write(out.change(random.pick(family), random.one_in(2) ? initialize_method : method));
  }
  out.write(out.message(random.pick(family), method));
  for (const ClassId member : family) {
    out.write(out.message(member, method));
  }
}

void write_resolver(Writer& out) {
  Random& random = out.random();
  const ClassId receiver = out.some_class();
  const Method missing{out.some_side(),
                       random.one_in(3) ? out.some_selector() : out.new_selector()};
  const ClassId given_to = random.one_in(2) ? self_class : out.relative_of(receiver);
  const Method given{random.one_in(5) ? out.some_side() : missing.side, current_selector};

  std::vector<Action> body;
  if (random.one_in(2)) {
    body.emplace_back(Add{given_to, {given, out.some_imp()}});
  } else if (!random.one_in(4)) {
    body.push_back(out.change(given_to == self_class ? receiver : given_to, given));
  }
  if (random.one_in(8)) {
    body.emplace_back(Send{self_class, given});
  }
  if (random.one_in(3)) {
    body.emplace_back(Return{false});
  }
  const Entry resolver{resolver_for(random.one_in(4) ? Side::instance : missing.side),
                       imp_around(out, std::move(body))};

  // A miss from before the resolver existed may stay remembered (rule 45).
  if (random.one_in(4)) {
    out.write(out.message(receiver, missing));
  }
  out.write_method(out.ancestor_or_self(receiver), resolver);
  out.write(random.one_in(6) ? out.change(receiver, missing) : out.message(receiver, missing));
  out.write(out.message(receiver, missing));
  if (random.one_in(2)) {
    out.write(out.message(out.relative_of(receiver), missing));
  }
}

void write_nested_loads(Writer& out) {
  Random& random = out.random();
  const ClassId old = out.finished_class();
  const Method method = out.method_for(old);
  const auto list = [&] {
    std::vector<Entry> entries = out.some_entries(2);
    if (!random.one_in(4)) {
      entries.push_back({load_method, imp_around(out, {})});
    }
    return entries;
  };
  std::vector<ClassId> classes{old};
  std::vector<Action> body;
  for (std::size_t left = random.between(1, 4); left != 0; --left) {
    const ClassId known = random.pick(classes);
    if (random.one_in(2)) {
      body.emplace_back(LoadCategory{known, list()});
    } else if (classes.push_back(out.new_class()); random.one_in(4)) {
      body.emplace_back(Allocate{classes.back(), known});
      body.emplace_back(Register{classes.back()});
    } else {
      body.emplace_back(LoadClass{classes.back(), known, list()});
    }
    if (random.one_in(2)) {
      body.emplace_back(Send{random.pick(classes), method});
    }
  }
  // Each of these runs once, so the classes inside are defined once.
  const Entry entry{random.one_in(3) ? initialize_method : load_method,
                    imp_around(out, std::move(body))};
  const ClassId outer = out.new_class();
  out.write(LoadClass{outer, parent_near(out, old), {entry}});
  out.write(Send{outer, method});
  out.write(out.message(old, method));
}

void write_method_with_body(Writer& out) {
  const ClassId receiver = out.some_class();
  const ClassId holder = out.ancestor_or_self(receiver);
  const Method method = out.method_for(receiver);
  const bool calls_super = out.sketch().superclass(holder) != no_class && out.random().one_in(3);
  const Action inner =
      calls_super ? Send{holder, {method.side, current_selector}, Route::super} : out.body_step();
  out.write_method(holder, {method, imp_around(out, {inner})});
  out.write(out.message(receiver, method));
  out.write(out.message(receiver, method));
}

void write_inside_callback(Writer& out, Action action, ClassId near) {
  const Method trigger{out.some_side(), out.new_selector()};
  const std::array callbacks{initialize_method, resolver_for(trigger.side), load_method, trigger};
  const Entry entry{out.random().pick(callbacks), imp_around(out, {std::move(action)})};
  const ClassId host = out.new_class();
  out.write(LoadClass{host, parent_near(out, near), {entry}});
  if (entry.method != load_method) {
    out.write(Send{host, trigger});
  }
}

} // namespace sendcheck::fuzz
