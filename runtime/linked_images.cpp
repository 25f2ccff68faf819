#include "linked_images.h"

#include <link.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

namespace sendcheck::runtime {
namespace {

struct Module {
  std::string_view path;
  std::string_view soname = {};
  std::vector<std::string_view> needed = {};
  const sendcheck_image* image = nullptr;
  std::uintptr_t start = UINTPTR_MAX, end = 0;
  bool visited = false;

  [[nodiscard]] bool answers_to(std::string_view name) const {
    return name == soname || name == path || name == path.substr(path.rfind('/') + 1);
  }
};

// The whole of the note that image/registration.c emits, up to its offset to the image.
constexpr struct {
  ElfW(Nhdr) header { 10, 4, 1 };
  char name[12] = "sendcheck";
} image_note;

void read_notes(Module& module, const char* begin, std::size_t size) {
  const std::size_t length = sizeof image_note + sizeof(std::int32_t);
  for (std::size_t start = 0; start + length <= size; start += 4) {
    if (std::memcmp(begin + start, &image_note, sizeof image_note) == 0) {
      const char* field = begin + start + sizeof image_note;
      module.image = reinterpret_cast<const sendcheck_image*>(
          field + *reinterpret_cast<const std::int32_t*>(field));
    }
  }
}

void read_dependencies(Module& module, const ElfW(Dyn) * entries, std::uintptr_t base) {
  std::uintptr_t strings = 0;
  for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) {
      // The dynamic linker relocates this entry only where it is writable.
      strings = entry->d_un.d_ptr + (entry->d_un.d_ptr < base ? base : 0);
    }
  }
  for (const auto* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    const auto* text = reinterpret_cast<const char*>(strings + entry->d_un.d_val);
    if (entry->d_tag == DT_NEEDED) {
      module.needed.emplace_back(text);
    } else if (entry->d_tag == DT_SONAME) {
      module.soname = text;
    }
  }
}

int add_module(dl_phdr_info* info, std::size_t /*size*/, void* modules) {
  Module module{info->dlpi_name};
  for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    const std::uintptr_t address = info->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_LOAD) {
      module.start = std::min(module.start, address);
      module.end = std::max(module.end, address + segment.p_memsz);
    } else if (segment.p_type == PT_NOTE) {
      read_notes(module, reinterpret_cast<const char*>(address), segment.p_memsz);
    } else if (segment.p_type == PT_DYNAMIC) {
      read_dependencies(module, reinterpret_cast<const ElfW(Dyn)*>(address), info->dlpi_addr);
    }
  }
  static_cast<std::vector<Module>*>(modules)->push_back(std::move(module));
  return 0;
}

void visit(Module& module, std::vector<Module>& modules,
           std::vector<const sendcheck_image*>& images) {
  if (std::exchange(module.visited, true)) {
    return;
  }
  for (const std::string_view name : module.needed) {
    for (Module& other : modules) {
      if (other.answers_to(name)) {
        visit(other, modules, images);
        break;
      }
    }
  }
  if (module.image != nullptr) {
    images.push_back(module.image);
  }
}

} // namespace

std::vector<const sendcheck_image*> linked_images() {
  std::vector<Module> modules;
  dl_iterate_phdr(add_module, &modules);
  std::vector<const sendcheck_image*> images;
  for (Module& module : modules) {
    visit(module, modules, images);
  }
  return images;
}

std::span<const char> extent_of_file_at(const void* address) {
  std::vector<Module> modules;
  dl_iterate_phdr(add_module, &modules);
  for (const Module& module : modules) {
    if (reinterpret_cast<std::uintptr_t>(address) - module.start < module.end - module.start) {
      return {reinterpret_cast<const char*>(module.start), module.end - module.start};
    }
  }
  return {};
}

} // namespace sendcheck::runtime
