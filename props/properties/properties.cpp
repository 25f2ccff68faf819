#include "props/properties/properties.h"

#include "fuzz/adapters/adapters.h"
#include "props/properties/catalog.h"

namespace sendcheck::props {

std::vector<PropertyResult>
check_properties(const std::filesystem::path& runtime_library, std::uint64_t seed,
                 const std::function<void(const PropertyResult&)>& done) {
  const Library library = Library::open(runtime_library);
  const RuntimeApi runtime(library);
  const std::unique_ptr<fuzz::Adapter> adapter = fuzz::make_builtin_adapter(library);
  const std::pair<const char*, Property> properties[] = {
      {"search-first-occurrence", search_property(runtime, finds_first_occurrence)},
      {"search-absence", search_property(runtime, misses_absent_keys)},
      {"search-bounds", search_property(runtime, reads_in_bounds)},
      {"sort-stability", sort_property(runtime)},
      {"cache-invariants", cache_property(runtime)},
      {"print-parse", print_parse_property()},
      {"restyled-text", restyle_property()},
      {"runtime-against-model", model_property(*adapter)},
  };
  std::vector<PropertyResult> results;
  for (const auto& [name, property] : properties) {
    results.push_back(run_property(name, property, seed));
    if (done) {
      done(results.back());
    }
  }
  return results;
}

} // namespace sendcheck::props
