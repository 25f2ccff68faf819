// Turns each step that ran into operations, whose order orders.cpp then looks for.
#include "reference/threads/oracle.h"

#include "reference/model/model.h"
#include "reference/threads/initializers.h"
#include "scenario/parts.h"
#include "scenario/printer.h"
#include "scenario/threads.h"

#include <utility>

namespace sendcheck::reference {

using namespace scenario;

namespace {

using Kind = Breach::Kind;

std::string yes_or_no(bool yes) {
  return yes ? "yes" : "no";
}

// The ways in which an operation says that there is no method, or that it did not add one.
bool is_miss(const std::string& answer) {
  return answer == "forward" || answer == "missing" || answer == "no" || answer == "nil";
}

class Oracle {
public:
  Oracle(const Names& names, const Profile& profile, const Outset& outset, const History& history)
      : names_(names), profile_(profile), outset_(outset), history_(history),
        initializers_(names, outset, history) {}

  std::optional<Breach> judge() && {
    // It comes first, since it is the cause of any deadlock.
    if (const auto keeper = std::ranges::find_if(history_, &Performance::keeps_lock);
        keeper != history_.end()) {
      step_ = &*keeper;
      complain(Kind::deadlock, "keeps-lock", subject() + " ends with a lock still held");
    }
    for (const Performance& step : history_) {
      step_ = &step;
      if (step.is_stuck && !initializers_.explain_deadlock()) {
        complain(Kind::deadlock, "deadlock",
                 subject() + " never ends, and rule 18 does not explain it");
      }
      if (step.answer && step.answer->kind == Event::Kind::wrong_result) {
        complain(Kind::answer, "wrong-result", describe(names_, *step.answer));
      }
      if (step.answer && step.answer->kind == Event::Kind::refused) {
        complain(Kind::answer, "refused",
                 "in " + subject() + ", " + describe(names_, *step.answer));
      }
      check_hooks();
      if (step.ended != never) {
        std::visit([this](const auto& action) { account_for(action); }, step.action);
      }
    }
    if (initializers_.breach() || breach_) {
      return initializers_.breach() ? initializers_.breach() : breach_;
    }
    const std::optional<Misfit> misfit = find_misfit(operations_);
    if (!misfit) {
      return {};
    }
    Breach breach = blames_[misfit->operation];
    const std::string& observed = operations_[misfit->operation].observed;
    breach.account += ' ' + observed;
    breach.how = is_miss(observed)                               ? "missed"
                 : std::ranges::all_of(misfit->answers, is_miss) ? "phantom"
                                                                 : "other-method";
    const char* separator = ", but at no moment was that right: only ";
    for (const std::string& answer : misfit->answers) {
      (breach.account += std::exchange(separator, " or ")) += answer;
    }
    return breach;
  }

private:
  [[nodiscard]] std::string subject() const { return '`' + print(names_, step_->action) + '`'; }
  [[nodiscard]] std::string spell(ImpId imp) const {
    return imp == no_imp ? "forward" : names_[imp];
  }
  [[nodiscard]] Node& node(ClassId name, Side side) const { return outset_[name].side(side); }

  void complain(Kind kind, std::string_view how, const std::string& account) {
    if (!breach_) {
      breach_ = {kind, step_->top_level, account, how};
    }
  }

  void expect(Kind kind, const std::string& wording, Operation operation) {
    operations_.push_back(std::move(operation));
    blames_.push_back({kind, step_->top_level, wording, {}});
  }

  // A change that takes effect at one moment of the step, after any others of the same step.
  void change(std::function<std::string(World&)> make, const std::string& observed = {},
              bool is_first = true) {
    expect(Kind::answer, subject() + " answers",
           {step_->began, step_->ended, std::move(make), observed, true,
            is_first ? std::nullopt : std::optional(operations_.size() - 1)});
  }

