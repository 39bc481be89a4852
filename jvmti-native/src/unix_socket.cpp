#include "unix_socket.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace jheft {
namespace {

bool is_trusted(int connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && (peer.uid == geteuid() || peer.uid == 0);
}

}  // namespace

std::string UnixSocket::listen(const std::string& path) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  if (path.size() >= sizeof address.sun_path) return "the path is too long for a socket";
  path.copy(address.sun_path, path.size());

  std::lock_guard lock(lock_);
  listener_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (listener_ >= 0 && bind(listener_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      ::listen(listener_, 4) == 0) {
    return "";
  }
  std::string cause = std::strerror(errno);
  if (listener_ >= 0) close(listener_);
  listener_ = -1;
  return cause;
}

bool UnixSocket::accept() {
  hang_up();
  int accepted = TEMP_FAILURE_RETRY(accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC));
  if (accepted < 0) return false;
  std::lock_guard lock(lock_);
  if (shut_down_ || !is_trusted(accepted)) {
    close(accepted);
    return false;
  }
  connection_ = accepted;
  return true;
}

void UnixSocket::hang_up() {
  std::lock_guard lock(lock_);
  if (connection_ >= 0) close(connection_);
  connection_ = -1;
}

ssize_t UnixSocket::read(void* buffer, size_t size) const {
  ssize_t count = TEMP_FAILURE_RETRY(recv(connection_, buffer, size, 0));
  return count > 0 ? count : -1;
}

ssize_t UnixSocket::write(const void* buffer, size_t size) const {
  return TEMP_FAILURE_RETRY(send(connection_, buffer, size, MSG_NOSIGNAL));
}

void UnixSocket::shut_down() {
  std::lock_guard lock(lock_);
  shut_down_ = true;
  for (int descriptor : {listener_, connection_}) {
    if (descriptor >= 0) shutdown(descriptor, SHUT_RDWR);
  }
}

}  // namespace jheft
