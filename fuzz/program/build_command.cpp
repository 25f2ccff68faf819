#include "fuzz/program/build_command.h"

#include "fuzz/symbols/library_facts.h"
#include "fuzz/symbols/sanitizer_host.h"
#include "support/escaping.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/watchdog.h"

#include <fmt/format.h>

namespace sendcheck::fuzz::evidence {

namespace fs = std::filesystem;
using program::Dialect;
using Words = std::vector<std::string>;

namespace {

constexpr std::string_view sanitizer_options =
    "\n/* The first report ends the program. What a runtime keeps for ever is no leak. */\n"
    "const char *__asan_default_options(void) { return \"detect_leaks=0\"; }\n"
    "const char *__tsan_default_options(void) { return \"halt_on_error=1\"; }\n"
    "const char *__ubsan_default_options(void) {\n"
    "  return \"halt_on_error=1:print_stacktrace=1:print_summary=1:report_error_type=1\";\n}\n";

/// Lines of a C comment.
std::string commented(std::string_view text) {
  std::string lines;
  char last = '\n';
  for (const char c : legible(text)) {
    lines += last != '\n' ? "" : c == '\n' ? " *" : " * ";
    const bool is_token =
        (last == '*' && c == '/') || (last == '/' && c == '*') || (last == '?' && c == '?');
    lines += is_token ? " " : "";
    lines += last = c;
  }
  return lines;
}

std::string joined(const Words& words) {
  std::string text;
  for (const std::string& word : words) {
    text += (text.empty() ? "" : " ") + shell_word(word);
  }
  return text;
}

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

bool has_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

bool links(const LibraryFacts& library, std::string_view start) {
  return std::ranges::any_of(library.needed, [&](auto& name) { return name.starts_with(start); });
}

bool needs_clang(const Sanitizers& sanitizers) {
  return sanitizers.guides_fuzzer ||
         (!sanitizers.names().empty() && !sanitizers.links_those_of_gcc());
}

Words sanitizer_flags(const Sanitizers& sanitizers, const LibraryFacts& library) {
  if (sanitizers.links_those_of_gcc()) {
    // AddressSanitizer's has to be the first library.
    return {"-g", sanitizers.address ? "-lasan" : sanitizers.thread ? "-ltsan" : "-lubsan"};
  }
  if (sanitizers.names().empty()) {
    return sanitizers.guides_fuzzer ? Words{"-fsanitize=fuzzer-no-link"} : Words{};
  }
  // The program calls each IMP through a pointer of another type, on purpose.
  Words flags{"-g", "-fsanitize=" + sanitizers.names(), "-fno-sanitize=function"};
  append(flags, links(library, "libclang_rt.") ? Words{"-shared-libsan", "-frtlib-add-rpath"}
                : links(library, "libstdc++")  ? Words{"-fsanitize-link-c++-runtime", "-lstdc++"}
                                               : Words{});
  return flags;
}

Words run_path(const std::string& folder) {
  return folder.find(',') == std::string::npos ? Words{"-Wl,-rpath," + folder}
                                               : Words{"-Xlinker", "-rpath", "-Xlinker", folder};
}

fs::path library_of(const RuntimeChoice& runtime) {
  return runtime.is_shipped() ? runtime.builtin_library() : fs::absolute(runtime.library);
}

} // namespace

// Where an installed prefix, a multiarch one, GCC and a source tree with a build folder keep them.
std::vector<fs::path> header_folders(const Dialect& dialect, const RuntimeChoice& runtime) {
  std::vector<fs::path> folders;
  for (const fs::path& folder : runtime.toolchain.includes) {
    folders.push_back(fs::absolute(folder));
  }
  if (!folders.empty() || (runtime.library.empty() && !runtime.is_shipped())) {
    return folders;
  }
  const fs::path folder = library_of(runtime).parent_path();
  const fs::path prefix = folder.parent_path();
  if (dialect.kind == "builtin") {
    const fs::path own = prefix / "include/sendcheck";
    return {has_file(own) ? own
                          : installation::runtime_library().parent_path().parent_path() /
                                "include/sendcheck"};
  }
  const fs::path header = dialect.headers[0];
  // A build writes headers of its own.
  if (dialect.header_in_tree.empty() && has_file(folder / header.parent_path())) {
    folders.push_back(folder / header.parent_path());
  } else if (!dialect.header_in_tree.empty() && has_file(folder / dialect.header_in_tree)) {
    folders.push_back(folder);
  }
  for (const fs::path& candidate :
       {prefix / "include", folder / "include", prefix.parent_path() / "include", prefix}) {
    if (has_file(candidate / header)) {
      folders.push_back(candidate);
      break;
    }
  }
  return folders.empty() ? std::vector{prefix / "include"} : folders;
}

BuildCommand::BuildCommand(const Dialect& dialect, const RuntimeChoice& runtime, const Needs& needs)
    : kind_(runtime.kind),
      file_name_(needs.objective_c || needs.exceptions ? "repro.m" : "repro.c") {
  const Sanitizers sanitizers = Sanitizers::of(runtime.library);
  const LibraryFacts facts = LibraryFacts::of(runtime.library);
  is_sanitized_ = !sanitizers.names().empty();
  const bool is_objective_c = file_name_.ends_with('m');
  Words words{std::string(needs_clang(sanitizers) ? "clang"
                          : is_objective_c        ? dialect.objc_compiler
                                                  : dialect.c_compiler)};
  append(words, is_objective_c ? Words{std::string(dialect.objc_flag)} : Words{});
  append(words, needs.exceptions ? Words{"-fexceptions", "-fobjc-exceptions"} : Words{});
  append(words, needs.threads ? Words{"-pthread"} : Words{});
  append(words, needs.vector_flag.empty() ? Words{} : Words{needs.vector_flag});
  append(words, {file_name_, "-o", "repro"});
  append(words, sanitizer_flags(sanitizers, facts));

  Words portable = words;
  std::ranges::copy_if(runtime.toolchain.flags, std::back_inserter(portable),
                       [](const std::string& flag) { return flag.find('/') == flag.npos; });
  portable.emplace_back(dialect.link_flag);
  portable_ = joined(portable);

  if (!runtime.toolchain.compiler.empty()) {
    words.front() = runtime.toolchain.compiler;
  } else if (needs_clang(sanitizers)) { // Another version's sanitizer may lack what it calls.
    words.front() = installation::versioned_program("clang", facts.clang_version);
  }
  append(words, runtime.toolchain.flags);
  for (const fs::path& folder : header_folders(dialect, runtime)) {
    words.push_back("-I" + folder.string());
  }
  if (runtime.library.empty() && !runtime.is_shipped()) {
    words.emplace_back(dialect.link_flag);
    local_ = joined(words);
    return;
  }
  // A program asks for a library by its soname, which may lead nowhere, or to the system's copy.
  const fs::path library = library_of(runtime);
  std::error_code missing;
  const bool is_found = facts.soname.empty() ||
                        fs::equivalent(library.parent_path() / facts.soname, library, missing);
  words.push_back(library);
  append(words, run_path(is_found ? library.parent_path().string() : "$ORIGIN"));
  const fs::path link = fs::path(facts.soname).filename();
  local_ = (is_found ? "" : joined({"ln", "-sf", library, "./" + link.string()}) + " && ") +
           joined(words);
}

Reproducer BuildCommand::reproducer(const std::string& description, const std::string& code) const {
  Reproducer result{.file_name = file_name_,
                    .source = {},
                    .command = local_ + " && ./repro",
                    .portable_command = portable_ + " && ./repro",
                    .code = code + std::string(is_sanitized_ ? sanitizer_options : "")};
  result.source =
      fmt::format("{} in runtime {}. Exits non-zero while the defect exists.\n *\n"
                  " *   {}\n *\n{} */\n{}",
                  reproducer_mark, kind_, result.command, commented(description), result.code);
  return result;
}

Reproducer BuildCommand::tried(Reproducer program,
                               const std::function<bool(std::string_view)>& is_same) const {
  const TemporaryFolder folder;
  const fs::path log = folder.path() / "log";
  const auto run = [&](const std::string& line, std::chrono::seconds limit) {
    write_file(log, "");
    Child child(
        Command{{"/bin/sh", "-c", "cd " + shell_word(folder.path().string()) + " && " + line},
                {"LC_ALL=C"},
                log});
    const auto ending = watch(child, limit);
    program.output = read_file(log);
    return ending;
  };
  write_file(folder.path() / file_name_, program.source);
  const auto built = run(local_, std::chrono::seconds(60));
  if (!built || !built->succeeded()) {
    return program;
  }
  const auto ending = run("exec ./repro", std::chrono::seconds(10));
  if (ending && ending->exit_code == Child::cannot_start) {
    return program;
  }
  program.trial = ending && ending->succeeded() ? Reproducer::Trial::passes
                  : is_same(program.output)     ? Reproducer::Trial::fails
                                                : Reproducer::Trial::fails_otherwise;
  return program;
}

} // namespace sendcheck::fuzz::evidence
