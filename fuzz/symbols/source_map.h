// From an address in this process to the functions and source lines that it stands for.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Dwfl;

namespace sendcheck::fuzz {

/// A C++ name as it is written. Any other stays as it is.
std::string demangled(const std::string& symbol);

class SourceMap {
public:
  struct Call {
    std::string function; ///< Empty if it has no name.
    std::string line;     ///< Such as "dtable.c:12", without folders. Empty if it is not known.
  };

  /// The call at `address`, and then each that it is inlined into. There is at least one.
  const std::vector<Call>& calls_at(std::uintptr_t address);

private:
  std::vector<Call> read(std::uintptr_t address);

  std::shared_ptr<Dwfl> session_;
  std::map<std::uintptr_t, std::vector<Call>> known_;
};

} // namespace sendcheck::fuzz
