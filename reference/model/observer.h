// A window on the model's work, for explanations and for guiding the fuzzer.
// Nothing that an observer does can change a prediction.
#pragma once

#include "reference/model/hierarchy.h"
#include "scenario/trace.h"

namespace sendcheck::reference {

enum class Purpose : std::uint8_t {
  send,       ///< Initializes, and resolves unless the miss is remembered.
  responds,   ///< Resolves unless the miss is remembered.
  get_method, ///< Always resolves.
  probe,      ///< The runtime's own plain lookup (rules 24 and 25).
  retry,      ///< The lookup repeated after the resolver step (rule 22).
};

/// What became of the resolver step after a miss.
enum class Resolution : std::uint8_t { due, remembered, chosen, declined };

class Observer {
public:
  virtual ~Observer() = default;

  /// `action` is the step's, with `self` and `$sel` filled in.
  virtual void step_started(const scenario::Step& /*step*/, const scenario::Action& /*action*/) {}
  virtual void step_ended() {}
  virtual void created(Class& /*added*/) {}
  /// The name now stands for this instance, and for the class that it was made as.
  virtual void named(Instance& /*instance*/) {}
  virtual void searched(Node& /*start*/, SelectorId /*selector*/, Found /*found*/,
                        Purpose /*purpose*/) {}
  virtual void initialization_started(const Class& /*initialized*/) {}
  virtual void initialization_ended(const Class& /*initialized*/) {}
  virtual void resolution_started(Node& /*start*/, SelectorId /*selector*/, Resolution /*kind*/) {}
  virtual void resolution_ended() {}
  /// The node's methods or superclass changed, or its subtree was flushed. `selector` is
  /// `no_selector` unless the change is to one method.
  virtual void changed(Node& /*node*/, SelectorId /*selector*/) {}
  virtual void recorded(const scenario::Event& /*event*/) {}
};

} // namespace sendcheck::reference
