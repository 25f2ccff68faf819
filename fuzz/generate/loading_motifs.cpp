// How classes arrive, and what a runtime says of them.
#include "fuzz/generate/motifs.h"

namespace sendcheck::fuzz {

using namespace scenario;

void write_image(Writer& out) {
  Random& random = out.random();
  const ClassId old = out.finished_class();
  const Method method = out.method_for(old);
  if (random.one_in(2)) {
    out.write(out.message(old, method));
  }
  const bool has_bodies = random.one_in(4);
  const bool has_images = !has_bodies && random.one_in(3);
  std::vector<ClassId> classes{old};
  const auto list = [&] {
    std::vector<Entry> entries = out.some_entries(2);
    if (random.one_in(2)) {
      entries.push_back({method, out.new_imp()});
    }
    if (!random.one_in(3)) {
      entries.push_back({load_method, has_bodies
                                          ? out.imp_with_body({Send{random.pick(classes), method}})
                                          : out.new_imp()});
    }
    return entries;
  };
  out.write(BeginImage{});
  const std::size_t first = out.earlier_steps().size();
  for (std::size_t left = some_size(random, 6, 48); left != 0; --left) {
    const ClassId near = random.one_in(2) ? classes.back() : random.pick(classes);
    if (random.one_in(3)) {
      out.write(LoadCategory{near, list()});
    } else {
      const ClassId added = out.new_class();
      out.write(LoadClass{added, random.one_in(5) ? no_class : near, list()});
      classes.push_back(added);
    }
    if (has_images && random.one_in(2)) {
      out.write(BeginImage{});
    }
  }
  random.shuffle(out.steps_since(first));
  out.write(EndImage{});
  for (std::size_t left = std::min<std::size_t>(classes.size(), 6); left != 0; --left) {
    const ClassId cls = random.pick(classes);
    out.write(random.one_in(3) ? out.query(cls, method) : out.message(cls, method));
  }
}

void write_change_between_reports(Writer& out) {
  Random& random = out.random();
  const ClassId target = out.some_class();
  const Method method = out.method_for(target);
  for (std::size_t left = random.between(1, 4); left != 0; --left) {
    if (random.one_in(2)) {
      out.write(out.query(target, method));
    }
    out.write(out.change(random.one_in(3) ? out.relative_of(target) : target,
                         random.one_in(2) ? method : out.some_method()));
  }
  out.write(ListMethods{target});
  out.write(out.query(out.relative_of(target), method));
}

void write_class_under_construction(Writer& out) {
  Random& random = out.random();
  const ClassId parent = random.one_in(4) ? no_class : out.finished_class();
  const Method method = parent == no_class ? out.some_method() : out.method_for(parent);
  const ClassId added = out.new_class();
  out.write(Allocate{added, parent});
  for (std::size_t left = random.between(1, 4); left != 0; --left) {
    out.write(random.one_in(2) ? out.query(added, method) : out.change(added, method));
  }
  if (!random.one_in(4)) {
    out.write(Register{added});
    out.write(out.message(added, method));
    out.write(out.query(added, method));
  }
  if (random.one_in(2)) {
    out.write(Dispose{added});
    out.write(random.one_in(2) ? Action(FindClass{added}) : ListClasses{});
  }
}

} // namespace sendcheck::fuzz
