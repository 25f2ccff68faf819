#pragma once

#include <filesystem>
#include <string>

namespace sendcheck::proofs {

/// The symbol that `name` stands for: itself, or the one C++ function that people would call so,
/// such as `find`, `table::find<int>` or `find(uint64_t, const Row*, size_t)`. Throws InputError,
/// with the choices, if there are several.
std::string symbol_for(const std::filesystem::path& file, const std::string& name);

} // namespace sendcheck::proofs
