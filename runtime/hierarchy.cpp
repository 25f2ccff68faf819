#include "hierarchy.h"

#include "class.h"

#include <utility>

namespace sendcheck::runtime {
namespace {

void unlink_from_superclass(Class cls) {
  if (cls->superclass == nullptr) {
    return;
  }
  ClassState& state = state_of(cls);
  Class next = std::exchange(state.next_sibling, nullptr);
  Class previous = std::exchange(state.previous_sibling, nullptr);
  if (next != nullptr) {
    state_of(next).previous_sibling = previous;
  }
  if (previous != nullptr) {
    state_of(previous).next_sibling = next;
  } else {
    state_of(cls->superclass).first_subclass = next;
  }
}

// A walk comes back up by the superclass links, and would not end if one led elsewhere.
Class checked_child(Class parent, Class child) {
  if (child->superclass != parent) {
    fatal("corrupt class list: the superclass of %s is no longer %s", name_of(child),
          name_of(parent));
  }
  return child;
}

} // namespace

void link_to_superclass(Class cls) {
  if (cls->superclass == nullptr) {
    return;
  }
  Class next = std::exchange(state_of(cls->superclass).first_subclass, cls);
  state_of(cls).next_sibling = next;
  if (next != nullptr) {
    state_of(next).previous_sibling = cls;
  }
}

void relink(Class cls, Class superclass) {
  unlink_from_superclass(cls);
  store_release(cls->superclass, superclass);
  link_to_superclass(cls);
}

Class next_in_subtree(Class top, Class cls) {
  // In a superclass cycle `top` is its own descendant; stepping over it keeps the walk finite.
  const auto skip_top = [top](Class next) {
    return next == top ? state_of(top).next_sibling : next;
  };
  if (Class child = skip_top(state_of(cls).first_subclass)) {
    return checked_child(cls, child);
  }
  for (; cls != top; cls = cls->superclass) {
    if (Class sibling = skip_top(state_of(cls).next_sibling)) {
      return checked_child(cls->superclass, sibling);
    }
  }
  return nullptr;
}

} // namespace sendcheck::runtime
