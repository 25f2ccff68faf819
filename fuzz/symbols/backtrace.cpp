#include "fuzz/symbols/backtrace.h"

#include "fuzz/symbols/sections.h"
#include "support/files.h"

#include <cinttypes>
#include <dlfcn.h>

namespace sendcheck::fuzz {
namespace {

constexpr std::size_t most_calls = 32;
constexpr std::string_view own_calls = "(sendcheck)";

// Null for an address that is in no library, as that of a trampoline.
const link_map* library_at(std::uintptr_t address) {
  Dl_info unused{};
  void* library = nullptr;
  dladdr1(reinterpret_cast<void*>(address), &unused, &library, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(library);
}

std::vector<std::string> calls_at(std::uintptr_t address, SourceMap& sources) {
  const link_map* library = library_at(address);
  if (library == nullptr) {
    return {"(code of no library)"};
  }
  if (*library->l_name == '\0') {
    return {std::string(own_calls)};
  }
  std::array<char, 32> offset{};
  std::snprintf(offset.data(), offset.size(), "+%#" PRIxPTR, address - library->l_addr);
  const std::string file(file_name_of(library->l_name));
  std::vector<std::string> calls;
  for (const auto& [function, line] : sources.calls_at(address)) {
    calls.push_back(function.empty()                          ? file + offset.data()
                    : line.empty() || is_system_library(file) ? function + " in " + file
                                                              : function + " at " + line);
  }
  // What the C library inlines, and its nameless parts, say nothing about a runtime.
  if (is_system_library(file)) {
    calls.erase(calls.begin(), calls.end() - (calls.back().starts_with(file) ? 0 : 1));
  }
  return calls;
}

} // namespace

bool is_runtime_code(std::uintptr_t address) {
  const link_map* library = library_at(address);
  return library != nullptr && *library->l_name != '\0' && !is_system_library(library->l_name);
}

std::string print_backtrace(std::span<const std::uintptr_t> frames, SourceMap& sources) {
  const auto outermost = std::find_if(frames.rbegin(), frames.rend(), is_runtime_code);
  std::vector<std::string> calls;
  for (const std::uintptr_t address : std::span(frames.begin(), outermost.base())) {
    std::ranges::move(calls_at(address, sources), std::back_inserter(calls));
  }
  calls.emplace_back(own_calls);
  const auto repeats = std::ranges::unique(
      calls, [](const auto& one, const auto& next) { return one == own_calls && next == one; });
  calls.erase(repeats.begin(), repeats.end());
  std::string text;
  for (std::size_t index = 0; index < std::min(calls.size(), most_calls); ++index) {
    text += "    #" + std::to_string(index) + ' ' + calls[index] + '\n';
  }
  return text + (calls.size() > most_calls ? "    ...\n" : "");
}

std::string annotate_report(std::string_view report, SourceMap& sources) {
  std::string text;
  std::vector<std::uintptr_t> stack;
  const auto end_stack = [&] {
    text += stack.empty() ? "" : print_backtrace(stack, sources);
    stack.clear();
  };
  for (const std::string& line : split(report, '\n')) {
    const std::size_t address = line.find(" 0x");
    if (line.starts_with("    #") && address != std::string::npos) {
      stack.push_back(std::strtoull(line.c_str() + address, nullptr, 16));
    } else {
      end_stack();
      text += line + '\n';
    }
  }
  end_stack();
  return text;
}

} // namespace sendcheck::fuzz
