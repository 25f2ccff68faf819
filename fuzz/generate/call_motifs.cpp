// Messages with signatures, IMPs that are no plain functions, and exceptions.
#include "fuzz/generate/motifs.h"

#include "fuzz/generate/shapes.h"
#include "scenario/parts.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

/// A method that nothing has yet, now and then with a signature.
Method fresh_method(Writer& out, std::size_t untyped_odds) {
  const Method method{out.some_side(), out.new_selector()};
  if (!out.random().one_in(untyped_odds)) {
    out.write(Declare{method, some_shape(out.random(), out.weights().profile())});
  }
  return method;
}

ImpId fresh_imp(Writer& out, std::size_t block_odds, std::vector<Action> body = {}) {
  const ImpId imp = body.empty() ? out.new_imp() : out.imp_with_body(std::move(body));
  if (out.random().one_in(block_odds)) {
    out.write(MakeBlock{imp});
  }
  return imp;
}

ClassId some_receiver(Writer& out, ClassId cls) {
  if (out.random().one_in(8) && out.weights().is_on("tagged"_step)) {
    const ClassId tagged = out.new_class();
    out.write(NewTagged{tagged, cls});
    return out.sketch().state(tagged) == Sketch::State::object ? tagged : cls;
  }
  return out.random().one_in(5) ? out.write_object(cls) : cls;
}

void write_by_any_route(Writer& out, ClassId receiver, Method method) {
  constexpr std::array routes{Route::send, Route::send,  Route::send,     Route::lookup,
                              Route::call, Route::super, Route::raw_super};
  if (out.random().one_in(8)) {
    out.write(out.random().one_in(2) ? Action(Save{receiver, method})
                                     : GetMethod{receiver, method});
    out.write(Invoke{receiver, method});
  } else {
    out.write(Send{receiver, method, out.random().pick(routes)});
  }
}

} // namespace

void write_typed_messages(Writer& out) {
  Random& random = out.random();
  const Method method = fresh_method(out, SIZE_MAX);
  // New classes, so that the first message has to wait for +initialize.
  for (std::size_t left = random.between(1, 3); left != 0; --left) {
    std::vector<Entry> entries;
    const std::size_t source = random.below(6);
    if (source < 3) {
      entries.push_back({method, fresh_imp(out, 5)});
    } else if (source == 3) {
      const Entry given{{method.side, current_selector}, fresh_imp(out, 8)};
      entries.push_back({resolver_for(method.side), out.imp_with_body({Add{self_class, given}})});
    }
    if (!random.one_in(4)) {
      entries.push_back({initialize_method, out.new_imp()});
    }
    const ClassId parent =
        out.write_class(random.one_in(3) ? out.finished_class() : no_class, entries);
    const ClassId receiver = some_receiver(out, out.write_class(parent, {}));
    for (std::size_t sends = random.between(2, 3); sends != 0; --sends) {
      write_by_any_route(out, receiver, method);
    }
  }
  if (random.one_in(2)) {
    out.write(Send{no_class, method, random.one_in(3) ? Route::lookup : Route::send});
  }
}

void write_retyping(Writer& out) {
  Random& random = out.random();
  const Method method{out.some_side(), out.new_selector()};
  CallShape shape = random.one_in(2) ? CallShape() : some_shape(random, out.weights().profile());
  if (random.one_in(4)) {
    out.write(SmallLists{true});
  }
  // Methods of one hierarchy must be called alike. Strangers need not be.
  const bool are_strangers = random.one_in(3);
  std::vector<std::pair<ClassId, CallShape>> holders;
  for (std::size_t left = some_size(random, 3, 12); left != 0; --left) {
    shape = are_strangers ? some_shape(random, out.weights().profile()) : respelled(shape, random);
    out.write(Declare{method, shape});
    const ClassId near = are_strangers || holders.empty() ? no_class : random.pick(holders).first;
    if (near != no_class && random.one_in(3)) {
      out.write(out.change(near, method));
      holders.emplace_back(near, shape);
    } else {
      holders.emplace_back(out.write_class(near, {{method, out.new_imp()}}), shape);
    }
    if (random.one_in(2)) {
      out.write(out.message(holders.back().first, method));
    }
  }
  for (const auto& [holder, own] : holders) {
    if (are_strangers || random.one_in(2)) {
      out.write(Declare{method, own});
    }
    out.write(out.message(holder, method));
    out.write(out.query(holder, method));
  }
}

