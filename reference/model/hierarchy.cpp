#include "reference/model/hierarchy.h"

namespace sendcheck::reference {

void add_list(Node& node, MethodList list) {
  constexpr std::size_t most_scanned = 256;
  node.method_count += list.methods.size();
  node.lists.push_back(std::move(list));
  if (node.method_count <= most_scanned) {
    return;
  }
  // The reverse of the scan, so that what it would meet first is written last.
  for (std::size_t index = node.winners.empty() ? 0 : node.lists.size() - 1;
       index < node.lists.size(); ++index) {
    const std::vector<Definition>& methods = node.lists[index].methods;
    for (std::size_t position = methods.size(); position-- > 0;) {
      node.winners[methods[position].selector] = {&node, index, position};
    }
  }
}

Found find_own(Node& node, SelectorId selector) {
  if (!node.winners.empty()) {
    const auto winner = node.winners.find(selector);
    return winner == node.winners.end() ? Found{} : winner->second;
  }
  for (std::size_t list = node.lists.size(); list-- > 0;) {
    const std::vector<Definition>& methods = node.lists[list].methods;
    for (std::size_t position = 0; position < methods.size(); ++position) {
      if (methods[position].selector == selector) {
        return {&node, list, position};
      }
    }
  }
  return {};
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

} // namespace sendcheck::reference
