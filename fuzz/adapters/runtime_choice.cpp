#include "fuzz/adapters/runtime_choice.h"

#include "fuzz/adapters/adapters.h"
#include "scenario/spelling.h"
#include "support/errors.h"
#include "support/installation.h"
#include "support/shared_memory.h"
#include "support/watchdog.h"

#include <algorithm>
#include <array>
#include <sys/resource.h>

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
  const char* mark; ///< A symbol that no later kind's library exports.
};

constexpr std::array kinds{
    Kind{"plugin", make_plugin_adapter, nullptr, "sendcheck_plugin_entry"},
    Kind{"builtin", make_builtin_adapter,
         [] { return Library::open(installation::runtime_library()); }, "sendcheck_load_image"},
    Kind{"gcc", make_gcc_adapter, system_gcc_runtime, "__objc_uninstalled_dtable"},
    Kind{"libobjc2", make_libobjc2_adapter, nullptr, "__objc_load"},
    Kind{"objfw", make_objfw_adapter, nullptr, "objc_setForwardHandler"},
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

std::unique_ptr<Adapter> open_as(const Kind& kind, const std::filesystem::path& file) {
  const Library library = Library::open(file);
  try {
    return kind.make(library);
  } catch (const InputError& error) {
    const auto* actual = std::find_if(kinds.begin(), kinds.end(), [&](const Kind& other) {
      return library.find(other.mark) != nullptr;
    });
    if (actual == kinds.end() || actual == &kind) {
      throw;
    }
    throw InputError(std::string(error.what()) + "\nIt looks like a library for --runtime " +
                     std::string(actual->name) + ":PATH");
  }
}

std::optional<std::string> limit_on_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return {};
  }
  return "address space is limited to " + std::to_string(limit.rlim_cur >> 20) +
         " MiB (ulimit -v), which may be too little for it";
}

// Opening runs the library's code, and a truncated file faults inside the dynamic linker.
void try_in_a_fork(const std::string& name, const std::function<void()>& open) {
  enum class Outcome : std::uint8_t { cut_short, returned, left_strays };
  const SharedMemory outcome(sizeof(Outcome));
  const Enclosure enclosure;
  Child child([&] {
    enclosure.enter();
    try {
      open();
    } catch (const std::runtime_error&) { // The caller meets it again.
    }
    outcome.as<Outcome>() = Enclosure::has_strays() ? Outcome::left_strays : Outcome::returned;
    return 0;
  });
  const std::optional<Ending> ending = watch(child, starting_patience);
  const std::string refusal = "cannot load " + name + ": ";
  if (!ending) {
    throw EnvironmentError(refusal + "it has not finished loading after " +
                           std::to_string(starting_patience.count()) + " seconds");
  }
  if (outcome.as<Outcome>() == Outcome::cut_short) {
    const std::string death = refusal + "loading it ends the process (" + ending->describe() + ')';
    if (const auto limit = limit_on_address_space()) {
      throw EnvironmentError(death + "; " + *limit);
    }
    throw InputError(death);
  }
  if (outcome.as<Outcome>() == Outcome::left_strays) {
    throw InputError(refusal + "loading it starts a process, which scenarios cannot share");
  }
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
  const auto open_chosen = [&] {
    return library.empty() ? chosen.make(chosen.default_library()) : open_as(chosen, library);
  };
  try_in_a_fork(library.empty() ? "the runtime " + kind : library.string(), open_chosen);
  return open_chosen();
}

Library RuntimeChoice::open_library() const {
  return library.empty() ? kind_named(kind).default_library() : Library::open(library);
}

} // namespace sendcheck::fuzz
