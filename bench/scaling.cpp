#include "bench/workloads.h"

#include "support/child.h"
#include "support/files.h"
#include "support/installation.h"

#include <fmt/format.h>

namespace sendcheck::bench {
namespace {

constexpr std::size_t small = 10'000;

// Each of these does work on `count` items in the runtime, and returns the time that it took.

double classes(Program& program, std::size_t count) {
  const std::vector<SelectorRef> selectors = program.register_selectors(8);
  const std::vector<std::string> names = class_names(count);
  ClassRef root = program.add_root(selectors);
  return nanoseconds([&] {
    for (const std::string& name : names) {
      Object object{program.add_class(name, root, std::span(selectors).first(2))};
      require(program.repeat({&object, selectors[5]}, 1) == 5);
    }
  });
}

double selectors(Program& program, std::size_t count) {
  const std::vector<std::string> names = selector_names(count);
  return nanoseconds([&] {
    for (const std::string& name : names) {
      require(program.adapter().name_of(program.adapter().selector(name.c_str())) == name);
    }
  });
}

/// After each `give(class, index, selector)`, sends the new method and the oldest, and asks for one
/// that is missing.
template <class Give>
double growing_class(Program& program, std::size_t count, Give give) {
  const std::vector<SelectorRef> selectors = program.register_selectors(count + 1);
  Object object{program.add_root({})};
  return nanoseconds([&] {
    for (std::size_t index = 0; index < count; ++index) {
      give(object.isa, method(index % method_count), selectors[index]);
      require(program.repeat({&object, selectors[index]}, 1) == index % method_count &&
              program.repeat({&object, selectors[0]}, 1) == 0 &&
              !program.adapter().responds(object.isa, selectors[count]));
    }
  });
}

double categories(Program& program, std::size_t count) {
  return growing_class(program, count, [&](ClassRef target, Method imp, SelectorRef selector) {
    const fuzz::MethodSpec spec{program.adapter().name_of(selector), selector, as_imp(imp)};
    const fuzz::Image image{{target, "", true, {{spec}, {}}}};
    program.adapter().load({&image, 1});
  });
}

double added_methods(Program& program, std::size_t count) {
  return growing_class(program, count, [&](ClassRef target, Method imp, SelectorRef selector) {
    program.add(target, selector, imp);
  });
}

enum class Contest : bool { override, reparent };

/// The time of a swizzle, with a new IMP each time, among `count` classes that it does not affect.
double swizzle_among(Program& program, std::size_t count, Contest contest) {
  constexpr std::size_t swizzles = 10'000;
  const std::vector<SelectorRef> selectors = program.register_selectors(2);
  ClassRef root = program.add_root(std::span(selectors).first(1));
  for (const std::string& name : class_names(count)) {
    Object unrelated{program.add_class(name, root)};
    require(program.repeat({&unrelated, selectors[0]}, 1) == 0);
  }
  Object upper{program.add_class("Upper", root, selectors)};
  Object lower{program.add_class("Lower", upper.isa)};
  require(program.repeat({&lower, selectors[1]}, 1) == 1);
  if (contest == Contest::override) {
    program.add(lower.isa, selectors[1], method(2));
  } else {
    ClassRef (*set_superclass)(ClassRef, ClassRef) = program.library()["class_setSuperclass"];
    set_superclass(lower.isa, root);
  }
  const double time = nanoseconds([&] {
    for (std::uintptr_t round = 1; round < swizzles; ++round) {
      program.replace(upper.isa, selectors[1], reinterpret_cast<Method>(16 * round));
    }
    program.replace(upper.isa, selectors[1], method(3));
  });
  require(program.repeat({&upper, selectors[1]}, 1) == 3);
  return time / swizzles;
}

/// `sendcheck replay` on a root class followed by `count` items, in which {0} is the item's number.
double replay(const fuzz::RuntimeChoice& runtime, const char* item, std::size_t count) {
  const TemporaryFolder folder;
  std::string text = "class Root -m=f\nclass Leaf : Root\n";
  for (std::size_t index = 0; index < count; ++index) {
    text += fmt::format(fmt::runtime(item), index);
  }
  write_file(folder.path() / "large.scn", text);
  const Command command{
      {installation::tool(), "replay", "--runtime", runtime.text(), folder.path() / "large.scn"},
      {},
      folder.path() / "log"};
  return nanoseconds([&] { require(Child(command).wait().succeeded()); });
}

/// The process's memory after `count` rounds of `change(class, selector, round)` and a send.
template <class Change>
double kibibytes_after(Program& program, std::size_t count, Change change) {
  const std::vector<SelectorRef> selectors = program.register_selectors(method_count);
  ClassRef root = program.add_root(selectors);
  Object object{program.add_class("Leaf", root)};
  for (std::size_t round = 0; round < count; ++round) {
    const std::size_t index = round % method_count;
    const std::uintptr_t expected = change(root, selectors[index], round);
    require(program.repeat({&object, selectors[index]}, 1) == expected);
  }
  return resident_bytes() / 1024;
}

} // namespace

Rows scaling_rows(const fuzz::RuntimeChoice& ours) {
  Rows rows;
  const auto add_time = [&](const std::string& name, auto time) {
    const auto at = [&](std::size_t count) {
      return Contender{std::to_string(count),
                       [=] { return time(count) / static_cast<double>(count); }};
    };
    rows.push_back({"scaling: " + name, "ns each", at(10 * small), {at(small)}});
  };
  const auto add_runtime = [&](const std::string& name, double (*work)(Program&, std::size_t)) {
    add_time("runtime, " + name, [=](std::size_t count) {
      Program program(ours);
      return work(program, count);
    });
  };
  const auto add_replay = [&](const std::string& name, const char* item) {
    add_time("replay, " + name, [=](std::size_t count) { return replay(ours, item, count); });
  };
  const auto add_memory = [&](const std::string& name, auto change) {
    const auto at = [&](std::size_t count) {
      return Contender{std::to_string(count), [=] {
                         Program program(ours);
                         return kibibytes_after(program, count,
                                                std::bind_front(change, std::ref(program)));
                       }};
    };
    rows.push_back({"scaling: memory, " + name, "KiB", at(1'000'000), {at(1'000)}});
  };

  add_runtime("classes", classes);
  add_runtime("selectors", selectors);
  add_runtime("categories on one class", categories);
  add_runtime("methods added one by one", added_methods);
  for (const auto& [name, contest] :
       {std::pair{"an override", Contest::override}, {"a reparent", Contest::reparent}}) {
    const auto among = [&, own = contest](std::size_t count) {
      return Contender{std::to_string(count), [=] {
                         Program program(ours);
                         return swizzle_among(program, count, own);
                       }};
    };
    rows.push_back(
        {fmt::format("scaling: swizzle after {}", name), "ns", among(100'000), {among(1'000)}});
  }
  add_replay("classes", "class C{0} : Root -n=g\nsend C{0} -m => f\n");
  add_replay("selectors", "send Leaf -s{0} => forward\n");
  add_replay("categories on one class",
             "category Root -s{0}=g\nsend Leaf -s{0} => g\nsend Leaf -m => f\n");
  add_replay("methods added one by one",
             "add Root -s{0}=g => yes\nsend Leaf -s{0} => g\nsend Leaf -m => f\n");
  add_replay("steps",
             "replace Root -m=g\nsend Leaf -m => g\nflush Root\nsend Leaf -n => forward\n");
  add_memory("swizzles",
             [](Program& program, ClassRef root, SelectorRef selector, std::size_t round) {
               program.replace(root, selector, method(round % 61));
               return round % 61;
             });
  add_memory("flushes", [](Program& program, ClassRef root, SelectorRef, std::size_t round) {
    program.adapter().flush(root);
    return round % method_count;
  });
  return rows;
}

} // namespace sendcheck::bench
