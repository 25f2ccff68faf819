#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace sendcheck {

/// A shared library, opened privately so that two runtimes never see each other's symbols.
class Library {
public:
  /// Throws InputError with the dynamic linker's reason.
  static Library open(const std::filesystem::path& file);
  /// Opens a library from the dynamic linker's search path.
  static Library open_system(const std::string& soname);
  /// The symbols that the running program exports.
  static Library this_program();

  /// Null if the library lacks the symbol.
  [[nodiscard]] void* find(const char* symbol) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Where the dynamic linker found it.
  [[nodiscard]] std::filesystem::path file() const;

  /// Converts to any pointer.
  struct Symbol {
    void* address;
    template <class Pointee>
    operator Pointee*() const {
      return reinterpret_cast<Pointee*>(address);
    }
  };
  /// Throws InputError, naming the symbol, if the library lacks it. A null name gives null.
  Symbol operator[](const char* symbol) const;

private:
  Library(void* handle, std::string name);

  std::shared_ptr<void> handle_;
  std::string name_;
};

} // namespace sendcheck
