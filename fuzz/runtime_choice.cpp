#include "fuzz/runtime_choice.h"

#include "fuzz/adapters/builtin.h"
#include "fuzz/adapters/peers.h"
#include "fuzz/adapters/plugin.h"
#include "scenario/spelling.h"
#include "support/errors.h"
#include "support/installation.h"

#include <array>

namespace sendcheck::fuzz {
namespace {

Library system_gcc_runtime() try {
  return Library::open_system("libobjc.so.4");
} catch (const InputError& error) {
  throw EnvironmentError(std::string(error.what()) + "; on Debian, install libobjc4");
}

struct Kind {
  std::string_view name;
  std::unique_ptr<Adapter> (*make)(Library);
  Library (*default_library)();
};

constexpr std::array kinds{
    Kind{"builtin", make_builtin_adapter,
         [] { return Library::open(installation::runtime_library()); }},
    Kind{"gcc", make_gcc_adapter, system_gcc_runtime},
    Kind{"libobjc2", make_libobjc2_adapter, nullptr},
    Kind{"objfw", make_objfw_adapter, nullptr},
    Kind{"plugin", make_plugin_adapter, nullptr},
};

const Kind& kind_named(const std::string& name) {
  std::vector<std::string_view> names;
  std::string forms;
  for (const Kind& kind : kinds) {
    if (kind.name == name) {
      return kind;
    }
    names.push_back(kind.name);
    forms += ' ' + std::string(kind.name) + (kind.default_library != nullptr ? "[:PATH]" : ":PATH");
  }
  throw InputError("unknown runtime '" + name + '\'' + scenario::suggestion(name, names) +
                   "\nThe runtimes are:" + forms);
}

} // namespace

RuntimeChoice RuntimeChoice::parse(std::string_view text) {
  const std::size_t colon = text.find(':');
  const bool has_colon = colon != std::string_view::npos;
  RuntimeChoice choice{std::string(text.substr(0, colon)), has_colon ? text.substr(colon + 1) : ""};
  if ((kind_named(choice.kind).default_library == nullptr || has_colon) && choice.library.empty()) {
    throw InputError("--runtime " + choice.kind + " needs its library: " + choice.kind + ":PATH");
  }
  return choice;
}

std::string RuntimeChoice::text() const {
  return library.empty() ? kind : kind + ':' + library.string();
}

std::filesystem::path RuntimeChoice::builtin_library() const {
  if (kind != "builtin") {
    throw InputError("properties and proofs read this project's own runtime, so they take "
                     "--runtime builtin:PATH, not " +
                     kind);
  }
  return library.empty() ? installation::runtime_library() : library;
}

std::unique_ptr<Adapter> RuntimeChoice::open() const {
  const Kind& chosen = kind_named(kind);
  return chosen.make(library.empty() ? chosen.default_library() : Library::open(library));
}

} // namespace sendcheck::fuzz
