#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace sendcheck::props {

struct PropertyResult {
  std::string name;
  bool passed = false;
  std::size_t cases = 0;
  std::string counterexample = {}; ///< Shrunk, and ready to print.
  double seconds = 0;
};

/// Checks every property on a build of this project's runtime, and reports each as it ends.
/// A crash or hang in the runtime fails the property. Throws InputError for a wrong library.
std::vector<PropertyResult>
check_properties(const std::filesystem::path& runtime_library, std::uint64_t seed,
                 const std::function<void(const PropertyResult&)>& done);

} // namespace sendcheck::props
