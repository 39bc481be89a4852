#pragma once

#include <sys/types.h>

#include <mutex>
#include <string>

namespace jheft {

// A listening Unix socket with one connection at a time, used by one thread. Java's own sockets would fix the JVM's
// network settings and start its security providers before `main` could choose them.
class UnixSocket {
 public:
  // Returns why it failed, or nothing.
  std::string listen(const std::string& path);
  // Drops the last connection and waits for the next from this user, or root.
  bool accept();
  void hang_up();

  // Both return -1 once the connection is gone.
  ssize_t read(void* buffer, size_t size) const;
  ssize_t write(const void* buffer, size_t size) const;

  // Wakes the thread for good, from any other. An exiting JVM would wait 300 ms for it.
  void shut_down();

 private:
  std::mutex lock_;
  int listener_ = -1;
  int connection_ = -1;
  bool shut_down_ = false;
};

}  // namespace jheft
