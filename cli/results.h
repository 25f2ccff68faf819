// What the checking commands found, in the one form that exit codes and reports are made from.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace sendcheck::cli {

/// In rising order of precedence: the worst case decides the exit code.
enum class Status { passed, undecided, failed, bad_input };

struct Case {
  std::string name;
  Status status;
  std::string detail = {};
  double seconds = 0;
};

struct Suite {
  std::string name;
  std::vector<Case> cases = {};
  std::string summary = {};

  [[nodiscard]] Status status() const;
  [[nodiscard]] std::size_t count(Status status) const;
  [[nodiscard]] double seconds() const;
  /// "3 passed, 1 failed", with whatever else occurred.
  [[nodiscard]] std::string counts() const;
};

Status worst(const std::vector<Suite>& suites);
int exit_code(Status status);

void write_junit(const std::filesystem::path& file, const std::vector<Suite>& suites);

class Stopwatch {
public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

} // namespace sendcheck::cli
