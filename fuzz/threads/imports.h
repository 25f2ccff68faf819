// Redirects what the loaded libraries call, so that none of them has to be rebuilt.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace sendcheck::fuzz {

/// Whether the library was in this process before `main` began.
bool was_loaded_at_start(std::string_view library);

class Imports {
public:
  /// Gives the function that is to take the place of `symbol` in `library`, or null.
  using Choice = std::function<void*(std::string_view library, std::string_view symbol)>;

  /// Reads the libraries that are loaded now, and changes nothing yet.
  explicit Imports(const Choice& choose);

  /// For good, so do it in a fork.
  void redirect() const;

private:
  std::vector<std::pair<void**, void*>> slots_;
};

} // namespace sendcheck::fuzz
