#include "fuzz/symbols/sanitizer_host.h"

#include "fuzz/symbols/sections.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/sanitizer.h"
#include "support/watchdog.h"

#include <cstring>
#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/personality.h>

namespace sendcheck::fuzz {
namespace fs = std::filesystem;

namespace {

constexpr std::array changed_variables{"LD_PRELOAD", "LD_LIBRARY_PATH", "ASAN_OPTIONS",
                                       "TSAN_OPTIONS", "UBSAN_OPTIONS"};

std::string value_of(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  return value == nullptr ? "" : value;
}

std::string outer(const char* variable) {
  return std::string("SENDCHECK_OUTER_") + variable;
}

// The dynamic linker lists what a library links without running any of it.
std::vector<std::string> with_linked_libraries(const fs::path& library) {
  Dl_info linker{};
  dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &linker);
  std::vector<std::string> files{fs::absolute(library)};
  const TemporaryFolder folder;
  run_within({{linker.dli_fname, "--list", files.front()}, {}, folder.path() / "list"},
             starting_patience);
  for (const std::string& line : split(read_file(folder.path() / "list"), '\n')) {
    // "\tlibasan.so.8 => /lib/libasan.so.8 (0x7f00)", or only the path.
    if (const std::size_t start = line.find('/'); line.starts_with('\t') && start < line.size()) {
      files.push_back(line.substr(start, line.rfind(" (") - start));
    }
  }
  return files;
}

[[noreturn]] void refuse(const std::string& file, const std::string& reason) {
  throw InputError("cannot load " + file + ": " + reason +
                   "\nBuild it with -fsanitize=address,undefined, or with -fsanitize=thread.");
}

void note_symbol(Sanitizers& needs, const std::string& file, std::string_view name,
                 bool is_defined) {
  if (name == "__msan_init") {
    refuse(file, "MemorySanitizer needs the whole process rebuilt, sendcheck too.");
  }
  if (name == "__hwasan_init" || name == "__lsan_init") {
    refuse(file, "sendcheck has no host for -fsanitize=hwaddress or -fsanitize=leak.");
  }
  const bool is_check = name.starts_with("__ubsan_handle_");
  if (is_check && name.find("_minimal") != std::string_view::npos) {
    refuse(file, "-fsanitize-minimal-runtime does not say what went wrong, or where.");
  }
  if (is_defined && (is_check || name == "__asan_init" || name == "__tsan_init")) {
    refuse(file, "it holds a copy of a sanitizer's own library, which works only in a program. "
                 "Link it without that, and without any -static-lib flag.");
  }
  needs.address = needs.address || name == "__asan_init";
  needs.thread = needs.thread || name == "__tsan_init";
  needs.undefined = needs.undefined || is_check;
  needs.guides_fuzzer = needs.guides_fuzzer || name.starts_with("__sanitizer_cov_");
}

// Clang leaves it to the program to link the sanitizer, so sendcheck brings its own.
std::string libraries_to_preload(const Sanitizers& needs) {
  const char* kind = needs.address ? "asan" : needs.thread ? "tsan" : "ubsan";
  const auto linked = std::ranges::find_if(needs.libraries, [&](const std::string& path) {
    return file_name_of(path).find(kind) != std::string_view::npos;
  });
  if (linked != needs.libraries.end()) {
    return *linked;
  }
  // By its name, since LD_PRELOAD cannot hold a space.
  const fs::path own = installation::sanitizer_library(kind);
  const std::string folders = value_of("LD_LIBRARY_PATH");
  setenv("LD_LIBRARY_PATH",
         (own.parent_path().string() + (folders.empty() ? "" : ':' + folders)).c_str(), 1);
  return own.filename();
}

// The user's options come between our defaults and what sendcheck depends on.
void set_options(const char* variable, const std::string& defaults, const std::string& fixed) {
  const std::string common = ":symbolize=0:print_summary=1:log_path=stderr:color=never:"
                             "stack_trace_format=\"    #%n %p\"";
  setenv(variable, (defaults + ':' + value_of(variable) + ':' + fixed + common).c_str(), 1);
}

[[noreturn]] void start_again(const Sanitizers& needs) {
  for (const char* variable : changed_variables) {
    setenv(outer(variable).c_str(), value_of(variable).c_str(), 1);
  }
  if (!sanitizer::is_present()) { // Otherwise the user has preloaded one.
    setenv("LD_PRELOAD", (libraries_to_preload(needs) + ' ' + value_of("LD_PRELOAD")).c_str(), 1);
  }
  // A runtime keeps its classes and selectors for ever, so leaks are not looked for.
  set_options("ASAN_OPTIONS", "quarantine_size_mb=8:malloc_context_size=12:print_legend=0",
              "detect_leaks=0");
  set_options("TSAN_OPTIONS", "report_thread_leaks=0", "report_bugs=1:atexit_sleep_ms=0");
  set_options("UBSAN_OPTIONS", "print_stacktrace=1", "report_error_type=1");
  // GCC's sanitizers cannot always place their shadow memory in a widely randomized address space.
  personality(ADDR_NO_RANDOMIZE);
  std::vector<std::string> words = split(read_file("/proc/self/cmdline"), '\0');
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  execv(fs::read_symlink("/proc/self/exe").c_str(), arguments.data());
  throw EnvironmentError(std::string("cannot start with a sanitizer: ") + std::strerror(errno));
}

// The compilers and helpers that this process starts must not inherit its sanitizer.
void restore_environment() {
  for (const char* variable : changed_variables) {
    const std::string value = value_of(outer(variable));
    value.empty() ? unsetenv(variable) : setenv(variable, value.c_str(), 1);
    unsetenv(outer(variable).c_str());
  }
}

} // namespace

Sanitizers Sanitizers::of(const fs::path& library) {
  Sanitizers needs;
  if (std::error_code missing; !fs::is_regular_file(library, missing)) {
    return needs;
  }
  for (const std::string& file : with_linked_libraries(library)) {
    if (is_sanitizer_library(file)) {
      needs.libraries.push_back(file);
    } else if (!is_system_library(file)) {
      for_each_symbol(file.c_str(), [&](std::string_view name, const GElf_Sym& symbol) {
        note_symbol(needs, file, name, symbol.st_shndx != SHN_UNDEF);
      });
    }
  }
  if (needs.address && needs.thread) {
    refuse(library, "it and what it links use both AddressSanitizer and ThreadSanitizer, which "
                    "cannot share a process.");
  }
  return needs;
}

std::string Sanitizers::names() const {
  const std::string first = address ? "address" : thread ? "thread" : "";
  return !undefined ? first : first.empty() ? "undefined" : first + ",undefined";
}

bool Sanitizers::links_those_of_gcc() const {
  return !libraries.empty() && !file_name_of(libraries.front()).starts_with("libclang_rt.");
}

void host_sanitizers_of(const fs::path& library) {
  if (std::getenv(outer("LD_PRELOAD").c_str()) != nullptr) {
    restore_environment();
  } else if (const Sanitizers needs = Sanitizers::of(library); !needs.names().empty()) {
    start_again(needs);
  }
}

} // namespace sendcheck::fuzz
