#include "fuzz/runtime_choice.h"

#include "fuzz/adapters/builtin.h"
#include "support/errors.h"
#include "support/installation.h"

namespace sendcheck::fuzz {

RuntimeChoice RuntimeChoice::parse(std::string_view text) {
  const std::size_t colon = text.find(':');
  RuntimeChoice choice{std::string(text.substr(0, colon))};
  if (choice.kind != "builtin") {
    throw InputError("unknown runtime '" + choice.kind + "'; use builtin or builtin:PATH");
  }
  if (colon != std::string_view::npos) {
    choice.library = text.substr(colon + 1);
    if (choice.library.empty()) {
      throw InputError("--runtime " + std::string(text) + " needs a library after the colon");
    }
  }
  return choice;
}

std::string RuntimeChoice::text() const {
  return library.empty() ? kind : kind + ':' + library.string();
}

std::filesystem::path RuntimeChoice::builtin_library() const {
  return library.empty() ? installation::runtime_library() : library;
}

std::unique_ptr<Adapter> RuntimeChoice::open() const {
  return make_builtin_adapter(Library::open(builtin_library()));
}

} // namespace sendcheck::fuzz
