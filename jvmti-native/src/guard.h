#pragma once

#include <cstdint>

namespace jheft {

// Tells thrashing from a single long pause: it judges stretches that are long enough and have enough pauses.
class Guard {
 public:
  static constexpr int kLeastPauses = 6;
  static constexpr int64_t kLeastNanos = 300'000'000;

  // The share of time in pauses, if this pause ends a stretch; else 0.
  double share_after(int64_t pause_start, int64_t pause_end) {
    if (pauses_++ == 0) {
      start_ = pause_end;
      return 0;
    }
    paused_ += pause_end - pause_start;
    if (pauses_ <= kLeastPauses || pause_end - start_ < kLeastNanos) return 0;
    double share = static_cast<double>(paused_) / static_cast<double>(pause_end - start_);
    start_ = pause_end;
    paused_ = 0;
    pauses_ = 1;
    return share;
  }

 private:
  int64_t start_ = 0;
  int64_t paused_ = 0;
  int pauses_ = 0;
};

}  // namespace jheft