  [[nodiscard]] std::string observed_answer() const {
    const Event answer = step_->answer.value_or(Event{Event::Kind::nil});
    return answer.kind == Event::Kind::old_imp     ? names_[answer.imp]
           : answer.kind == Event::Kind::old_class ? names_[answer.self.of]
                                                   : yes_or_no(answer.kind == Event::Kind::yes);
  }

  // The runtime's own sends are judged like the scenario's.
  void check_hooks() {
    const auto* send = std::get_if<Send>(&step_->action);
    for (const Call& call : step_->calls) {
      const Event& entry = call.entry;
      if (!is_hook(entry.selector)) {
        if (send == nullptr || &call != &step_->calls.back()) {
          complain(Kind::method, "extra-call",
                   "in " + subject() + ", " + describe(names_, entry) + " unasked");
        }
        continue;
      }
      Node* start = &outset_[entry.self.of].meta;
      start = entry.self.kind == Receiver::Kind::metaclass_object ? start->isa : start;
      initializers_.require(start->owner, *step_, entry.time);
      expect(entry.selector == initialize_selector ? Kind::initialize : Kind::resolver,
             "in " + subject() + ", +" + names_[entry.selector] + " runs",
             {step_->began, entry.time,
              [this, start, selector = entry.selector](World& world) {
                return spell(world.imp(world.inherited(start, selector)));
              },
              spell(entry.imp)});
      if (is_named(entry.resolving) && !is_hook(entry.resolving)) {
        check_miss(entry);
      }
    }
  }

  // Rule 22: a resolver is only asked about what the step looks up, and does not find.
  void check_miss(const Event& entry) {
    const auto* send = std::get_if<Send>(&step_->action);
    const bool is_super = send != nullptr && send->is_super();
    std::vector<Node*> starts;
    for_each_method(step_->action, [&](ClassId holder, Method method) {
      if (method.selector == entry.resolving) {
        starts.push_back(send != nullptr && !is_super ? start_of(outset_[holder].only, *send)
                                                      : &node(holder, method.side));
      }
    });
    if (send != nullptr && moving_link(*send) != nullptr) {
      return; // The start class is not known.
    }
    expect(Kind::resolver, "in " + subject() + ", the resolver step takes the method to be",
           {step_->began, entry.time,
            [starts, is_super, selector = entry.resolving](World& world) {
              const auto misses = [&](Node* start) {
                return world.inherited(is_super ? start->superclass : start, selector) == nullptr;
              };
              return std::ranges::any_of(starts, misses) ? "missing" : "present";
            },
            "missing"});
  }

  // Rules 15 and 22: the lookup that counts comes after the step's own +initialize and resolvers.
  [[nodiscard]] Time last_lookup_begins() const {
    const bool trusts_no = profile_.has("no-resolver-no-with-method") != nullptr;
    Time time = step_->began;
    for (const Call& call : step_->calls) {
      if (is_hook(call.entry.selector) && !(trusts_no && is_resolver(call.entry.selector))) {
        time = call.returned;
      }
    }
    return time;
  }

  // Rule 40: nobody has a miss to remember until a resolver has had its turn.
  void check_resolver_was_asked(Node& start, SelectorId selector, Time time) {
    if (profile_.has("never-resolves") != nullptr || start.misses.contains(selector) ||
        !is_always_found(outset_, start.owner->meta, resolver_for(start.side).selector)) {
      return;
    }
    for (const Performance& step : history_) {
      for (const Call& call : step.calls) {
        if (call.entry.resolving == selector && call.entry.self.of == start.owner->name &&
            call.returned < time) {
          return;
        }
      }
    }
    complain(Kind::resolver, "skips-resolver",
             subject() + " is forwarded before any resolver for it has returned");
  }

  /// The link that gives the send its start class, if a step may change that link.
  [[nodiscard]] Node* const* moving_link(const Send& send) const {
    Class& target = outset_[send.target];
    if (send.is_super()) {
      return outset_.links.may_move(target) ? &target.side(send.method.side).superclass : nullptr;
    }
    const auto moves = [&](const Performance& any) {
      return is<SetClass>(any.action) && target_of(any.action) == send.target;
    };
    return send.method.side == Side::instance && std::ranges::any_of(history_, moves)
               ? &target.only.isa
               : nullptr;
  }

