// Ways to fill a cache, and then to ask again for what it may wrongly hold.
#include "fuzz/generate/motifs.h"

#include "scenario/parts.h"

#include <algorithm>

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

void write_all(Writer& out, const std::vector<Action>& actions) {
  for (const Action& action : actions) {
    out.write(action);
  }
}

// Now and then the receiver, or a relative, gets a constant cache before or after the messages.
void write_around_constant(Writer& out, ClassId receiver, const std::vector<Action>& messages) {
  Random& random = out.random();
  if (!random.one_in(6)) {
    write_all(out, messages);
    return;
  }
  if (random.one_in(2)) {
    write_all(out, messages);
  }
  const ClassId target = random.one_in(4) ? out.relative_of(receiver) : receiver;
  // A cache that is constant already must carry its state over too.
  for (bool is_first = true; is_first || random.one_in(3); is_first = false) {
    out.write(out.step("constant"_step, target, {}));
    if (!random.one_in(4)) {
      write_all(out, messages);
    }
  }
}

// Prepares whatever the change needs in order to alter an answer, and returns the change.
Action prepare_change(Writer& out, StepKind kind, ClassId changed, Method method) {
  Random& random = out.random();
  if (kind == "reparent"_step && out.sketch().superclass(changed) == no_class) {
    kind = "category"_step;
  }
  const bool needs_method = kind == "replace"_step || kind == "set"_step || kind == "exchange"_step;
  if (needs_method ? !random.one_in(4) : random.one_in(3)) {
    const ClassId holder =
        needs_method && !random.one_in(4) ? changed : out.ancestor_or_self(changed);
    out.write_method(holder, {method, out.some_imp()});
  }
  if (kind == "reparent"_step && random.one_in(2)) {
    const ClassId above = random.one_in(2) ? no_class : out.new_superclass_for(changed);
    ClassId parent = out.write_class(above, {{method, out.some_imp()}});
    if (random.one_in(3)) {
      parent = out.write_class(parent, {});
    }
    return Reparent{changed, parent};
  }
  Action change = out.step(kind, changed, method);
  if (const auto* exchange = std::get_if<Exchange>(&change); exchange && random.one_in(2)) {
    const bool is_left = exchange->target == changed && exchange->method == method;
    out.write_method(is_left ? exchange->other : exchange->target,
                     {is_left ? exchange->other_method : exchange->method, out.some_imp()});
  }
  return change;
}

void write_wide_category(Writer& out, ClassId target, Side side,
                         const std::vector<SelectorId>& selectors) {
  const std::size_t left_out_eighths = out.random().between(0, 4);
  std::vector<Entry> entries;
  for (const SelectorId selector : selectors) {
    if (out.random().below(8) >= left_out_eighths) {
      entries.push_back({{side, selector}, out.some_imp()});
    }
  }
  out.write(LoadCategory{target, std::move(entries)});
}

// Messages each selector, perhaps changes one or most of them, and messages them again.
void write_two_rounds(Writer& out, Side side, const std::vector<SelectorId>& selectors) {
  Random& random = out.random();
  const ClassId receiver = out.finished_class();
  const ClassId holder = out.ancestor_or_self(receiver);
  write_wide_category(out, holder, side, selectors);
  if (random.one_in(3)) {
    out.write_method(receiver, {resolver_for(side), out.new_imp()});
  }
  for (const SelectorId selector : selectors) {
    out.write(Send{receiver, {side, selector}});
  }

  const Method changed{side, random.pick(selectors)};
  if (random.one_in(4)) {
    write_wide_category(out, out.ancestor_or_self(receiver), side, selectors);
  } else if (random.one_in(2)) {
    out.write(out.change(random.one_in(2) ? holder : out.relative_of(receiver), changed));
  }
  // A subclass reads the full cache through the slow path's own probe.
  const ClassId asker = random.one_in(4) ? out.write_class(receiver, {}) : receiver;
  out.write(out.message(asker, changed));
  constexpr std::size_t most_repeats = 80;
  const std::size_t first = random.below(selectors.size());
  const bool mixes_routes = random.one_in(2);
  for (std::size_t offset = 0; offset < std::min(selectors.size(), most_repeats); ++offset) {
    const Method method{side, selectors[(first + offset) % selectors.size()]};
    out.write(mixes_routes ? out.message(asker, method) : Send{asker, method});
  }
  if (random.below(selectors.size()) > 8) {
    write_changes_above(out, out.ancestor_or_self(receiver), changed, {receiver}, selectors.size());
  }
}

} // namespace

