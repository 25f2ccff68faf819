// Child processes. A child never outlives its Child object, nor this process.
#pragma once

#include "support/task.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sendcheck {

struct Ending {
  int exit_code = 0; ///< Meaningful when `signal` is 0.
  int signal = 0;

  [[nodiscard]] bool succeeded() const { return signal == 0 && exit_code == 0; }
  /// "SIGSEGV" or "exit code 3".
  [[nodiscard]] std::string describe() const;
};

struct Command {
  std::vector<std::string> arguments; ///< The first is looked up on PATH. No shell is involved.
  std::vector<std::string> environment = {}; ///< NAME=VALUE, added to this process's.
  std::filesystem::path output = {};         ///< Takes both output streams; inherited if empty.
  int input = -1;                            ///< A descriptor to read; inherited if there is none.
};

class Child final : public Task {
public:
  /// Runs `work` in a fork of this process. The fork exits with its result, and leaves no core.
  explicit Child(const std::function<int()>& work);
  /// A program that cannot be started ends with `cannot_start`.
  explicit Child(const Command& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  static constexpr int cannot_start = 127;

  Ending wait();
  /// Nothing if the child is still running after `limit`. A pause of this process is not counted.
  std::optional<Ending> wait_for(std::chrono::milliseconds limit);
  /// The same, without waiting.
  std::optional<Ending> ending();
  void send(int signal) const;
  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] std::chrono::nanoseconds cpu_time() const override;
  [[nodiscard]] bool is_idle() const override;

private:
  void reap(int options);

  pid_t pid_;
  std::optional<Ending> ending_;
};

/// Holds a fork that runs foreign code, with every process that the code starts. All of them are
/// killed when this object goes, or when this process dies in any way.
class Enclosure {
public:
  Enclosure();
  Enclosure(const Enclosure&) = delete;
  Enclosure& operator=(const Enclosure&) = delete;
  ~Enclosure();

  /// The fork's first call. It also sheds the signal and exit handlers of its parent.
  void enter() const;
  /// In the fork: whether it has started a process and not waited for it.
  static bool has_strays();

private:
  int watched_end_, held_end_;
};

} // namespace sendcheck