void write_exception(Writer& out) {
  Random& random = out.random();
  const Method method = fresh_method(out, 2);
  const auto throwing = [&] {
    std::vector<Action> body;
    while (random.one_in(3)) {
      body.push_back(random.one_in(2) ? out.body_step() : Add{self_class, {method, out.new_imp()}});
    }
    body.emplace_back(Throw{});
    return body;
  };
  const std::array sources{initialize_method, initialize_method, resolver_for(method.side), method};
  std::vector<ClassId> family;
  for (std::size_t left = random.between(1, 3); left != 0; --left) {
    std::vector<Entry> entries;
    if (family.empty() || random.one_in(2)) {
      entries.push_back({random.pick(sources), fresh_imp(out, 10, throwing())});
    }
    for (const Method other : {method, initialize_method}) {
      if (random.one_in(2) && imp_for(entries, other) == no_imp) {
        entries.push_back({other, out.new_imp()});
      }
    }
    const bool is_root = family.empty() && random.one_in(2);
    family.push_back(out.write_class(is_root          ? no_class
                                     : family.empty() ? out.finished_class()
                                                      : family.back(),
                                     entries));
  }
  if (random.one_in(4)) {
    // A subclass throws while its superclass is still being initialized (rules 19 and 21).
    const ClassId below = out.new_class();
    const Send message{below, method};
    family.push_back(out.write_class(
        no_class, {{initialize_method, out.imp_with_body({Catch{}, message, message, message})},
                   {resolver_for(method.side), out.new_imp()}}));
    out.write(
        LoadClass{below, family.back(), {{initialize_method, out.imp_with_body(throwing())}}});
    out.write(Send{family.back(), method});
  }
  if (random.one_in(2)) {
    // The catch may itself be in a +initialize, which then goes on.
    const Method trigger{Side::meta, out.new_selector()};
    std::vector<Action> body{Catch{}, Send{family.back(), method},
                             Send{random.pick(family), method}};
    body.erase(body.begin(), body.begin() + (random.one_in(3) ? 1 : 0));
    const Entry entry{random.one_in(2) ? trigger : initialize_method, out.imp_with_body(body)};
    family.push_back(out.write_class(no_class, {entry}));
    out.write(Send{family.back(), trigger});
  }
  for (std::size_t left = family.size() + 2; left != 0; --left) {
    if (random.one_in(5)) {
      out.write(out.change(random.pick(family), method));
    }
    out.write(out.message(random.pick(family), method));
  }
}

void write_special_imp(Writer& out) {
  Random& random = out.random();
  const ClassId receiver = out.some_class();
  if (random.one_in(3)) {
    const Entry entry{random.one_in(2) ? fresh_method(out, 2) : out.method_for(receiver),
                      out.new_imp()};
    out.write(NameForwarder{entry.imp});
    out.write_method(out.ancestor_or_self(receiver),
                     {resolver_for(entry.method.side), out.new_imp()});
    out.write_method(out.ancestor_or_self(receiver), entry);
    out.write(out.message(receiver, entry.method));
    out.write(Responds{receiver, entry.method});
    out.write(out.change(receiver, entry.method));
    return out.write(out.message(receiver, entry.method));
  }
  // Trampolines come a page at a time, and in two kinds.
  std::vector<Method> methods(some_size(random, 3, 300));
  for (Method& method : methods) {
    method = methods.size() > 8 && !random.one_in(8) ? fresh_method(out, 1) : fresh_method(out, 3);
    out.write(Add{receiver, {method, fresh_imp(out, 1)}});
  }
  for (const Method method : {methods.front(), random.pick(methods), methods.back()}) {
    write_by_any_route(out, receiver, method);
  }
}

// How a real swizzle reaches the original.
void write_wrapper(Writer& out) {
  Random& random = out.random();
  const ClassId receiver = out.some_class();
  const ClassId holder = out.ancestor_or_self(receiver);
  const Method method = random.one_in(2) ? fresh_method(out, 2) : out.method_for(holder);
  if (!random.one_in(4)) {
    out.write_method(out.ancestor_or_self(holder), {method, out.new_imp()});
  }
  const bool keeps_method = random.one_in(2);
  out.write(keeps_method ? Action(GetMethod{holder, method}) : Save{holder, method});
  if (keeps_method || random.one_in(3)) {
    for (std::size_t left = some_size(random, 2, 32) - 1; left != 0; --left) {
      out.write(out.change(out.relative_of(holder), random.one_in(2) ? method : out.some_method()));
    }
  } else {
    out.write(Replace{holder, {method, fresh_imp(out, 3, {Invoke{holder, method}})}});
  }
  out.write(out.message(receiver, method));
  out.write(Invoke{holder, method});
}

void write_redirect(Writer& out) {
  const Method method{Side::instance, fresh_method(out, 2).selector};
  std::vector<Entry> entries = out.some_entries(1);
  if (!out.random().one_in(4)) {
    entries.push_back({method, fresh_imp(out, 8)});
  }
  if (out.random().one_in(2)) {
    entries.push_back({initialize_method, out.new_imp()});
  }
  const ClassId target = some_receiver(out, out.write_class(no_class, entries));
  const ClassId first = some_receiver(out, out.finished_class());
  out.write(Redirect{first, target});
  out.write(Send{first, method});
  out.write(out.random().one_in(2) ? Send{first, method} : out.change(first, method));
  out.write(out.message(first, method));
}

} // namespace sendcheck::fuzz
