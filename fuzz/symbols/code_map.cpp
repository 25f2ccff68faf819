#include "fuzz/engine/code_map.h"

#include "fuzz/symbols/backtrace.h"
#include "fuzz/symbols/sections.h"

#include <algorithm>
#include <dlfcn.h>
#include <link.h>
#include <map>
#include <set>

namespace sendcheck::fuzz {
namespace {

constexpr std::size_t most_functions_named = 4;

struct Function {
  std::uintptr_t begin, end;
  std::string name;
};

std::vector<Function> read_functions(const char* path) {
  std::vector<Function> functions;
  for_each_symbol(path, [&](std::string_view name, const GElf_Sym& symbol) {
    if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size != 0) {
      // A compiler's copies, such as f.cold and f.part.0, are f.
      functions.push_back({symbol.st_value, symbol.st_value + symbol.st_size,
                           std::string(name.substr(0, name.find('.', 1)))});
    }
  });
  // Of the aliases of one function, the same one is then found in every build.
  std::ranges::sort(functions, {}, &Function::name);
  return functions;
}

class ElfCodeMap final : public CodeMap {
public:
  Place place_of(std::span<const std::uintptr_t> frames) override {
    Place place;
    for (const std::uintptr_t address : frames) {
      Dl_info unused{};
      link_map* library = nullptr;
      if (dladdr1(reinterpret_cast<void*>(address), &unused, reinterpret_cast<void**>(&library),
                  RTLD_DL_LINKMAP) == 0 ||
          is_system_library(library->l_name)) {
        continue;
      }
      if (*library->l_name != '\0') {
        std::string name = name_at(address - library->l_addr, library->l_name);
        if (place.empty() || (name != "?" && name != place.back())) {
          place.push_back(std::move(name));
        }
      } else if (!place.empty()) {
        break; // This program, which called the runtime.
      }
    }
    place.resize(std::min(place.size(), most_functions_named));
    return place;
  }

  [[nodiscard]] bool has_function(const std::string& name) const override {
    return names_.contains(name);
  }

  std::string backtrace(std::span<const std::uintptr_t> frames, bool from_runtime) override {
    const auto first =
        from_runtime ? std::ranges::find_if(frames, is_runtime_code) : frames.begin();
    return print_backtrace({first, frames.end()}, sources_);
  }
  std::string annotate(std::string_view output) override {
    return annotate_report(output, sources_);
  }

private:
  std::string name_at(std::uintptr_t offset, const char* library) {
    const auto [known, is_new] = functions_.try_emplace(library);
    if (is_new) {
      known->second = read_functions(library);
      for (const Function& function : known->second) {
        names_.insert(function.name);
      }
    }
    const auto found = std::ranges::find_if(known->second, [&](const Function& function) {
      return function.begin <= offset && offset < function.end;
    });
    return found != known->second.end() ? found->name : "?";
  }

  std::map<std::string, std::vector<Function>> functions_;
  std::set<std::string> names_;
  SourceMap sources_;
};

} // namespace

std::unique_ptr<CodeMap> make_code_map() {
  return std::make_unique<ElfCodeMap>();
}

} // namespace sendcheck::fuzz
