#include "fuzz/engine/code_map.h"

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
  for_each_section(path, [&](Elf* elf, Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) {
      return;
    }
    GElf_Sym symbol{};
    for (int index = 0; gelf_getsym(elf_getdata(section, nullptr), index, &symbol); ++index) {
      const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size != 0 && name != nullptr) {
        // A compiler's copies, such as f.cold and f.part.0, are f.
        const std::string_view whole = name;
        functions.push_back({symbol.st_value, symbol.st_value + symbol.st_size,
                             std::string(whole.substr(0, whole.find('.', 1)))});
      }
    }
  });
  // Of the aliases of one function, the same one is then found in every build.
  std::ranges::sort(functions, {}, &Function::name);
  return functions;
}

bool is_system_library(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"libc.so", "libgcc_s.", "libstdc++.", "libc++",
                                              "ld-linux", "linux-vdso", "libclang_rt."},
      [&](std::string_view prefix) { return name.starts_with(prefix); });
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
};

} // namespace

std::unique_ptr<CodeMap> make_code_map() {
  return std::make_unique<ElfCodeMap>();
}

} // namespace sendcheck::fuzz
