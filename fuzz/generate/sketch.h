// The classes as the top-level steps so far have left them. Bodies are ignored, so this is a cheap
// guess that keeps most steps defined; the model has the last word.
#pragma once

#include "scenario/scenario.h"

namespace sendcheck::fuzz {

class Sketch {
public:
  using ClassId = scenario::ClassId;
  using Classes = std::vector<ClassId>;

  /// `orphaned` is below a disposed class: it cannot be used, and its name is still taken.
  enum class State : std::uint8_t { absent, allocated, registered, compiled, orphaned, object };

  [[nodiscard]] bool allows(const scenario::Action& action) const;
  /// The action must be allowed.
  void apply(const scenario::Action& action);

  /// The usable classes, oldest first.
  [[nodiscard]] const Classes& classes() const { return usable_; }
  /// The live objects. Each counts as a subclass of the class that it was made as.
  [[nodiscard]] const Classes& objects() const { return objects_; }
  [[nodiscard]] State state(ClassId id) const { return at(id).state; }
  [[nodiscard]] ClassId superclass(ClassId id) const { return at(id).superclass; }
  [[nodiscard]] const std::vector<scenario::Method>& methods(ClassId id) const {
    return at(id).methods;
  }
  [[nodiscard]] bool is_finished(ClassId id) const {
    return state(id) == State::registered || state(id) == State::compiled;
  }
  /// The class itself, then its ancestors.
  [[nodiscard]] Classes chain(ClassId id) const;
  /// A class counts as inheriting from itself.
  [[nodiscard]] bool inherits(ClassId id, ClassId ancestor) const;

private:
  struct Class {
    State state = State::absent;
    ClassId superclass = scenario::no_class;
    std::vector<scenario::Method> methods = {};
  };

  [[nodiscard]] const Class& at(ClassId id) const;
  void dispose(ClassId id);

  std::vector<Class> by_id_;
  Classes usable_, objects_;
};

} // namespace sendcheck::fuzz
