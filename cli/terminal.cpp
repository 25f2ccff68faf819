#include "cli/terminal.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace sendcheck::cli {
namespace {

bool progress_shown = false;
std::optional<std::string> first_loss;

bool is_terminal(int stream) {
  const char* kind = std::getenv("TERM");
  return isatty(stream) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void put(std::FILE* stream, std::string_view text) {
  if ((std::fwrite(text.data(), 1, text.size(), stream) != text.size() ||
       std::fflush(stream) != 0) &&
      !first_loss) {
    first_loss = std::string("cannot write to standard ") +
                 (stream == stdout ? "output: " : "error: ") + std::strerror(errno);
  }
}

} // namespace

void show_progress(std::string_view text) {
  static const bool enabled = is_terminal(STDERR_FILENO);
  static Stopwatch since_shown;
  if (!enabled || (progress_shown && since_shown.seconds() < 0.1)) {
    return;
  }
  since_shown = {};
  // A line that wraps could not be erased.
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  const std::size_t width = window.ws_col > 1 ? window.ws_col - 1U : 79U;
  put(stderr, "\r\033[K" + std::string(text.substr(0, width)));
  progress_shown = true;
}

void clear_progress() {
  if (progress_shown) {
    put(stderr, "\r\033[K");
    progress_shown = false;
  }
}

void say(std::string_view text) {
  clear_progress();
  put(stdout, text);
}

void complain(std::string_view text) {
  clear_progress();
  put(stderr, std::string(text) + '\n');
}

std::optional<std::string> lost_output() {
  return first_loss;
}

void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", O_RDONLY); // It takes the lowest free number.
    }
  }
}

std::string label(Status status) {
  static constexpr std::array words{"ok       ", "UNDECIDED", "FAILED   ", "REFUSED  "};
  static constexpr std::array colours{"\033[32m", "\033[33m", "\033[31m", "\033[31m"};
  const auto index = static_cast<std::size_t>(status);
  const char* no_colour = std::getenv("NO_COLOR");
  if (!is_terminal(STDOUT_FILENO) || (no_colour != nullptr && *no_colour != '\0')) {
    return words.at(index);
  }
  return std::string(colours.at(index)) + words.at(index) + "\033[0m";
}

} // namespace sendcheck::cli
