// Performs a scenario's steps on a real runtime, and records what the runtime does. executor.cpp
// has the run itself; each other file here has the steps of the header of its name in scenario/.
#pragma once

#include "fuzz/calls/typed_call.h"
#include "fuzz/execute/imp_pool.h"
#include "fuzz/execute/journal.h"
#include "fuzz/threads/guest.h"

#include <deque>
#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace sendcheck::fuzz {

class Executor {
public:
  Executor(const scenario::Scenario& scenario, scenario::Events certain, Adapter& adapter,
           Recorder& recorder);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  void run();

  /// With an IMP for each of the scenario's.
  static ImpPool& imps_for(const scenario::Scenario& scenario);

private:
  using Action = scenario::Action;
  using ClassId = scenario::ClassId;
  using Event = scenario::Event;
  using ImpId = scenario::ImpId;
  using SelectorId = scenario::SelectorId;
  using Side = scenario::Side;

  /// An object's name has the class that it was made as.
  struct LiveClass {
    ClassRef ref = nullptr;
    ObjectRef instance = nullptr;
    const char* name = nullptr;
    bool is_compiled = false;
    enum class Kind : std::uint8_t { cls, object, tagged } kind = Kind::cls;
    ClassId forwarding_target = scenario::no_class;
    bool is_under_construction = false;
  };
  struct Declared {
    const scenario::CallShape* shape;
    Placement placement;
    SelectorRef typed; ///< What compiled code sends.
  };
  /// A block's IMP or the forwarder, which is made when it is first installed.
  struct SpecialImp {
    bool is_block;
    Imp imp = nullptr;
    SelectorId selector = scenario::no_selector;
    BlockRecord::Descriptor descriptor = {};
    BlockRecord block = {};
  };
  struct Kept {
    Imp imp;
    MethodRef method;
  };
  /// A message that is on its way to its IMP.
  struct Message {
    ObjectRef receiver;
    SelectorId selector;
    ObjectRef forwarding_target = nullptr;
    TypedCall* call = nullptr;
    bool has_arrived = false;
  };
  /// While it lives, this is the thread's message.
  struct InFlight {
    explicit InFlight(Message* inner) : outer(std::exchange(message, inner)) {}
    InFlight(const InFlight&) = delete;
    InFlight& operator=(const InFlight&) = delete;
    ~InFlight() { message = outer; }
    Message* outer;
  };

  // What every IMP but a resolver returns, so that a send can be seen to hand it back.
  static constexpr std::uintptr_t imp_result = 0x5e9dc4ec5e9dc401;

  // A runtime has classes of its own, such as Object.
  static constexpr const char* name_prefix = "SC_";

  // An IMP is a bare function pointer, so it finds its executor here.
  static inline Executor* running = nullptr;
  static inline thread_local std::size_t entries_in_step = 0;
  static inline thread_local std::pair<ObjectRef, SelectorRef> last_returned;
  static inline thread_local Message* message = nullptr;

  // executor.cpp
  void freeze_tables();
  void mark(Event::Kind kind);
  void record(const Event& event);
  std::uintptr_t enter(ImpId imp, ObjectRef self, SelectorRef selector, SelectorRef argument,
                       std::optional<scenario::Damage> damage = {});
  static std::uintptr_t result_for(ObjectRef self, SelectorId selector);
  bool run_body(const scenario::Body& body, ClassId self, SelectorId selector);
  void run_catching(const Action& action);
  void run_in_runtimes_try(const Action& action);
  void run_step(const Action& action);
  bool is_ready(const Action& action);
  [[nodiscard]] scenario::Receiver receiver_of(ObjectRef object) const;
  void name_receiver(const void* object, scenario::Receiver receiver);
  SelectorId id_of(SelectorRef selector);
  SelectorRef intern(SelectorId id);

  void refuse(ClassId id) {
    record({Event::Kind::refused, {scenario::Receiver::Kind::class_object, id}});
  }
  [[nodiscard]] ClassRef ref(ClassId id) const {
    return id == scenario::no_class ? nullptr : classes_[index_of(id)].ref;
  }
  ClassRef holder(ClassId id, Side side) {
    return side == Side::meta ? adapter_.metaclass(ref(id)) : ref(id);
  }

  // class_steps.cpp
  void perform(const scenario::LoadClass& step) { load_alone(step); }
  void perform(const scenario::LoadCategory& step) { load_alone(step); }
  void perform(const scenario::BeginImage& /*step*/) { launch_.emplace_back(); }
  void perform(const scenario::EndImage& step);
  void perform(const scenario::SmallLists& step);
  void perform(const scenario::Allocate& step);
  void perform(const scenario::Register& step);
  void perform(const scenario::Dispose& step);
  void perform(const scenario::Add& step);
  void perform(const scenario::Replace& step);
  void perform(const scenario::Set& step);
  void perform(const scenario::Exchange& step);
  void perform(const scenario::Reparent& step);
  void perform(const scenario::SetClass& step);
  void perform(const scenario::Flush& step);
  void perform(const scenario::Constant& step);
  void perform(const scenario::PadSelectors& step);
  void perform(const scenario::Responds& step);
  void perform(const scenario::OrderSelectors& /*already registered*/) {}
  void perform(const scenario::Return& /*read by the body's loop*/) {}
  const char* runtime_name(ClassId id);
  void adopt(ClassId id, const LiveClass& added);
  ObjectRef instance_of(ClassId id);
  ListsSpec lists(std::span<const scenario::Entry> entries);
  Member emit(const Action& action);
  std::unique_lock<WatchedLock> lock_for_loading();
  void finish_for_threads(ClassId id);
  void load_alone(const Action& action);
  MethodRef find_method(ClassId id, scenario::Method method);
  void answer(bool yes);
  void give_back(Imp old);

