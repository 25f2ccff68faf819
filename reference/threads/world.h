// The methods and superclasses at one moment of a concurrent run. It is a value, held as the
// changes since the first block began, so that a search can try one order after another.
#pragma once

#include "reference/model/hierarchy.h"

namespace sendcheck::reference {

class World {
public:
  /// A method is known by the place where its first IMP is kept. Null is no method.
  using MethodKey = const ImpId*;

  /// Where a link of the model's, such as a node's superclass, leads now.
  [[nodiscard]] Node* follow(Node* const& link) const {
    const auto moved = links_.find(&link);
    return moved != links_.end() ? moved->second : link;
  }

  [[nodiscard]] MethodKey own(Node& node, SelectorId selector) const {
    if (const auto added = added_.find({&node, selector}); added != added_.end()) {
      return added->second;
    }
    const Found found = find_own(node, selector);
    return found ? &found.imp() : nullptr;
  }

  /// Rule 1.
  [[nodiscard]] MethodKey inherited(Node* node, SelectorId selector) const {
    for (; node != nullptr; node = follow(node->superclass)) {
      if (const MethodKey method = own(*node, selector)) {
        return method;
      }
    }
    return nullptr;
  }

  [[nodiscard]] ImpId imp(MethodKey method) const {
    const auto changed = imps_.find(method);
    return changed != imps_.end() ? changed->second
           : method != nullptr    ? *method
                                  : scenario::no_imp;
  }

  void relink(Node* const& link, Node& to) { links_[&link] = &to; }
  void add(const Node& node, SelectorId selector, MethodKey method) {
    added_[{&node, selector}] = method;
  }

  /// Gives the old IMP. Nothing happens to a null method (rule 34).
  ImpId set_imp(MethodKey method, ImpId imp) {
    const ImpId old = this->imp(method);
    if (method != nullptr) {
      imps_[method] = imp;
    }
    return old;
  }

  auto operator<=>(const World&) const = default;

  /// What a step found in one moment and uses in a later one, by the operation that found it.
  std::map<std::size_t, MethodKey> found_methods;
  std::map<std::size_t, Node*> found_superclasses;

private:
  std::map<Node* const*, Node*> links_;
  std::map<std::pair<const Node*, SelectorId>, MethodKey> added_;
  std::map<MethodKey, ImpId> imps_;
};

} // namespace sendcheck::reference