  void account_for(const Send& send) {
    if (send.target == no_class) {
      return;
    }
    const SelectorId selector = send.method.selector;
    if (step_->calls.empty() || is_hook(step_->calls.back().entry.selector)) {
      complain(Kind::method, "no-call", subject() + " runs nothing");
      return;
    }
    const Event& entry = step_->calls.back().entry;
    const Receiver receiver{send.method.side == Side::meta ? Receiver::Kind::class_object
                                                           : Receiver::Kind::instance,
                            send.target};
    if (entry.self != receiver || entry.selector != selector) {
      complain(Kind::receiver, "wrong-receiver",
               "in " + subject() + ", " + describe(names_, entry));
    }

    Node* const start = start_of(outset_[send.target].only, send);
    Time from = last_lookup_begins();
    std::optional<std::size_t> finder;
    if (Node* const* link = moving_link(send)) {
      finder = operations_.size(); // Rules 1 and 7: the start class is fixed first.
      change([link, index = *finder](World& world) {
        world.found_superclasses[index] = world.follow(*link);
        return "";
      });
    } else {
      from = std::max(from, initializers_.require(start->owner, *step_, entry.time));
      if (entry.imp == no_imp) {
        check_resolver_was_asked(*start, selector, entry.time);
      }
    }
    const auto answer = [this, start, finder, selector](World& world) {
      Node* const first = finder ? world.found_superclasses.at(*finder) : start;
      return spell(world.imp(world.inherited(first, selector)));
    };
    expect(Kind::method, subject() + " runs",
           {from, entry.time, answer, spell(entry.imp), false, finder});
  }

  void account_for(const Responds& step) {
    const auto answer = [this, &step](World& world) {
      return yes_or_no(
          world.inherited(&node(step.target, step.method.side), step.method.selector) != nullptr);
    };
    expect(Kind::answer, subject() + " answers",
           {last_lookup_begins(), step_->ended, answer, observed_answer()});
  }

  // Rules 31 and 33. Gives the class's own method, if it had one already.
  World::MethodKey add_if_new(World& world, ClassId target, const Entry& entry) const {
    Node& holder = node(target, entry.method.side);
    const World::MethodKey own = world.own(holder, entry.method.selector);
    if (own == nullptr) {
      world.add(holder, entry.method.selector, &entry.imp);
    }
    return own;
  }

  void account_for(const Add& step) {
    change(
        [this, &step](World& world) {
          return yes_or_no(add_if_new(world, step.target, step.entry) == nullptr);
        },
        observed_answer());
  }

  void account_for(const Replace& step) {
    change(
        [this, &step](World& world) {
          return names_[world.set_imp(add_if_new(world, step.target, step.entry), step.entry.imp)];
        },
        observed_answer());
  }

  // `set` and `exchange` are several calls, between which other threads may act.
  std::size_t find_method(ClassId target, Method method, bool is_first) {
    const std::size_t index = operations_.size();
    change(
        [this, target, method, index](World& world) {
          world.found_methods[index] = world.inherited(&node(target, method.side), method.selector);
          return "";
        },
        {}, is_first);
    return index;
  }

  void account_for(const Set& step) {
    const std::size_t finder = find_method(step.target, step.entry.method, true);
    change(
        [this, &step, finder](World& world) {
          return names_[world.set_imp(world.found_methods.extract(finder).mapped(),
                                      step.entry.imp)];
        },
        observed_answer(), false);
  }

  void account_for(const Exchange& step) {
    const std::size_t first = find_method(step.target, step.method, true);
    const std::size_t second = find_method(step.other, step.other_method, false);
    change(
        [first, second](World& world) {
          const World::MethodKey left = world.found_methods.extract(first).mapped();
          const World::MethodKey right = world.found_methods.extract(second).mapped();
          if (left != nullptr && right != nullptr) {
            world.set_imp(right, world.set_imp(left, world.imp(right)));
          }
          return "";
        },
        {}, false);
  }

