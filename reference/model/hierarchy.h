// The model's classes: plain lists that are scanned. No sorting, no cache, no addresses.
// Numbers in comments are the rules of docs/dispatch-rules.md.
#pragma once

#include "reference/model/method_lists.h"

#include <map>

namespace sendcheck::reference {

using scenario::ClassId;
using scenario::ImpId;
using scenario::SelectorId;
using scenario::Side;

/// Whether a miss is remembered, which decides only whether the resolver step is due (rule 44).
enum class Mark : std::uint8_t { absent, present, unknown };

struct Class;
struct Node;

/// Where a method was found. Lists may grow while it is held, so it keeps indices.
struct Found {
  Node* holder = nullptr;
  MethodLists::Place place = {};

  explicit operator bool() const { return holder != nullptr; }
  [[nodiscard]] ImpId& imp() const;
  [[nodiscard]] const MethodList& list() const;
};

/// A class or its metaclass.
struct Node {
  Class* owner = nullptr;
  Side side = Side::instance;
  Node* superclass = nullptr;
  Node* isa = nullptr;
  std::vector<Node*> subclasses = {};
  MethodLists lists = MethodLists();
  std::map<SelectorId, Mark> misses = {};
};

struct Class {
  enum class Origin : std::uint8_t { compiled, allocated, registered };
  enum class Initialization : std::uint8_t { not_started, running, waiting, done };

  Class(ClassId own_name, Origin own_origin) : name(own_name), origin(own_origin) {}

  ClassId name;
  Origin origin;
  Node instance = {};
  Node meta = {};
  Node* instance_isa = &instance; ///< The class that its one instance has now.
  bool has_had_guest = false;     ///< Another name's instance has been given this class.
  Initialization initialization = Initialization::not_started;
  std::vector<Class*> waiting_subclasses = {};
  /// The disposed class that this one is, or still points at.
  const Class* lost = nullptr;

  [[nodiscard]] Node& side(Side which) { return which == Side::meta ? meta : instance; }
  [[nodiscard]] bool is_initialized() const { return initialization == Initialization::done; }
};

inline ImpId& Found::imp() const {
  return holder->lists.imp(place);
}

inline const MethodList& Found::list() const {
  return holder->lists.all()[place.list];
}

/// Rules 1 and 7: where a send starts. Null for `super` in a root class.
inline Node* start_of(Class& target, const scenario::Send& send) {
  Node& isa = target.side(send.method.side);
  return send.is_super() ? isa.superclass : isa.side == Side::meta ? &isa : target.instance_isa;
}

Found find_own(Node& node, SelectorId selector);

/// Rule 1: the start class, then its superclasses.
Found find_inherited(Node& start, SelectorId selector);

/// Rule 2: links a new class and its metaclass. A null superclass makes a root.
void link_new_class(Class& added, Class* superclass);

void set_superclass(Node& node, Node* superclass);

/// The node and all its descendants.
std::vector<Node*> subtree(Node& top);

/// Steps from `node` up to `ancestor`; nothing if that is not the node or one of its ancestors.
std::optional<std::size_t> distance_up(const Node& node, const Node* ancestor);

} // namespace sendcheck::reference
