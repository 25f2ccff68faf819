// The checks behind `ivars`, `protocols` and `audit` (rules 68 to 70), for runtimes with Apple's
// function names. A check that needs a call which the runtime lacks is left out.
#pragma once

#include "fuzz/adapters/adapter.h"
#include "fuzz/adapters/claims.h"
#include "support/library.h"

#include <deque>
#include <functional>
#include <map>
#include <set>

namespace sendcheck::fuzz {

class Audits {
public:
  explicit Audits(Library library) : library_(std::move(library)) {}
  virtual ~Audits() = default;

  virtual bool ivars(ClassRef target, bool is_under_construction);
  virtual bool protocols(ClassRef target, bool is_under_construction);
  virtual bool calls(ClassRef target, bool is_under_construction);

  /// Forgets the class if `dispose_of_it` frees its name, which another class may then take.
  void dispose(ClassRef target, const std::function<void()>& dispose_of_it);

  /// class_setSuperclass moves no instance variable, so two classes may then share a place.
  void note_new_superclass() { may_overlap_ = true; }

protected:
  using Bool = signed char;

  virtual void forget(const std::string& name);

  [[nodiscard]] bool has(const char* symbol) const { return library_.find(symbol) != nullptr; }

  template <class Result = void*, class... Arguments>
  Result call(const char* symbol, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(library_.find(symbol))(arguments...);
  }
  template <class... Arguments>
  bool says_yes(const char* symbol, Arguments... arguments) const {
    return call<Bool>(symbol, arguments...) != 0;
  }
  /// For a call that gives an array, and whose last argument takes the count.
  template <class Item = void*, class... Arguments>
  std::vector<Item> copied(const char* symbol, Arguments... arguments) const {
    unsigned count = 0;
    Item* items = call<Item*>(symbol, arguments..., &count);
    return adopt_array(items, count);
  }
  [[nodiscard]] const char* name_of(ClassRef target) const {
    return call<const char*>("class_getName", target);
  }
  [[nodiscard]] ClassRef superclass_of(ClassRef target) const {
    return call<ClassRef>("class_getSuperclass", target);
  }
  /// A name that no scenario can spell, and that lasts as long as the scenario.
  const char* new_name();
  /// Whether the class has just this protocol more than at its last audit.
  bool has_gained(ClassRef target, void* protocol);
  /// A few of the class's own, so that a huge class takes no longer.
  [[nodiscard]] std::vector<MethodRef> some_methods(ClassRef holder) const;

  Library library_;

private:
  bool add_ivars(ClassRef target);
  [[nodiscard]] bool lays_out_rightly(ClassRef target, ClassRef owner) const;
  bool agree_on_instances(ClassRef target);
  [[nodiscard]] bool agree_on_method(MethodRef method) const;
  [[nodiscard]] bool agree_with_older_calls(ClassRef target) const;

  std::deque<std::string> names_;
  // By the class's name, since a disposed class's address may come again.
  std::map<std::string, std::vector<const char*>> ivar_names_;
  std::map<std::string, std::multiset<void*>> protocols_;
  std::map<std::string, int> versions_;
  bool may_overlap_ = false;
};

/// Adds the checks of the calls that only this project's runtime has.
std::unique_ptr<Audits> make_builtin_audits(Library library);

} // namespace sendcheck::fuzz