  void account_for(const LoadCategory& step) {
    change([this, &step](World& world) {
      for (std::size_t index = step.entries.size(); index-- > 0;) { // Rule 5: the earliest wins.
        const auto& [method, imp] = step.entries[index];
        world.add(node(step.target, method.side), method.selector, &imp);
      }
      return "";
    });
  }

  void account_for(const Reparent& step) {
    change(
        [this, &step](World& world) {
          const ClassId old = world.follow(outset_[step.target].instance.superclass)->owner->name;
          for (const Side side : {Side::instance, Side::meta}) {
            world.relink(node(step.target, side).superclass, node(step.superclass, side));
          }
          return names_[old];
        },
        observed_answer());
  }

  // Not every runtime reads the old class and stores the new one at one moment.
  void account_for(const SetClass& step) {
    Node* const* link = &outset_[step.target].only.isa;
    if (!profile_.has("setclass-skips-initialize")) {
      initializers_.require(&outset_[step.other], *step_, step_->ended);
    }
    change([this, link](World& world) { return names_[world.follow(*link)->owner->name]; },
           observed_answer());
    change(
        [this, link, &step](World& world) {
          world.relink(*link, outset_[step.other].instance);
          return "";
        },
        {}, false);
  }

  // These change no result.
  void account_for(const Flush& /*step*/) {}
  void account_for(const Constant& /*step*/) {}
  void account_for(const Return& /*step*/) {}
  void account_for(const PadSelectors& /*step*/) {}
  void account_for(const Synchronize& /*step*/) {}
  // The outset has these classes already.
  void account_for(const LoadClass& /*step*/) {}
  void account_for(const Allocate& /*step*/) {}
  void account_for(const Register& /*step*/) {}
  template <class Step>
    requires(Step::facts.threads == WithThreads::never)
  void account_for(const Step& /*refused already*/) {}

  const Names& names_;
  const Profile& profile_;
  const Outset& outset_;
  const History& history_;
  Initializers initializers_;
  const Performance* step_ = nullptr;
  std::vector<Operation> operations_;
  std::vector<Breach> blames_; ///< For each operation, what it means if it does not fit.
  std::optional<Breach> breach_;
};

// The rest of the oracle can then take every receiver and selector to be the scenario's.
std::optional<Breach> find_stray_call(const Names& names, const History& history) {
  for (const Performance& step : history) {
    for (const Call& call : step.calls) {
      if (!is_named(call.entry.self.of) || !is_named(call.entry.selector)) {
        return Breach{Kind::receiver, step.top_level, describe(names, call.entry),
                      "wrong-receiver"};
      }
    }
  }
  return {};
}

} // namespace

std::optional<Breach> find_breach(const Scenario& scenario, const Profile& profile, Events trace) {
  Observer nobody;
  Model model(scenario, profile, nobody, trace);
  std::optional<Outset> outset = model.run_to_first_block();
  if (!outset) {
    return {}; // The runtime's lawful choice led to a step that has no meaning.
  }
  model.make_later_classes(*outset);
  const History history = read_history(scenario, trace);
  // A send may wait for the +initialize of any class that its receiver is given.
  for (Class* any : outset->classes) {
    if (any != nullptr && any->only.isa != &any->instance) {
      outset->links.allow(*any, *any->only.isa->owner);
    }
  }
  for (const Performance& step : history) {
    if (const auto* moved = std::get_if<SetClass>(&step.action)) {
      outset->links.allow((*outset)[moved->target], (*outset)[moved->other]);
    }
  }
  const std::optional<Breach> stray = find_stray_call(scenario.names, history);
  return stray ? stray : Oracle(scenario.names, profile, *outset, history).judge();
}

} // namespace sendcheck::reference
