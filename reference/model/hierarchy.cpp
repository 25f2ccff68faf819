#include "reference/model/hierarchy.h"

namespace sendcheck::reference {

Found find_own(Node& node, SelectorId selector) {
  const auto first = node.lists.search(selector, [](MethodLists::Place) { return true; });
  return first ? Found{&node, *first} : Found{};
}

Found find_inherited(Node& start, SelectorId selector) {
  for (Node* node = &start; node != nullptr; node = node->superclass) {
    if (const Found found = find_own(*node, selector)) {
      return found;
    }
  }
  return {};
}

void link_new_class(Class& added, Class* superclass) {
  added.instance.owner = added.meta.owner = &added;
  added.meta.side = Side::meta;
  added.instance.isa = &added.meta;
  if (superclass == nullptr) {
    added.meta.isa = &added.meta;
    set_superclass(added.meta, &added.instance);
  } else {
    added.meta.isa = superclass->meta.isa;
    set_superclass(added.instance, &superclass->instance);
    set_superclass(added.meta, &superclass->meta);
  }
}

void set_superclass(Node& node, Node* superclass) {
  if (node.superclass != nullptr) {
    std::erase(node.superclass->subclasses, &node);
  }
  node.superclass = superclass;
  if (superclass != nullptr) {
    superclass->subclasses.push_back(&node);
  }
}

std::vector<Node*> subtree(Node& top) {
  std::vector<Node*> nodes{&top};
  for (std::size_t next = 0; next != nodes.size(); ++next) {
    const std::vector<Node*>& below = nodes[next]->subclasses;
    nodes.insert(nodes.end(), below.begin(), below.end());
  }
  return nodes;
}

std::optional<std::size_t> distance_up(const Node& node, const Node* ancestor) {
  std::size_t steps = 0;
  const Node* current = &node;
  for (; current != nullptr && current != ancestor; current = current->superclass) {
    ++steps;
  }
  return current == ancestor ? std::optional(steps) : std::nullopt;
}

bool depends_on(const Class& user, const Class& target) {
  for (const Node* node = &user.instance; node != nullptr; node = node->superclass) {
    if (node->owner == &target || node->owner->meta.isa == &target.meta) {
      return true;
    }
  }
  return false;
}

} // namespace sendcheck::reference
