// Runs the built sendcheck as a user would.
#pragma once

#include "support/child.h"
#include "support/files.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace sendcheck::cli {

struct Result {
  int exit_code;
  std::string output;
};

inline const std::string tool = BUILD_DIR "/bin/sendcheck";

class ToolTest : public testing::Test {
protected:
  Result run(std::vector<std::string> command) const {
    const std::filesystem::path log = path("log");
    const Ending ending = Child(Command{std::move(command), {}, log}).wait();
    return {ending.signal == 0 ? ending.exit_code : -ending.signal, read_file(log)};
  }

  Result sendcheck(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), tool);
    return run(std::move(arguments));
  }

  [[nodiscard]] std::string path(const std::string& name) const { return folder_.path() / name; }

  [[nodiscard]] std::string file(const std::string& name, std::string_view content) const {
    write_file(path(name), content);
    return path(name);
  }

  /// The minimal.scn of each finding below `out`.
  [[nodiscard]] static std::vector<std::string> findings(const std::filesystem::path& out) {
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(out / "findings")) {
      files.push_back(entry.path() / "minimal.scn");
    }
    return files;
  }

  static std::string mutant(const std::string& name) {
    return "builtin:" BUILD_DIR "/mutants/" + name + ".so";
  }

  static std::ptrdiff_t lines(const std::string& text) {
    return std::count(text.begin(), text.end(), '\n');
  }

private:
  TemporaryFolder folder_;
};

inline testing::AssertionResult ends(const Result& result, int exit_code, std::string_view text) {
  if (result.exit_code == exit_code && result.output.find(text) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "wanted exit code " << exit_code << " and \"" << text
                                     << "\"; got " << result.exit_code << " and:\n"
                                     << result.output;
}

} // namespace sendcheck::cli
