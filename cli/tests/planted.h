// The example plugin, built as its user would, with a fault planted in its source.
#pragma once

#include "cli/tests/tool.h"

namespace sendcheck::cli {

struct Plant {
  std::string file = "tiny_runtime.c", from = {}, to = {};
};

class PlantedTest : public ToolTest {
protected:
  /// Returns the value for `--runtime`. The plugin has threads if the plant is in tiny_threads.c.
  std::string build(const std::string& compiler, std::vector<std::string> flags,
                    const Plant& plant = {}) {
    for (const std::string name : {"tiny_runtime.c", "tiny_threads.c"}) {
      std::string text = read_file(TESTS_DIR "/../../examples/plugin/" + name);
      if (name == plant.file && !plant.from.empty()) {
        const std::size_t place = text.find(plant.from);
        EXPECT_NE(place, std::string::npos) << plant.from;
        planted_line = name + ':' + std::to_string(lines(text.substr(0, place)) + 1);
        text.replace(place, plant.from.size(), plant.to);
      }
      write_file(path("my source/" + name), text);
    }
    const std::string library = path("my source/tiny-" + std::to_string(++builds_) + ".so");
    flags.insert(flags.begin(), {compiler, "-g", "-shared", "-fPIC", "-pthread",
                                 std::string("-I" BUILD_DIR "/include"),
                                 path("my source/" + plant.file), "-o", library});
    const Result built = run(flags);
    EXPECT_EQ(built.exit_code, 0) << built.output;
    return "plugin:" + library;
  }

  Result fuzz(const std::string& runtime,
              std::vector<std::string> more = {"--stop-at-first"}) const {
    std::filesystem::remove_all(path("out"));
    more.insert(more.begin(), {"fuzz", "--runtime", runtime, "--runs", "150", "--seed", "1",
                               "--out", path("out")});
    return sendcheck(std::move(more));
  }

  [[nodiscard]] std::string of_first_finding(const char* name) const {
    return read_file(std::filesystem::path(findings(path("out")).at(0)).replace_filename(name));
  }

  std::string planted_line; ///< Such as "tiny_runtime.c:12".

private:
  int builds_ = 0;
};

inline testing::AssertionResult has(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos ? testing::AssertionSuccess()
                                              : testing::AssertionFailure()
                                                    << "\"" << part << "\" is not in:\n"
                                                    << text;
}

} // namespace sendcheck::cli
