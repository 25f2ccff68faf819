// The workloads that every runtime runs, in a program of 20,000 selectors.
#include "bench/workloads.h"

#include <algorithm>
#include <barrier>
#include <random>
#include <thread>

namespace sendcheck::bench {
namespace {

constexpr std::size_t program_selectors = 20'000;
constexpr std::size_t root_methods = 200;
constexpr std::size_t subclass_count = 1'000;
constexpr std::size_t hot_sends = 1'000'000;
constexpr std::size_t sent_method = 7;

using Workload = std::function<double(Program&)>;

/// A root of 200 methods. `sent` names one of them, and has been sent to the root.
struct Framework {
  explicit Framework(Program& program)
      : selectors(program.register_selectors(program_selectors)),
        inherited(scattered(selectors, root_methods, 1)), root{program.add_root(inherited)},
        sent(inherited[sent_method]) {
    require(program.repeat({&root, sent}, 1) == sent_method);
  }

  /// An instance of the lowest class of each of `count` new chains below the root.
  std::vector<Object> add_chains(Program& program, std::size_t count, std::size_t depth) const {
    const std::vector<std::string> names = class_names(count * depth);
    std::vector<Object> objects(count, root);
    for (std::size_t index = 0; index < names.size(); ++index) {
      ClassRef& lowest = objects[index / depth].isa;
      lowest = program.add_class(names[index], lowest);
    }
    return objects;
  }

