// The lives of objects.
#include "fuzz/generate/motifs.h"

#include "scenario/fields.h"

#include "scenario/limits.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

Method instance_method_for(Writer& out, ClassId target) {
  return {Side::instance, out.method_for(target).selector};
}

// Some runtimes give an object a hidden class for any of these.
void write_mark(Writer& out, ClassId object) {
  constexpr std::array kinds{"associate"_step, "associate"_step, "synchronize"_step, "own"_step};
  Action mark = out.step(out.random().pick(kinds), object, out.some_method());
  field_at<ClassId>(mark, fields_of(mark).front()) = object;
  if (out.random().one_in(6)) {
    write_inside_callback(out, mark, no_class);
  } else {
    out.write(mark);
  }
}

} // namespace

// The subclass-and-swap of key-value observing.
void write_observed_object(Writer& out) {
  Random& random = out.random();
  const ClassId original = out.finished_class();
  const Method method = instance_method_for(out, original);
  const ClassId object = out.write_object(original);
  const ClassId bystander = out.write_object(original);
  const auto look = [&] {
    if (random.one_in(4)) {
      write_mark(out, object);
    }
    out.write(out.message(object, method));
    out.write(random.one_in(2) ? Action(GetClass{object}) : Send{bystander, method});
  };
  if (!random.one_in(4)) {
    look();
  }
  const ClassId observing = out.new_class();
  out.write(Allocate{observing, random.one_in(6) ? out.finished_class() : original});
  const ImpId wrapper =
      random.one_in(2) ? out.new_imp() : out.imp_with_body({Send{observing, method, Route::super}});
  out.write(Add{observing, {method, wrapper}});
  if (random.one_in(3)) {
    const ImpId initializer =
        random.one_in(2) ? out.new_imp() : out.imp_with_body({out.message(object, method)});
    out.write(Add{observing, {initialize_method, initializer}});
  }
  const bool has_ivars = random.one_in(4);
  if (has_ivars) {
    out.write(AuditIvars{observing});
  }
  out.write(Register{observing});
  if (has_ivars) {
    out.write(AuditIvars{random.one_in(2) ? observing : out.write_class(observing, {})});
  }
  out.write(SetClass{object, random.one_in(6) ? out.finished_class() : observing});
  look();
  if (random.one_in(2)) {
    out.write(out.change(out.ancestor_or_self(observing), method));
    look();
  }
  if (random.one_in(3)) {
    out.write(Destroy{object});
  } else {
    out.write(SetClass{object, original});
    look();
  }
  if (random.one_in(2)) {
    out.write(Dispose{observing});
    out.write(out.change(original, method));
    out.write(Send{bystander, method});
  }
}

void write_associations(Writer& out) {
  Random& random = out.random();
  const ClassId cls = out.finished_class();
  const Method method = out.method_for(cls);
  const ClassId holder = random.one_in(6) ? cls : out.write_object(cls);
  if (random.one_in(2)) {
    out.write(out.message(holder, method));
  }
  std::vector<Method> keys(some_size(random, 3, 40) - 1);
  for (Method& key : keys) {
    key = {Side::instance, out.new_selector()};
    out.write(Associate{holder, key, out.some_object()});
  }
  for (std::size_t left = random.between(2, 6); left != 0; --left) {
    switch (random.below(8)) {
    case 0:
      out.write(Dissociate{holder});
      break;
    case 1:
      out.write(SetClass{holder, out.finished_class()});
      break;
    case 2:
      write_mark(out, holder);
      break;
    case 3:
    case 4:
      out.write(Associate{holder, random.one_in(4) ? out.some_method() : random.pick(keys),
                          random.one_in(2) ? no_class : out.some_object()});
      break;
    default:
      out.write(out.change(out.ancestor_or_self(cls), method));
    }
    out.write(GetAssociation{holder, random.one_in(2) ? keys.back() : random.pick(keys)});
    out.write(random.one_in(3) ? out.query(holder, method) : out.message(holder, method));
  }
  // The next object may get the same address, and must get nothing else of this one's.
  if (random.one_in(2)) {
    out.write(Destroy{holder});
    out.write(out.change(cls, method));
    const ClassId heir = out.write_object(cls);
    out.write(GetAssociation{heir, keys.back()});
    out.write(out.message(heir, method));
  }
}

