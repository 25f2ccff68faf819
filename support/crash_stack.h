#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace sendcheck {

/// Where a fork was when it crashed or hung. It is plain data, for memory that the fork shares.
class CrashStack {
public:
  /// An address inside each call, innermost first.
  template <std::size_t Most>
  struct Calls {
    std::size_t depth;
    std::array<std::uintptr_t, Most> addresses;

    [[nodiscard]] std::span<const std::uintptr_t> frames() const {
      return std::span(addresses).first(std::min(depth, Most));
    }
  };
  struct Thread : Calls<64> {
    std::array<char, 16> name; ///< Empty for the main thread.
  };

  /// Those of the calling thread. It does not allocate.
  static Calls<64> calls_here();

  /// In the fork. A fatal signal, an exit or a sanitizer's report then fills this object in, calls
  /// `last_words` unless that is null, and ends the process.
  void catch_crashes(void (*last_words)());
  /// In the fork or its parent: has each thread of the fork note its calls. It does not allocate.
  void catch_threads(pid_t fork);
  /// For one who handles a fatal signal in another way. The arguments are the handler's.
  void note_crash(int signal, const siginfo_t& info, void* context);
  void clear();

  [[nodiscard]] std::span<const std::uintptr_t> frames() const { return crash_.frames(); }
  /// Otherwise the innermost calls are those of the exit, or of the report.
  [[nodiscard]] bool is_from_signal() const { return signal_ != 0 && fault().empty(); }
  /// The innermost function of a runaway recursion is a matter of chance.
  [[nodiscard]] bool is_full() const { return crash_.depth == crash_.addresses.size(); }
  [[nodiscard]] std::span<const Thread> threads() const {
    return std::span(threads_).first(std::min(thread_count_.load(), threads_.size()));
  }
  /// The sanitizer's word for the fault, such as "data-race". Empty if none made a report.
  [[nodiscard]] std::string_view fault() const { return fault_.data(); }

private:
  static void on_crash(int signal, siginfo_t* info, void* context);
  static void on_request(int signal);
  static void on_report(std::string_view fault);

  std::atomic<int> signal_;
  Calls<2000> crash_;
  std::array<char, 64> fault_;
  std::atomic<std::size_t> thread_count_, answers_;
  std::array<Thread, 16> threads_;
};

} // namespace sendcheck
