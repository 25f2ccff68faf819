#include "support/channel.h"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <system_error>
#include <unistd.h>

namespace sendcheck {

std::pair<Channel, Channel> Channel::open() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect two processes");
  }
  return {Channel(ends[0]), Channel(ends[1])};
}

Channel Channel::from_standard_input() {
  Channel channel(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3));
  // Foreign code that reads its input must not eat a message.
  const int nothing = ::open("/dev/null", O_RDONLY | O_CLOEXEC);
  dup2(nothing, STDIN_FILENO);
  close(nothing);
  return channel;
}

Channel::~Channel() {
  close(descriptor_);
}

bool Channel::send(std::string_view message) const {
  const std::size_t size = message.size();
  const std::string whole =
      std::string(reinterpret_cast<const char*>(&size), sizeof size).append(message);
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(::send(descriptor_, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) {
      return false;
    }
    rest.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

bool Channel::fill(char* bytes, std::size_t size) const {
  for (std::size_t filled = 0; filled < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor_, bytes + filled, size - filled));
    if (count <= 0) {
      return false;
    }
    filled += static_cast<std::size_t>(count);
  }
  return true;
}

std::optional<std::string> Channel::receive() const {
  std::size_t size = 0;
  if (!fill(reinterpret_cast<char*>(&size), sizeof size)) {
    return {};
  }
  std::string message(size, '\0');
  return fill(message.data(), size) ? std::optional(std::move(message)) : std::nullopt;
}

bool Channel::has_news(std::chrono::milliseconds wait) const {
  pollfd readable{descriptor_, POLLIN, 0};
  return poll(&readable, 1, static_cast<int>(wait.count())) > 0;
}

} // namespace sendcheck
