#pragma once

#include "cli/tests/tool.h"

namespace sendcheck::cli {

class FaultyPluginTest : public ToolTest {
protected:
  /// Builds faulty_plugin.c with these macros, once. Returns the value for `--runtime`.
  [[nodiscard]] std::string faulty_plugin(const std::vector<std::string>& faults) const {
    std::vector<std::string> command{C_COMPILER, "-shared", "-fPIC",
                                     std::string("-I" BUILD_DIR "/include"),
                                     std::string(TESTS_DIR "/faulty_plugin.c")};
    std::string library = path("faulty");
    for (const std::string& fault : faults) {
      command.push_back("-D" + fault);
      library += '-' + fault;
    }
    command.insert(command.end(), {"-o", library});
    if (!std::filesystem::exists(library)) {
      const Result built = run(command);
      EXPECT_EQ(built.exit_code, 0) << built.output;
    }
    return "plugin:" + library;
  }

  /// A short, seeded run, whose output folder is `out`.
  Result fuzz_briefly(const std::string& runtime, std::vector<std::string> more = {}) const {
    std::filesystem::remove_all(path("out/corpus"));
    more.insert(more.begin(), {"fuzz", "--runtime", runtime, "--runs", "300", "--seed", "1",
                               "--out", path("out")});
    return sendcheck(std::move(more));
  }
};

} // namespace sendcheck::cli
