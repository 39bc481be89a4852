#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace jheft {

// Where the application's threads wait for a scan. Waiting in Java would disturb their interrupt status, and would
// unmount a virtual thread, whose stack the scan could then not see.
class Standstill {
 public:
  void await_after(long scans, std::chrono::milliseconds at_most) {
    std::unique_lock lock(lock_);
    ended_.wait_for(lock, at_most, [&] { return scans_ > scans; });
  }

  void scans_ended(long scans) {
    std::lock_guard lock(lock_);
    scans_ = scans;
    ended_.notify_all();
  }

 private:
  std::mutex lock_;
  std::condition_variable ended_;
  long scans_ = 0;
};

}  // namespace jheft
