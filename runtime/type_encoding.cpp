// The calls that take a method's type string apart: "v24@0:8i16" is v, @, : and i.

#include <objc/runtime.h>

#include <algorithm>
#include <cstring>
#include <string_view>

namespace {

void skip_any(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

// The length of the one type that `text` starts with.
std::size_t type_length(std::string_view text) {
  std::size_t depth = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    if (std::strchr("[{(", letter) != nullptr) {
      ++depth;
    } else if (depth != 0) {
      if (std::strchr("]})", letter) != nullptr && --depth == 0) {
        return index + 1;
      }
    } else if (std::strchr("rnNoORVAj^", letter) == nullptr) { // Qualifiers, complex and pointer.
      return index + (text.substr(index, 2) == "@?" ? 2 : 1);
    }
  }
  return text.size();
}

// Position 0 is the result, and the arguments follow. Empty past the end.
std::string_view type_at(Method method, std::size_t position) {
  const char* encoding = method_getTypeEncoding(method);
  std::string_view rest = encoding ? encoding : "";
  for (; position != 0 && !rest.empty(); --position) {
    rest.remove_prefix(type_length(rest));
    skip_any(rest, "+-0123456789");
  }
  return rest.substr(0, type_length(rest));
}

void fill(char* buffer, std::size_t size, std::string_view type) {
  if (buffer != nullptr) {
    std::memset(buffer, 0, size);
    type.copy(buffer, size);
  }
}

char* copy(std::string_view type) {
  return strndup(type.data(), type.size());
}

} // namespace

unsigned int method_getNumberOfArguments(Method method) {
  unsigned int count = 0;
  while (!type_at(method, std::size_t{count} + 1).empty()) {
    ++count;
  }
  return count;
}

char* method_copyReturnType(Method method) {
  return method ? copy(type_at(method, 0)) : nullptr;
}

char* method_copyArgumentType(Method method, unsigned int index) {
  const std::string_view type = type_at(method, std::size_t{index} + 1);
  return type.empty() ? nullptr : copy(type);
}

void method_getReturnType(Method method, char* buffer, size_t size) {
  fill(buffer, size, type_at(method, 0));
}

void method_getArgumentType(Method method, unsigned int index, char* buffer, size_t size) {
  fill(buffer, size, type_at(method, std::size_t{index} + 1));
}
