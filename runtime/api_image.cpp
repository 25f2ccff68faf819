// The exported calls that find classes by the executable or library that holds them.

#include "class_table.h"
#include "copied_list.h"
#include "linked_images.h"

#include <objc/objc-internal.h>

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstring>

using namespace sendcheck::runtime;

namespace {

Dl_info file_at(const void* address) {
  Dl_info file{};
  return dladdr(address, &file) != 0 ? file : Dl_info{};
}

// An address in each file that has Objective-C, this library first.
std::vector<const void*> files() {
  static constexpr char in_this_library = 0;
  const std::vector<const sendcheck_image*> images = linked_images();
  std::vector<const void*> addresses = {&in_this_library};
  addresses.insert(addresses.end(), images.begin(), images.end());
  return addresses;
}

template <class Test>
std::vector<Class> classes_where(const Test& test) {
  const Lock lock(runtime_lock);
  std::vector<Class> classes = named_classes();
  std::erase_if(classes, [&](Class cls) { return !test(cls); });
  std::ranges::sort(classes);
  return classes;
}

std::vector<Class> classes_in_file_at(const void* address) {
  const std::span<const char> extent = extent_of_file_at(address);
  return classes_where(
      [&](const void* cls) { return cls >= extent.data() && cls < extent.data() + extent.size(); });
}

std::vector<Class> classes_in_file_named(const char* name) {
  for (const void* address : files()) {
    if (name != nullptr && std::strcmp(file_at(address).dli_fname, name) == 0) {
      return classes_in_file_at(address);
    }
  }
  return {};
}

// `image` is the start of a mapped file, or else what dlopen gave.
std::vector<Class> classes_of_image(const void* image) {
  if (image == OBJC_DYNAMIC_CLASSES) {
    return classes_where([](Class cls) { return is_realized(cls) && allocated_pair(cls); });
  }
  link_map* map = nullptr;
  if (file_at(image).dli_fbase != image) {
    dlinfo(const_cast<void*>(image), RTLD_DI_LINKMAP, static_cast<void*>(&map));
  }
  return classes_in_file_at(map != nullptr ? map->l_ld : image);
}

template <class Test>
bool any_from(Class cls, const Test& test) {
  while (cls != nullptr && !test(cls)) {
    cls = class_getSuperclass(cls);
  }
  return cls != nullptr;
}

} // namespace

const char** objc_copyImageNames(unsigned int* count) {
  std::vector<const char*> names;
  for (const void* address : files()) {
    names.push_back(file_at(address).dli_fname);
  }
  return copied_list<const char*>(names, count);
}

Class* objc_copyClassesForImage(const char* image, unsigned int* count) {
  return copied_list<Class>(classes_in_file_named(image), count);
}

const char** objc_copyClassNamesForImage(const char* image, unsigned int* count) {
  std::vector<const char*> names;
  for (Class cls : classes_in_file_named(image)) {
    names.push_back(name_of(cls));
  }
  return copied_list<const char*>(names, count);
}

void objc_enumerateClasses(const void* image, const char* prefix, Protocol* protocol,
                           Class ancestor, void* block) {
  struct Visitor {
    char start[BLOCK_INVOKE];
    void (*invoke)(void*, Class, BOOL*);
  };
  const auto conforms = [&](Class cls) { return class_conformsToProtocol(cls, protocol); };
  const auto is_ancestor = [&](Class cls) { return cls == ancestor; };
  BOOL stop = NO;
  for (Class cls : image != nullptr ? classes_of_image(image)
                                    : classes_in_file_at(__builtin_return_address(0))) {
    if (!stop && std::string_view(name_of(cls)).starts_with(prefix ? prefix : "") &&
        (protocol == nullptr || any_from(cls, conforms)) &&
        (ancestor == nullptr || any_from(class_getSuperclass(cls), is_ancestor))) {
      static_cast<Visitor*>(block)->invoke(block, cls, &stop);
    }
  }
}
