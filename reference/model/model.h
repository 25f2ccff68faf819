// The model's state. dispatch.cpp has lookup, +initialize and resolvers. steps.cpp, loading.cpp,
// calls.cpp, objects.cpp and queries.cpp have what each step does. undefined.cpp says when a step
// has no meaning, and lacking.cpp when a runtime lacks it.
#pragma once

#include "reference/model/misses.h"
#include "reference/model/predict.h"

#include <deque>

namespace sendcheck::reference {

struct Outset;

class Model {
public:
  Model(const scenario::Scenario& scenario, const Profile& profile, Observer& observer,
        scenario::Events observed);
  /// Concurrent steps run one after another, as written.
  Prediction run() &&;
  /// Nothing if a step is undefined. The result points into this model.
  std::optional<Outset> run_to_first_block();
  /// Adds the classes that are made from there on, as if they had been there already.
  void make_later_classes(Outset& outset);

private:
  struct Object {
    Class* of;
    scenario::Receiver::Kind kind;
    Instance* instance = nullptr;

    [[nodiscard]] ClassId name() const { return instance != nullptr ? instance->name : of->name; }
  };
  /// What `self` and `$sel` mean in a running body.
  struct Frame {
    ClassId self;
    SelectorId selector;
  };
  struct PendingLoad {
    Class* target;
    ImpId imp;
  };
  /// The images between `image` and `endimage`.
  struct Launch {
    std::vector<const scenario::Step*> members = {};
    std::size_t images = 0;
  };
  /// What `save` or `method` has given.
  struct Kept {
    Found method;
    ImpId imp;
    const scenario::CallShape* shape;
    bool is_method;
  };
  struct Declared {
    const scenario::CallShape* shape;
    std::uint32_t types;
  };
  /// The scenario's exception, on its way through the model's own frames.
  struct Thrown {};

  // dispatch.cpp. Where a function returns bool, that is the result of the IMP entered.
  bool send(Object receiver, Node& start, SelectorId selector, SelectorId resolving);
  Found look_up(Node& start, SelectorId selector, Purpose purpose);
  Found look_up_for(Object receiver, Node& start, SelectorId selector);
  void initialize(Class& target);
  void finish_initializing(Class& target);
  Resolution decide_resolution(Node& start, SelectorId selector, Purpose purpose);
  void resolve(Node& start, SelectorId selector);
  void send_resolver(Node& receiver, SelectorId resolver, Node& start, SelectorId missing);
  bool enter(ImpId imp, Object self, SelectorId selector, SelectorId resolving);
  void record(const scenario::Event& event);

  // admission.cpp
  Outset admit_concurrent_steps();

  // model.cpp
  void run_top_level(std::span<const scenario::Step> steps);
  void run_step(const scenario::Step& step, const scenario::Action& action);
  void run_catching(const scenario::Step& step, const scenario::Action& action);
  bool run_body(const scenario::Body& body, Frame frame);
  /// The running step has turned out to have no meaning.
  void refuse(std::string cause);
  /// Likewise, if the runtime has the quirk.
  void refuse_for(Quirk quirk);

  // steps.cpp. Each kind of step has its own perform(), or the model does not compile.
  void perform(const scenario::Allocate& step);
  void perform(const scenario::Register& step);
  void perform(const scenario::Dispose& step);
  void perform(const scenario::Add& step);
  void perform(const scenario::Replace& step);
  void perform(const scenario::Set& step);
  void perform(const scenario::Exchange& step);
  void perform(const scenario::Reparent& step);
  void perform(const scenario::Flush& step);
  void perform(const scenario::PadSelectors& step);
  void perform(const scenario::Send& step);
  void perform(const scenario::Responds& step);
  void perform(const scenario::SetClass& step);
  Class& create(ClassId name, ClassId superclass, Class::Origin origin);
  void attach(Class& target, std::span<const scenario::Entry> entries);
  void change_imp(Found method, ImpId imp);
  void flush(Node& top);

  // loading.cpp
  void perform(const scenario::LoadClass& step);
  void perform(const scenario::LoadCategory& step);
  void perform(const scenario::BeginImage& step);
  void perform(const scenario::EndImage& step);
  void schedule_load(std::vector<PendingLoad>& queue, Class& target,
                     std::span<const scenario::Entry> entries);
  void call_load(PendingLoad load, bool is_of_class);
  void call_loads();
  void call_loads_in_any_order();

  // calls.cpp
  void perform(const scenario::Declare& step);
  void perform(const scenario::Throw& /*step*/) { throw Thrown(); }
  void perform(const scenario::MakeBlock& step);
  void perform(const scenario::NameForwarder& step);
  void perform(const scenario::Redirect& step);
  void perform(const scenario::Save& step);
  void perform(const scenario::Invoke& step);
  [[nodiscard]] Declared declared(SelectorId selector) const;
  Found choose_by_types(Node& start, SelectorId selector);
  void note_installed(ImpId imp, SelectorId selector);
  void note_called(ImpId imp, SelectorId selector);
  [[nodiscard]] bool forwards(ImpId imp) const;
  void send_to_forwarding_target(Instance& first, SelectorId selector);

