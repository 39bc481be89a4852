#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace jheft {

// Leaves the ledger in a file when an OutOfMemoryError is about to be thrown. That is when the user most wants it,
// and when the agent's Java side, shutdown hook included, can no longer allocate.
class ExhaustionReport {
 public:
  ExhaustionReport(std::string path, std::string hello) : path_(std::move(path)), hello_(std::move(hello)) {}

  // False if one was written a moment ago: a failing application can throw thousands.
  bool is_due(int64_t now);
  // `ledger` is JSON.
  void write(int64_t now, const std::string& ledger) const;

 private:
  const std::string path_, hello_;
  std::atomic<int64_t> next_due_{0};
};

}  // namespace jheft
