#include "fuzz/symbols/library_facts.h"

#include "fuzz/symbols/sections.h"

#include <elfutils/libdwelf.h>

namespace sendcheck::fuzz {
namespace {

std::string clang_version_of(const char* library) {
  std::string version;
  for_each_section(library, ".comment", [&](Elf_Scn* section, const GElf_Shdr&) {
    constexpr std::string_view label = "clang version ";
    const Elf_Data* data = elf_getdata(section, nullptr);
    const std::string_view text(static_cast<const char*>(data->d_buf), data->d_size);
    if (const std::size_t start = text.find(label); start != std::string_view::npos) {
      const std::string_view number = text.substr(start + label.size());
      version = number.substr(0, number.find('.'));
    }
  });
  return version;
}

} // namespace

LibraryFacts LibraryFacts::of(const std::filesystem::path& library) {
  LibraryFacts facts;
  for_each_section(library.c_str(), [&](Elf* elf, Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type != SHT_DYNAMIC) {
      return;
    }
    GElf_Dyn entry{};
    for (int index = 0; gelf_getdyn(elf_getdata(section, nullptr), index, &entry); ++index) {
      const char* name = elf_strptr(elf, header.sh_link, entry.d_un.d_val);
      if (name != nullptr && entry.d_tag == DT_SONAME) {
        facts.soname = name;
      } else if (name != nullptr && entry.d_tag == DT_NEEDED) {
        facts.needed.emplace_back(name);
      }
    }
    const void* bytes = nullptr;
    const ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
    for (ssize_t index = 0; index < size; ++index) {
      const unsigned byte = static_cast<const unsigned char*>(bytes)[index];
      facts.build_id += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    }
  });
  facts.clang_version = clang_version_of(library.c_str());
  return facts;
}

} // namespace sendcheck::fuzz