void write_tagged_pointers(Writer& out) {
  Random& random = out.random();
  const Method method{Side::instance, out.some_selector()};
  std::vector<ClassId> pointers(random.between(1, limits::tagged_classes));
  for (ClassId& pointer : pointers) {
    const ClassId cls =
        random.one_in(3)
            ? out.finished_class()
            : out.write_class(random.one_in(2) ? no_class : out.finished_class(),
                              {{method, out.new_imp()}, {out.some_hook(), out.new_imp()}});
    out.write(NewTagged{pointer = out.new_class(), cls});
  }
  for (const ClassId pointer : pointers) {
    const std::array<Action, 5> others{GetClass{pointer}, GetClass{pointer}, Retain{pointer},
                                       Release{pointer}, Own{out.some_object(), method, pointer}};
    out.write(random.pick(others));
    out.write(out.message(pointer, random.one_in(4) ? instance_method_for(out, pointer) : method));
    out.write(Send{pointer, method});
  }
}

void write_counting(Writer& out) {
  Random& random = out.random();
  constexpr std::array<Method, 3> counting{{{Side::instance, retain_selector},
                                            {Side::instance, release_selector},
                                            {Side::meta, alloc_selector}}};
  const ImpId dealloc = random.one_in(2) ? out.new_imp() : out.imp_with_body({Destroy{self_class}});
  std::vector<ClassId> family{
      out.write_class(no_class, {{{Side::instance, dealloc_selector}, dealloc}})};
  out.write(AddCounting{family[0]});
  for (std::size_t left = random.between(1, 3); left != 0; --left) {
    std::vector<Entry> entries;
    if (random.one_in(4)) {
      entries.push_back({random.pick(counting), out.new_imp()});
    }
    family.push_back(out.write_class(family.back(), entries));
  }
  const ClassId object = out.write_object(random.one_in(2) ? family.back() : random.pick(family));
  const ClassId owner = out.write_object(random.pick(family));
  const auto count = [&] {
    if (random.one_in(2)) {
      out.write(Retain{owner});
      out.write(Release{owner});
    }
    out.write(Retain{object});
    out.write(Release{object});
    out.write(Alloc{family.back()});
  };
  // A fast path that is in use must be turned off by each way of overriding.
  for (std::size_t left = random.between(1, 3); left != 0; --left) {
    if (!random.one_in(4)) {
      count();
    }
    if (const std::size_t way = random.below(8); way == 0) {
      out.write(SetClass{object, random.pick(family)});
    } else if (way == 1) {
      write_mark(out, object);
    } else if (way == 2) {
      out.write(Reparent{family.back(),
                         out.write_class(family[0], {{random.pick(counting), out.new_imp()}})});
    } else if (way < 7) {
      out.write(out.change(random.pick(family), random.pick(counting)));
    }
  }
  count();
  if (random.one_in(2)) {
    const ClassId other = random.one_in(2) ? object : out.write_object(random.pick(family));
    Method key;
    for (std::size_t left = some_size(random, 3, 24) - 1; left != 0; --left) {
      key = {Side::instance, out.new_selector()};
      out.write(Own{owner, key, left == 1 || random.one_in(2) ? object : other});
    }
    if (random.one_in(3)) {
      out.write(Retain{owner});
    }
    out.write(random.one_in(3) ? Action(Own{owner, key, object}) : Release{object});
    const std::array<Action, 5> ends{Destroy{owner}, Release{owner}, Dissociate{owner},
                                     Own{owner, key, no_class}, Own{owner, key, out.some_object()}};
    out.write(random.pick(ends));
    // A last release shows whether the owner has let go of each.
    out.write(Release{other});
    out.write(Release{object});
  } else {
    out.write(Release{object});
  }
}

} // namespace sendcheck::fuzz