  std::vector<SelectorRef> selectors, inherited;
  Object root;
  SelectorRef sent;
};

template <class Loop>
double per_hot_send(Loop loop) {
  return least_nanoseconds(8, [&] { require(loop(hot_sends) == hot_sends * sent_method); }) /
         hot_sends;
}

template <class Loop>
double instructions_per_send(Loop loop) {
  const auto count = [&](std::size_t times) {
    return instructions([&] { require(loop(times) == times * sent_method); });
  };
  return (count(110) - count(10)) / 100;
}

/// `measure` is given a loop that sends a cached message a number of times.
template <class Measure>
Workload hot(Measure measure, Linkage linkage) {
  return [=](Program& program) {
    Framework framework(program);
    return measure([&](std::size_t times) {
      return program.repeat({&framework.root, framework.sent}, times, linkage);
    });
  };
}

template <class Measure>
Contender c_call(Measure measure) {
  return {"C call", [=] {
            return measure(
                [](std::size_t times) { return repeat_call(method(sent_method), {}, times); });
          }};
}

template <class Loop>
double per_hot_send_in_two_threads(Loop loop) {
  std::barrier start(2);
  const auto timed = [&] {
    start.arrive_and_wait();
    return per_hot_send(loop);
  };
  double other = 0;
  std::thread second([&] { other = timed(); });
  const double own = timed();
  second.join();
  return std::max(own, other);
}

enum class Selectors : std::uint8_t { consecutive, scattered };

constexpr std::size_t side = 64;
// Too many for a branch predictor to learn by heart.
constexpr std::size_t passes = 32;
constexpr std::size_t shuffled_sum = passes * side * (side * (side - 1) / 2);

double shuffled(Program& program, Selectors kind) {
  const Framework framework(program);
  const std::vector<std::string> names = class_names(side);
  std::vector<SelectorRef> own(framework.selectors.begin() + 5'000,
                               framework.selectors.begin() + 5'000 + side);
  if (kind == Selectors::scattered) {
    own = scattered(framework.selectors, side, 2);
  }
  std::vector<Object> objects(side);
  std::vector<Message> messages;
  for (std::size_t index = 0; index < side; ++index) {
    // Rotating gives a selector another IMP in each class.
    std::ranges::rotate(own, own.begin() + 1);
    objects[index].isa = program.add_class(names[index], framework.root.isa, own);
    for (SelectorRef selector : own) {
      messages.insert(messages.end(), passes, {&objects[index], selector});
    }
  }
  std::ranges::shuffle(messages, std::mt19937(3));
  return least_nanoseconds(6, [&] { require(program.send(messages) == shuffled_sum); }) /
         static_cast<double>(messages.size());
}

/// The same mispredicted jumps, with nothing to look up.
double shuffled_calls() {
  std::vector<Method> calls;
  for (std::size_t index = 0; index < method_count; ++index) {
    calls.insert(calls.end(), passes * side, method(index));
  }
  std::ranges::shuffle(calls, std::mt19937(3));
  return least_nanoseconds(6,
                           [&] {
                             std::uintptr_t sum = 0;
                             for (const Method call : calls) {
                               sum += call(nullptr, nullptr);
                             }
                             require(sum == shuffled_sum);
                           }) /
         static_cast<double>(calls.size());
}

double first_send(Program& program, std::size_t count, std::size_t depth) {
  const Framework framework(program);
  std::vector<Object> objects = framework.add_chains(program, count, depth);
  return nanoseconds([&] {
           require(program.send_to_each(objects, framework.sent) == count * sent_method);
         }) /
         static_cast<double>(count);
}

/// `change(framework, round)` changes the root, and returns the selector that now answers `round`.
template <class Change>
double change_root_then_send(Program& program, Change change) {
  constexpr std::size_t rounds = 24;
  const Framework framework(program);
  std::vector<Object> objects = framework.add_chains(program, subclass_count, 1);
  require(program.send_to_each(objects, framework.sent) == subclass_count * sent_method);
  // The mean, so that the rounds in which every cache grows count too.
  return nanoseconds([&] {
           for (std::size_t round = 0; round < rounds; ++round) {
             require(program.send_to_each(objects, change(framework, round)) ==
                     subclass_count * round);
           }
         }) /
         rounds / 1000;
}

double replace_root_method(Program& program) {
  return change_root_then_send(program, [&](const Framework& framework, std::size_t round) {
    program.replace(framework.root.isa, framework.sent, method(round));
    return framework.sent;
  });
}

double add_root_method(Program& program) {
  std::vector<SelectorRef> added;
  for (std::size_t index = 0; index < method_count; ++index) {
    added.push_back(program.adapter().selector(("xy_hook" + std::to_string(index)).c_str()));
  }
  return change_root_then_send(program, [&](const Framework& framework, std::size_t round) {
    program.add(framework.root.isa, added[round], method(round));
    return added[round];
  });
}

constexpr std::size_t many_classes = 10'000;
constexpr std::size_t own_methods = 8;

/// 10,000 classes of 8 methods each, planned so that making them allocates nothing here.
struct Application {
  explicit Application(Program& program) : framework(program) {
    for (unsigned index = 0; index < many_classes; ++index) {
      own.push_back(scattered(framework.selectors, own_methods, index));
    }
  }

  void create(Program& program, bool with_methods) {
    for (std::size_t index = 0; index < many_classes; ++index) {
      objects[index].isa =
          program.add_class(names[index], framework.root.isa,
                            std::span(own[index]).first(with_methods ? own_methods : 0));
    }
  }

  Framework framework;
  std::vector<std::string> names = class_names(many_classes);
  std::vector<std::vector<SelectorRef>> own;
  std::vector<Object> objects{many_classes};
};

double bytes_per_messaged_class(Program& program) {
  Application application(program);
  const double before = resident_bytes();
  application.create(program, true);
  for (std::size_t index = 0; index < many_classes; ++index) {
    for (std::size_t sent = 0; sent < own_methods; ++sent) {
      require(program.repeat({&application.objects[index], application.own[index][sent]}, 1) ==
              sent);
    }
  }
  return (resident_bytes() - before) / many_classes;
}

double create_classes(Program& program, bool with_methods) {
  Application application(program);
  const double time = nanoseconds([&] { application.create(program, with_methods); });
  const Message last{&application.objects.back(),
                     with_methods ? application.own.back().back() : application.framework.sent};
  require(program.repeat(last, 1) == (with_methods ? own_methods - 1 : sent_method));
  return time / 1e6;
}

Contender on(const fuzz::RuntimeChoice& runtime, std::string name, const Workload& workload) {
  return {std::move(name), [=] {
            Program program(runtime);
            return workload(program);
          }};
}

enum class Cache : bool { dynamic, constant };
enum class Sent : std::uint8_t { first_time, own, inherited };

double send_to_system_class(Program& program, Cache cache, Sent sent) {
  constexpr std::size_t count = 64;
  const Framework framework(program);
  const std::vector<SelectorRef> own = scattered(framework.selectors, method_count, 4);
  signed char (*make_constant)(ClassRef, ClassRef) =
      program.library()["sendcheck_make_cache_constant"];
  std::vector<Object> objects(count);
  std::vector<Message> messages;
  const std::vector<std::string> names = class_names(count);
  for (std::size_t index = 0; index < count; ++index) {
    Object& object = objects[index] = {program.add_class(names[index], framework.root.isa, own)};
    require(program.repeat({&object, framework.sent}, 1) == sent_method);
    require(cache == Cache::dynamic || make_constant(object.isa, framework.root.isa) != 0);
    for (SelectorRef selector : own) {
      messages.push_back({&object, sent == Sent::inherited ? framework.sent : selector});
    }
  }
  std::ranges::shuffle(messages, std::mt19937(5));
  const std::size_t sum = sent == Sent::inherited ? messages.size() * sent_method
                                                  : count * (method_count * (method_count - 1) / 2);
  return least_nanoseconds(sent == Sent::first_time ? 1 : 20,
                           [&] { require(program.send(messages) == sum); }) /
         static_cast<double>(messages.size());
}

} // namespace

Rows dispatch_rows(const fuzz::RuntimeChoice& ours, const std::vector<fuzz::RuntimeChoice>& peers) {
  Rows rows;
  const auto add = [&](const std::string& name, const char* unit, const Workload& workload,
                       std::optional<Contender> floor = {}) {
    Row& row = rows.emplace_back(
        Row{"dispatch: " + name, unit, on(ours, "sendcheck", workload), {}, std::move(floor)});
    for (const fuzz::RuntimeChoice& peer : peers) {
      row.rivals.push_back(on(peer, peer.kind, workload));
    }
  };
  const auto time = [](auto loop) { return per_hot_send(loop); };
  const auto two_threads = [](auto loop) { return per_hot_send_in_two_threads(loop); };
  const auto count = [](auto loop) { return instructions_per_send(loop); };
  add("hot send", "ns", hot(time, Linkage::plt), c_call(time));
  add("hot send, two threads", "ns", hot(two_threads, Linkage::plt), c_call(two_threads));
  add("hot send, no PLT", "ns", hot(time, Linkage::no_plt), c_call(time));
  add("hot send, through the library", "ns", hot(time, Linkage::library), c_call(time));
  add("hot send, loop included", "instructions", hot(count, Linkage::plt), c_call(count));
  add(
      "64 x 64, consecutive selectors", "ns",
      [](Program& program) { return shuffled(program, Selectors::consecutive); },
      Contender{"C call", shuffled_calls});
  add(
      "64 x 64, scattered selectors", "ns",
      [](Program& program) { return shuffled(program, Selectors::scattered); },
      Contender{"C call", shuffled_calls});
  add("first send", "ns", [](Program& program) { return first_send(program, subclass_count, 1); });
  add("first send, 16 cold levels", "ns",
      [](Program& program) { return first_send(program, 100, 16); });
  add("replace in root, send to 1,000 subclasses", "us", replace_root_method);
  add("add to root, send to 1,000 subclasses", "us", add_root_method);
  add("messaged class", "bytes", bytes_per_messaged_class);
  add("create 10,000 classes, empty", "ms",
      [](Program& program) { return create_classes(program, false); });
  add("create 10,000 classes, 8 methods each", "ms",
      [](Program& program) { return create_classes(program, true); });
  return rows;
}

Rows constant_cache_rows(const fuzz::RuntimeChoice& ours) {
  const auto row = [&](const std::string& name, Sent sent) {
    const auto with = [&](const char* label, Cache cache) {
      return on(ours, label,
                [=](Program& program) { return send_to_system_class(program, cache, sent); });
    };
    return Row{"constant cache: " + name,
               "ns",
               with("constant", Cache::constant),
               {with("dynamic", Cache::dynamic)}};
  };
  return {row("first send of each covered selector", Sent::first_time),
          row("later sends of them", Sent::own),
          row("a method of the fallback class", Sent::inherited)};
}

} // namespace sendcheck::bench
