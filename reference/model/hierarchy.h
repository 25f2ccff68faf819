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
  [[nodiscard]] const Definition& method() const { return list().methods[place.position]; }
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

/// An object that is no class.
struct Instance {
  enum class Kind : std::uint8_t { of_class, named, tagged };
  enum class State : std::uint8_t { live, deallocating, destroyed };

  ClassId name;
  Class* made_as;
  Node* isa;
  Kind kind = Kind::of_class;
  State state = State::live;
  std::size_t extra_retains = 0;
  std::size_t owners = 0;
  Instance* forwarding_target = nullptr;
  // For a class's own instance, these two are the class object's.
  std::map<SelectorId, Instance*> associations = {};
  std::map<SelectorId, Instance*> owned = {};
};

struct Class {
  enum class Origin : std::uint8_t { compiled, allocated, registered };
  enum class Initialization : std::uint8_t { not_started, running, waiting, done };

  Class(ClassId own_name, Origin own_origin) : name(own_name), origin(own_origin) {}

  ClassId name;
  Origin origin;
  Node instance = {};
  Node meta = {};
  Instance only = {name, this, &instance}; ///< The one that goes by the class's name.
  bool is_loading = false;                 ///< Its own +load is running.
  bool is_counted = false;                 ///< It has the methods of rule 58.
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
inline Node* start_of(const Instance& target, const scenario::Send& send) {
  Node& isa = target.made_as->side(send.method.side);
  return send.is_super() ? isa.superclass : isa.side == Side::meta ? &isa : target.isa;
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

/// Whether `user` is the class, inherits from it, or has its metaclass as an isa (rule 36).
bool depends_on(const Class& user, const Class& target);

} // namespace sendcheck::reference
