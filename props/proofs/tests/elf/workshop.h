// Builds small ELF files with real tools, and changes their fields one at a time.
#pragma once

#include "props/proofs/elf/elf_file.h"
#include "props/proofs/report/undecided.h"
#include "props/proofs/tests/machine_code.h"
#include "support/child.h"
#include "support/errors.h"
#include "support/files.h"

#include <elf.h>
#include <gtest/gtest.h>

namespace sendcheck::proofs {

using Words = std::vector<std::string>;

/// A well-formed file's bytes. Whatever is asked for must be there.
struct Image {
  std::string bytes;

  template <class T>
  T& at(std::uint64_t offset) {
    return reinterpret_cast<T&>(bytes.at(offset));
  }
  Elf64_Ehdr& header() { return at<Elf64_Ehdr>(0); }
  std::span<Elf64_Phdr> segments() { return {&at<Elf64_Phdr>(header().e_phoff), header().e_phnum}; }
  std::span<Elf64_Shdr> sections() { return {&at<Elf64_Shdr>(header().e_shoff), header().e_shnum}; }

  template <class T>
  std::span<T> table(std::string_view name) {
    return {&at<T>(section(name).sh_offset), section(name).sh_size / sizeof(T)};
  }

  Elf64_Phdr& segment(unsigned type, unsigned flags = 0) {
    return first(segments(), [&](const Elf64_Phdr& each) {
      return each.p_type == type && (each.p_flags & flags) == flags;
    });
  }
  Elf64_Shdr& section(std::string_view name) {
    return first(sections(), [&](const Elf64_Shdr& each) {
      return string(header().e_shstrndx, each.sh_name) == name;
    });
  }
  Elf64_Dyn& dynamic(Elf64_Sxword tag) {
    return first(table<Elf64_Dyn>(".dynamic"),
                 [&](const Elf64_Dyn& each) { return each.d_tag == tag; });
  }
  Elf64_Sym& symbol(std::string_view in, std::string_view name) {
    return first(table<Elf64_Sym>(in), [&](const Elf64_Sym& each) {
      return string(section(in).sh_link, each.st_name) == name;
    });
  }

  void strip_sections() { header().e_shoff = header().e_shnum = header().e_shstrndx = 0; }

private:
  std::string_view string(std::size_t strings, std::uint64_t offset) {
    return &at<char>(sections()[strings].sh_offset + offset);
  }

  template <class T, class Test>
  static T& first(std::span<T> all, const Test& test) {
    for (T& each : all) {
      if (test(each)) {
        return each;
      }
    }
    throw std::logic_error("the sample lacks something that the test changes");
  }
};

class Workshop : public testing::Test {
protected:
  [[nodiscard]] std::filesystem::path run(Words command) const {
    const std::filesystem::path built = folder.path() / "built", log = folder.path() / "log";
    command.insert(command.end(), {"-o", built});
    if (!Child(Command{std::move(command), {}, log}).wait().succeeded()) {
      throw std::runtime_error(read_file(log));
    }
    return built;
  }

  /// `name` gives the language.
  [[nodiscard]] Image build(const char* name, const std::string& source, Words command) const {
    write_file(folder.path() / name, source);
    command.push_back(folder.path() / name);
    return {read_file(run(std::move(command)))};
  }

  [[nodiscard]] std::filesystem::path saved(const Image& image) const {
    write_file(folder.path() / "saved", image.bytes);
    return folder.path() / "saved";
  }

  /// "code: " and the bytes of `find`, or else the kind of refusal and its message.
  [[nodiscard]] std::string outcome(const Image& image, const char* symbol = "find") const {
    try {
      const MachineCode code = read_function(saved(image), symbol);
      return "code: " + std::string(code.bytes.begin(), code.bytes.end());
    } catch (const Undecided& obstacle) {
      return std::string("undecided: ") + obstacle.what();
    } catch (const InputError& error) {
      return std::string("bad input: ") + error.what();
    }
  }

  [[nodiscard]] testing::AssertionResult gives(const Image& image, const std::string& kind,
                                               const std::string& words) const {
    const std::string text = outcome(image);
    return text.starts_with(kind) && text.find(words) != std::string::npos
               ? testing::AssertionSuccess()
               : testing::AssertionFailure()
                     << "wanted " << kind << " with " << words << ", got " << text;
  }

  struct Change {
    const char* words;
    std::function<void(Image&)> apply;
  };

  void expect_each(const Image& intact, const char* kind,
                   const std::vector<Change>& changes) const {
    ASSERT_TRUE(gives(intact, "code", ""));
    for (const Change& change : changes) {
      Image image = intact;
      change.apply(image);
      EXPECT_TRUE(gives(image, kind, change.words));
    }
  }

  TemporaryFolder folder;
};

/// Assembly for either architecture. The bytes are text, to be recognized.
inline std::string function(const std::string& name, const std::string& text,
                            const std::string& type = "function") {
  return ".globl " + name + "\n.type " + name + ", @" + type + "\n" + name + ": .ascii \"" + text +
         "\"\n.size " + name + ", . - " + name + "\n";
}

inline const Words targets = {"--target=x86_64-linux-gnu", "--target=aarch64-linux-gnu"};

} // namespace sendcheck::proofs