void write_changes_above(Writer& out, ClassId changed, Method method,
                         const std::vector<ClassId>& receivers, std::size_t size) {
  Random& random = out.random();
  std::vector<Action> messages;
  for (const ClassId receiver : receivers) {
    messages.emplace_back(Send{receiver, method});
  }
  StepKind kind = "category"_step;
  const std::size_t rounds = random.between(1, std::min<std::size_t>(1 + size / 10, 6));
  for (std::size_t round = 0; round < rounds; ++round) {
    // A second change of one kind meets whatever the first left behind.
    if (round == 0 || !random.one_in(3)) {
      kind = out.weights().pick(random, &Facts::is_change);
    }
    const Action change = prepare_change(out, kind, changed, method);
    write_all(out, messages);
    out.write(change);
    write_all(out, messages);
  }
}

void write_change_between_messages(Writer& out) {
  Random& random = out.random();
  const ClassId receiver = out.some_class();
  const ClassId changed = out.relative_of(receiver);
  const Method asked =
      random.one_in(4) ? Method{out.some_side(), out.new_selector()} : out.method_for(receiver);
  const bool root_answers =
      asked.side == Side::meta && out.sketch().superclass(changed) == no_class;
  const Method method{random.one_in(root_answers ? 2 : 12) ? opposite(asked.side) : asked.side,
                      asked.selector};
  Action change =
      prepare_change(out, out.weights().pick(random, &Facts::is_change), changed, method);

  std::vector<Action> messages{out.message(receiver, asked)};
  // Caches in between are read by lookups from below, and must be emptied as well.
  while (random.one_in(3)) {
    const Side side = random.one_in(4) ? opposite(asked.side) : asked.side;
    messages.push_back(out.message(out.relative_of(receiver), {side, asked.selector}));
  }
  if (const auto* exchange = std::get_if<Exchange>(&change); exchange && random.one_in(2)) {
    messages.push_back(out.message(exchange->target, exchange->method));
    messages.push_back(out.message(exchange->other, exchange->other_method));
  }
  for (bool is_first = true; is_first || random.one_in(4); is_first = false) {
    if (is_first) {
      write_around_constant(out, receiver, messages);
    } else {
      // A second change finds out whether the first left the links between classes in order.
      change = out.change(out.relative_of(receiver), method);
    }
    if (random.one_in(6)) {
      write_inside_callback(out, change, receiver);
    } else {
      out.write(change);
    }
    std::swap(messages.front(), random.pick(messages));
    write_all(out, messages);
  }
}

void write_repeated_miss(Writer& out) {
  Random& random = out.random();
  const ClassId receiver = out.some_class();
  const Method missing{out.some_side(), out.new_selector()};
  // Only a resolver shows whether a miss was remembered (rule 44).
  out.write_method(out.ancestor_or_self(receiver), {resolver_for(missing.side), out.new_imp()});
  const Action message = out.message(receiver, missing);
  write_around_constant(out, receiver, {message});
  out.write(random.one_in(2) ? message : out.message(out.relative_of(receiver), missing));
  const ClassId changed = out.relative_of(receiver);
  out.write(random.one_in(2) ? out.step("flush"_step, changed, missing)
                             : out.change(changed, out.method_for(changed)));
  out.write(message);
  out.write(out.message(receiver, missing));
}

void write_cache_growth(Writer& out) {
  std::vector<SelectorId> selectors(some_size(out.random(), 14, 280));
  std::ranges::generate(selectors, [&] { return out.new_selector(); });
  write_two_rounds(out, out.some_side(), selectors);
}

void write_collisions(Writer& out) {
  Random& random = out.random();
  // Selectors take consecutive slots in order of first use, so those that are a power of two apart
  // share a bucket in every table up to that size. The offset moves them to where probes wrap.
  const std::uint32_t stride = 4U << random.below(5);
  out.write(PadSelectors{static_cast<std::uint32_t>(random.between(1, stride))});
  std::vector<SelectorId> selectors;
  for (std::size_t groups = some_size(random, 4, 16); groups != 0; --groups) {
    OrderSelectors neighbours{{out.new_selector()}};
    if (random.one_in(3)) {
      neighbours.selectors.push_back(out.new_selector());
    }
    selectors.insert(selectors.end(), neighbours.selectors.begin(), neighbours.selectors.end());
    out.write(neighbours);
    out.write(PadSelectors{stride - static_cast<std::uint32_t>(neighbours.selectors.size())});
  }
  write_two_rounds(out, out.some_side(), selectors);
}

void write_sweep(Writer& out) {
  constexpr std::size_t most_repeats = 10;
  std::vector<Action> messages;
  const std::span<const Step> steps = out.earlier_steps();
  for (std::size_t tries = std::min(steps.size(), 4 * most_repeats);
       tries != 0 && messages.size() < most_repeats; --tries) {
    const Action& action = out.random().pick(steps).action;
    if ((is<Send, Responds>(action)) && std::ranges::find(messages, action) == messages.end()) {
      messages.push_back(action);
    }
  }
  write_all(out, messages);
}

} // namespace sendcheck::fuzz
