// Signatures, and IMPs that are no plain functions. Numbers are the rules of
// docs/dispatch-rules.md.
#include "reference/model/model.h"

#include "scenario/parts.h"

namespace sendcheck::reference {

using namespace scenario;
using Nature = ImpUse::Nature;

Model::Declared Model::declared(SelectorId selector) const {
  static const CallShape plain;
  const auto found = declared_.find(selector);
  return found == declared_.end() ? Declared{&plain, 0} : found->second;
}

// 53
void Model::perform(const Declare& step) {
  declared_[step.method.selector] = {&step.shape, type_numbers_.of(step.shape)};
}

// A typed send finds the first method with its types. Any other may find the first with any.
Found Model::choose_by_types(Node& start, SelectorId selector) {
  std::map<std::uint32_t, Found> by_types;
  for (Node* node = &start; node != nullptr; node = node->superclass) {
    (void)node->lists.search(selector, [&](MethodLists::Place place) {
      const Found method{node, place};
      by_types.emplace(method.method().types, method);
      return false;
    });
  }
  const Found first = find_inherited(start, selector);
  const auto* send = std::get_if<Send>(&step_->action);
  if (by_types.size() == 1 || is<Responds>(step_->action)) {
    return first;
  }
  if (const auto own = by_types.find(declared(selector).types);
      own != by_types.end() && send != nullptr && send->route != Route::call) {
    return own->second;
  }
  if (send == nullptr) {
    refuse_for("types-select-methods"); // No event would show which it was.
  }
  const std::size_t now = prediction_.trace.size();
  first_choice_ = first_choice_.value_or(now);
  for (const auto& [types, method] : by_types) {
    if (now < observed_.size() && observed_[now].is_entry() && observed_[now].imp == method.imp()) {
      return method;
    }
  }
  return first;
}

void Model::perform(const MakeBlock& step) {
  prediction_.imps[index_of(step.imp)].nature = Nature::block;
}

void Model::perform(const NameForwarder& step) {
  prediction_.imps[index_of(step.imp)].nature = Nature::forwarder;
}

bool Model::forwards(ImpId imp) const {
  return imp == no_imp ||
         (is_named(imp) && prediction_.imps[index_of(imp)].nature == Nature::forwarder);
}

// 27, 61: which forwarder or trampoline it is depends on where its result goes.
void Model::note_installed(ImpId imp, SelectorId selector) {
  ImpUse& use = prediction_.imps[index_of(imp)];
  if (!use.is_installed && use.nature != Nature::function) {
    use.shape = declared(selector).shape;
    use.selector = selector;
  }
  use.is_installed = true;
  // What a runtime makes of these without a send is its own affair.
  if (use.nature == Nature::forwarder && is_fixed(selector)) {
    refuse("the forwarder cannot be installed as '" + scenario_.names[selector] + '\'');
  }
}

void Model::note_called(ImpId imp, SelectorId selector) {
  if (!is_named(imp)) {
    return;
  }
  ImpUse& use = prediction_.imps[index_of(imp)];
  const CallShape* shape = declared(selector).shape;
  use.shape = use.shape != nullptr ? use.shape : shape;
  if (use.shape != shape && !use.shape->is_called_like(*shape)) {
    refuse('\'' + scenario_.names[imp] + "' would be called with two different signatures");
  } else if (use.nature == Nature::block && use.selector != selector) {
    refuse("the block '" + scenario_.names[imp] + "' is told no selector, so it can serve only '" +
           scenario_.names[use.selector] + '\'');
  } else if (use.nature == Nature::forwarder && is_fixed(selector)) {
    refuse("the forwarder cannot be called as '" + scenario_.names[selector] + '\'');
  }
}

void Model::perform(const Redirect& step) {
  instance(step.target).forwarding_target = &instance(step.other);
}

// 62
void Model::send_to_forwarding_target(Instance& first, SelectorId selector) {
  Instance& target = *first.forwarding_target;
  if (target.state == Instance::State::destroyed || target.made_as->lost != nullptr) {
    return refuse("the forwarding target of '" + scenario_.names[first.name] + "' is gone");
  }
  if (target.isa == first.isa) {
    return refuse("a forwarding target of the same class could answer nothing more");
  }
  // An adapter may have to add a method for this, which empties caches.
  for (Node* node : subtree(*first.isa)) {
    for (auto& [missed, mark] : node->misses) {
      mark = Mark::unknown;
    }
  }
  send(object_of(target), *target.isa, selector, no_selector);
}

// 29, 63
void Model::perform(const Save& step) {
  Node& start = named(step.target).side(step.method.side);
  const SelectorId selector = step.method.selector;
  const Found found = look_up(start, selector, Purpose::send);
  kept_[{&start, selector}] = {{}, found ? found.imp() : no_imp, declared(selector).shape, false};
}

// 63
void Model::perform(const Invoke& step) {
  const SelectorId selector = step.method.selector;
  const Kept kept = kept_.at({&named(step.target).side(step.method.side), selector});
  if (kept.is_method) {
    refuse_for("methods-hide-imps");
  }
  if (!kept.is_method || kept.method) {
    enter(kept.is_method ? kept.method.imp() : kept.imp,
          receiver_for(step.target, step.method.side), selector, no_selector);
  }
}

} // namespace sendcheck::reference
