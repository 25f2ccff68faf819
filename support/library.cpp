#include "support/library.h"

#include "support/errors.h"

#include <dlfcn.h>
#include <link.h>

namespace sendcheck {

Library::Library(void* handle, std::string name) : name_(std::move(name)) {
  if (handle == nullptr) {
    throw InputError("cannot load " + name_ + ": " + dlerror());
  }
  handle_.reset(handle, dlclose);
}

Library Library::open(const std::filesystem::path& file) {
  // Without a slash, dlopen would search the system's folders for the name.
  return open_system(std::filesystem::absolute(file).string());
}

Library Library::open_system(const std::string& soname) {
  // Runtimes leave pointers to their code behind, so none is ever unmapped.
  return {dlopen(soname.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE), soname};
}

Library Library::this_program() {
  return {dlopen(nullptr, RTLD_NOW), "this program"};
}

void* Library::find(const char* symbol) const {
  return dlsym(handle_.get(), symbol);
}

std::filesystem::path Library::file() const {
  const link_map* loaded = nullptr;
  dlinfo(handle_.get(), RTLD_DI_LINKMAP, static_cast<void*>(&loaded));
  return loaded->l_name;
}

Library::Symbol Library::operator[](const char* symbol) const {
  if (symbol != nullptr && find(symbol) == nullptr) {
    throw InputError(name_ + " does not export " + symbol);
  }
  return {symbol == nullptr ? nullptr : find(symbol)};
}

} // namespace sendcheck