  // call_steps.cpp
  void perform(const scenario::Send& step);
  void perform(const scenario::Declare& step);
  void perform(const scenario::Throw& step);
  void perform(const scenario::Catch& /*read by the body's loop*/) {}
  void perform(const scenario::MakeBlock& step) {
    special_imps_.emplace(step.imp, SpecialImp{true});
  }
  void perform(const scenario::NameForwarder& step) {
    special_imps_.emplace(step.imp, SpecialImp{false});
  }
  void perform(const scenario::Redirect& step);
  void perform(const scenario::Save& step);
  void perform(const scenario::Invoke& step);
  [[nodiscard]] const Declared* declared(SelectorId selector) const;
  [[nodiscard]] Returns returns_of(SelectorId selector) const;
  Imp imp_for_method(ImpId id, SelectorId selector);
  [[nodiscard]] ImpId id_of(Imp imp) const;
  ObjectRef receiver_for(ClassId id, Side side);
  template <class Aim, class SendPlainly>
  void deliver(Message sent, Aim aim, SendPlainly send_plainly);

  // entries.cpp
  std::uintptr_t enter_plainly(ImpId imp, void* first, void* second, SelectorRef argument,
                               std::optional<scenario::Damage> damage = {});
  void enter_with(Registers& registers, std::uint32_t number);
  bool is_typed_entry(const Registers& registers, const SpecialImp* block);
  [[nodiscard]] const SpecialImp* block_of(ImpId imp) const;
  Imp route_to_target(ImpId imp, ObjectRef self, SelectorRef selector, Returns returns);
  static ObjectRef take_target(ObjectRef receiver);

  // object_steps.cpp
  void perform(const scenario::NewObject& step);
  void perform(const scenario::NewTagged& step);
  void perform(const scenario::Destroy& step);
  void perform(const scenario::Associate& step);
  void perform(const scenario::GetAssociation& step);
  void perform(const scenario::Own& step);
  void perform(const scenario::Dissociate& step) { adapter_.dissociate(object(step.target)); }
  void perform(const scenario::Synchronize& step) { adapter_.synchronize(object(step.target)); }
  void perform(const scenario::AddCounting& step) { adapter_.add_counting(ref(step.target)); }
  void perform(const scenario::Retain& step);
  void perform(const scenario::Release& step) { adapter_.release(object(step.target)); }
  void perform(const scenario::Alloc& step);
  void adopt_object(ClassId id, ClassId made_as, ObjectRef added, LiveClass::Kind kind);
  [[nodiscard]] ObjectRef object(ClassId id) const;
  void free_objects();

  // query_steps.cpp
  void perform(const scenario::GetMethod& step);
  void perform(const scenario::ListMethods& step);
  void perform(const scenario::FindClass& step);
  void perform(const scenario::ListClasses& step);
  void perform(const scenario::GetLinks& step);
  void perform(const scenario::GetClass& step);
  void perform(const scenario::AuditIvars& step) { audit(Topic::ivars, step.target); }
  void perform(const scenario::AuditProtocols& step) { audit(Topic::protocols, step.target); }
  void perform(const scenario::AuditCalls& step) { audit(Topic::calls, step.target); }
  void audit(Topic topic, ClassId id);
  void report(scenario::Relation relation, ObjectRef value);
  Event describe(ClassId id, Side side, MethodRef method);

  const scenario::Scenario& scenario_;
  scenario::Events certain_;
  Adapter& adapter_;
  Recorder& recorder_;
  ImpPool& imps_;
  std::vector<const scenario::Body*> bodies_;
  std::vector<LiveClass> classes_;
  std::vector<SelectorRef> selectors_;
  std::unordered_map<const void*, scenario::Receiver> receivers_;
  std::unordered_map<SelectorRef, SelectorId> selector_ids_;
  std::deque<std::string> strings_;
  std::size_t padding_ = 0;
  std::size_t recorded_ = 0;
  std::optional<Journal> journal_; ///< From the first concurrent block on.
  WatchedLock load_lock_;
  mutable std::atomic_flag are_receivers_in_use_;
  bool departed_ = false;

  std::vector<std::vector<const scenario::Step*>> launch_; ///< The images that are being written.
  std::map<SelectorId, Declared> declared_;
  scenario::TypeNumbers type_numbers_;
  std::map<std::string, std::uint32_t, std::less<>> types_; ///< As events number them.
  std::map<ImpId, SpecialImp> special_imps_;
  std::map<std::pair<ClassRef, SelectorId>, Kept> kept_;
  std::vector<ClassId> holders_; ///< Of associations.
  unsigned tagged_count_ = 0;
  std::uint64_t typed_calls_ = 0;
  bool is_throwing_ = false;
  bool is_over_ = false;
};

} // namespace sendcheck::fuzz