  // objects.cpp
  void perform(const scenario::NewObject& step);
  void perform(const scenario::NewTagged& step);
  void perform(const scenario::Destroy& step);
  void perform(const scenario::Associate& step);
  void perform(const scenario::GetAssociation& step);
  void perform(const scenario::Own& step);
  void perform(const scenario::Dissociate& step);
  void perform(const scenario::AddCounting& step);
  void perform(const scenario::Retain& step);
  void perform(const scenario::Release& step);
  void perform(const scenario::Alloc& step);
  void create_object(ClassId name, ClassId made_as, Instance::Kind kind);
  void count(Instance& target, SelectorId selector);
  bool reaches_own_method(Object receiver, Node& start, SelectorId selector);
  void disown(Instance* value);
  void disown_all(Instance& owner);
  static bool is_counting(Found method);

  // queries.cpp
  void perform(const scenario::GetMethod& step);
  void perform(const scenario::ListMethods& step);
  void perform(const scenario::FindClass& step);
  void perform(const scenario::ListClasses& step);
  void perform(const scenario::GetLinks& step);
  void perform(const scenario::GetClass& step);
  void perform(const scenario::AuditIvars& /*step*/) { record({scenario::Event::Kind::yes}); }
  void perform(const scenario::AuditProtocols& /*step*/) { record({scenario::Event::Kind::yes}); }
  void perform(const scenario::AuditCalls& step);
  void report(scenario::Relation relation, const Node* value);
  void report_method(const Node& asked, const Definition& method);

  // These change no result. A body's loop reads its `return` and its `catch`.
  void perform(const scenario::Constant& /*step*/) {}
  void perform(const scenario::OrderSelectors& /*step*/) {}
  void perform(const scenario::SmallLists& /*step*/) {}
  void perform(const scenario::Synchronize& /*step*/) {}
  void perform(const scenario::Return& /*step*/) {}
  void perform(const scenario::Catch& /*step*/) {}

  /// For an object's name, the class that it was made as.
  [[nodiscard]] Class& named(ClassId name) const { return *instance(name).made_as; }
  [[nodiscard]] Instance& instance(ClassId name) const {
    return *by_name_[scenario::index_of(name)];
  }
  static Object object_of(Instance& instance) {
    return {instance.made_as, scenario::Receiver::Kind::instance, &instance};
  }
  [[nodiscard]] Object receiver_for(ClassId name, Side side) const {
    return side == Side::meta ? Object{&named(name), scenario::Receiver::Kind::class_object}
                              : object_of(instance(name));
  }

  // undefined.cpp
  [[nodiscard]] std::optional<std::string> why_undefined(const scenario::Action& action) const;
  [[nodiscard]] std::optional<std::string> why_unusable(ClassId name) const;
  [[nodiscard]] std::optional<std::string> why_not_superclass(ClassId name, ClassId below) const;
  [[nodiscard]] bool is_in_use(const Class& target) const;

  [[nodiscard]] std::optional<std::string> why_misplaced(const scenario::Step& step);

  // undefined_objects.cpp
  [[nodiscard]] std::optional<std::string> why_not_as(ClassId name, scenario::Role role,
                                                      const scenario::Action& action) const;
  [[nodiscard]] std::optional<std::string> why_object_unfit(const scenario::Action& action) const;
  [[nodiscard]] std::optional<std::string> why_call_unfit(const scenario::Action& action) const;
  [[nodiscard]] const Instance* guest_of(const Class& host) const;

  // lacking.cpp
  [[nodiscard]] std::optional<Undefined> why_lacking(const scenario::Step& step,
                                                     const scenario::Action& action) const;
  [[nodiscard]] const Difference* first_lack(const scenario::Action& action) const;
  static Undefined lacking(const scenario::Step& step, const Difference& difference);

  const scenario::Scenario& scenario_;
  const Profile& profile_;
  Quirks quirks_;
  Observer& observer_;
  scenario::Events observed_;
  std::vector<const scenario::Body*> bodies_;
  Misses misses_;

  std::deque<Class> classes_;
  std::deque<Instance> objects_;
  std::vector<Instance*> by_name_;
  std::vector<const Class*> moved_; ///< Their own instances have been given a class.
  std::size_t selector_count_;
  std::vector<PendingLoad> class_loads_, category_loads_;
  bool calling_loads_ = false;
  std::optional<Launch> launch_;
  const scenario::Step* unclosed_until_ = nullptr; ///< No `endimage` comes before this step.
  std::map<SelectorId, Declared> declared_;
  scenario::TypeNumbers type_numbers_;
  std::map<std::pair<const Node*, SelectorId>, Kept> kept_;
  bool has_counting_ = false;
  bool has_threads_;

  const scenario::Step* step_ = nullptr;
  std::vector<const Class*> in_use_;    ///< Classes that an unfinished step has touched.
  std::vector<const Instance*> pinned_; ///< Objects that the runtime will touch again.
  bool may_throw_ = false;              ///< Nothing unfit for an exception lies before a catch.
  std::size_t entries_in_step_ = 0;
  std::optional<std::size_t> first_choice_;
  Prediction prediction_;
};

/// Runs `action` however its scope is left.
template <class Action>
struct Finally {
  Action action;
  ~Finally() { action(); }
};
template <class Action>
Finally(Action) -> Finally<Action>;

} // namespace sendcheck::reference
