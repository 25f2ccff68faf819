// Hierarchies and method lists of particular shapes.
#include "fuzz/generate/motifs.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

ClassId some_parent(Writer& out) {
  return out.sketch().classes().empty() || out.random().one_in(5) ? no_class : out.finished_class();
}

} // namespace

void write_tree(Writer& out) {
  for (std::size_t left = out.random().between(1, 6); left != 0; --left) {
    const ClassId parent = some_parent(out);
    out.write_class(parent, out.some_entries(3));
  }
}

void write_chain(Writer& out) {
  Random& random = out.random();
  const std::size_t length = some_size(random, 12, 200);
  const ClassId parent = some_parent(out);
  std::vector<Entry> entries = out.some_entries(4);
  // The runtime climbs the chain for these too, by walks of their own.
  for (const SelectorId hook :
       {initialize_selector, resolve_instance_selector, resolve_class_selector}) {
    if (random.one_in(hook == initialize_selector ? 2 : 6)) {
      entries.push_back({{Side::meta, hook}, out.new_imp()});
    }
  }
  std::vector<ClassId> chain{out.write_class(parent, std::move(entries))};
  while (chain.size() < length) {
    // Few overrides, or no lookup would travel far.
    chain.push_back(
        out.write_class(chain.back(), out.some_entries(random.below(length) < 2 ? 2 : 0)));
  }
  const Method method = out.method_for(chain.back());
  if (random.one_in(2)) {
    out.write(out.message(chain.back(), method));
  }
  if (random.below(length) > 8) {
    const ClassId changed = random.one_in(3) ? random.pick(chain) : chain[random.below(2)];
    write_changes_above(out, changed, method, {chain.back(), random.pick(chain)}, length);
  }
}

void write_family(Writer& out) {
  Random& random = out.random();
  ClassId grandparent = some_parent(out);
  if (grandparent == no_class && random.one_in(2)) {
    grandparent = out.write_class(no_class, out.some_entries(3));
  }
  const ClassId parent = out.write_class(grandparent, out.some_entries(3));
  const Method method = out.method_for(parent);
  const std::size_t size = some_size(random, 6, 200);
  std::vector<ClassId> family;
  while (family.size() < size) {
    const ClassId above = !family.empty() && random.one_in(8) ? random.pick(family) : parent;
    family.push_back(out.write_class(above, out.some_entries(random.one_in(8) ? 2 : 0)));
  }
  // A runtime may link a class to its siblings only when it is first used.
  for (const ClassId member : family) {
    out.write(Send{member, method});
  }
  // Taking a member out of the middle tests the links between siblings, which a flush follows.
  if (random.one_in(2)) {
    const StepKind kind = random.one_in(3) ? "dispose"_step : "reparent"_step;
    out.write(out.step(kind, random.pick(family), method));
  }
  if (size > 4) {
    family = {family.front(), random.pick(family), random.pick(family), family.back()};
  }
  write_changes_above(out, random.one_in(3) ? out.ancestor_or_self(parent) : parent, method, family,
                      size);
}

void write_long_list(Writer& out) {
  Random& random = out.random();
  const Side side = out.some_side();
  std::vector<SelectorId> selectors(random.one_in(4) ? 1 : some_size(random, 10, 320));
  std::vector<Entry> entries;
  for (SelectorId& selector : selectors) {
    selector = random.one_in(selectors.size()) ? out.some_selector() : out.new_selector();
    // The few left out are searched for between their neighbours, and must not be found.
    if (!random.one_in(8)) {
      entries.push_back({{side, selector}, out.some_imp()});
    }
  }
  std::vector<SelectorId> asked{selectors.front(), selectors.back()};
  for (std::size_t runs = random.below(3); runs != 0; --runs) {
    asked.push_back(random.pick(selectors));
    for (std::size_t left = some_size(random, 6, 140) - 1; left != 0; --left) {
      entries.push_back({{side, asked.back()}, out.some_imp()});
    }
  }
  if (!random.one_in(4)) {
    for (std::size_t index = 1; index < entries.size(); ++index) {
      std::swap(entries[index], entries[random.below(index + 1)]);
    }
  }
  // Addresses otherwise follow the written order, which leaves the sort little to do.
  if (!random.one_in(3)) {
    out.write(OrderSelectors{selectors});
  }

  const bool is_category = random.one_in(3);
  const ClassId target = is_category ? out.finished_class() : out.new_class();
  if (is_category) {
    out.write(LoadCategory{target, std::move(entries)});
  } else {
    out.write(LoadClass{target, some_parent(out), std::move(entries)});
  }
  for (std::size_t left = random.below(5); left != 0; --left) {
    asked.push_back(random.pick(selectors));
  }
  for (const SelectorId selector : asked) {
    if (random.one_in(6)) {
      out.write(out.change(target, {side, selector}));
    }
    out.write(Send{target, {side, selector}});
  }
}

void write_many_categories(Writer& out) {
  Random& random = out.random();
  const ClassId receiver = out.finished_class();
  const ClassId target = out.ancestor_or_self(receiver);
  const Side side = out.some_side();
  const std::size_t count = some_size(random, 6, 72);
  // A runtime may keep a run of added methods together, which any category would end.
  const bool only_adds = random.one_in(3);
  std::vector<Method> methods;
  while (methods.size() < count) {
    const bool overrides = !methods.empty() && random.one_in(3);
    methods.push_back(overrides ? random.pick(methods) : Method{side, out.new_selector()});
    const StepKind kind = only_adds || random.one_in(5) ? "add"_step : "category"_step;
    out.write(out.step(kind, target, methods.back()));
    if (random.one_in(count)) {
      out.write(out.message(receiver, random.pick(methods)));
    }
  }
  for (const Method method : {methods.front(), random.pick(methods), random.pick(methods),
                              methods.back(), out.method_for(target)}) {
    out.write(Send{receiver, method});
  }
}

void write_reused_name(Writer& out) {
  Random& random = out.random();
  const ClassId name = out.new_class();
  const Method method = out.some_method();
  ClassId parent = some_parent(out);
  for (std::size_t lives = random.between(2, 3); lives != 0; --lives) {
    out.write(Allocate{name, parent});
    if (random.one_in(2)) {
      out.write(Add{name, {method, out.some_imp()}});
    }
    if (random.one_in(4)) {
      out.write(out.message(name, method));
    }
    if (!random.one_in(5)) {
      out.write(Register{name});
    }
    out.write(out.message(name, method));
    if (lives == 1) {
      break;
    }
    out.write(Dispose{name});
    // A flush from above must no longer reach the freed class.
    if (parent != no_class && random.one_in(2)) {
      out.write(out.change(parent, method));
    }
    parent = random.one_in(2) ? parent : some_parent(out);
  }
}

} // namespace sendcheck::fuzz
