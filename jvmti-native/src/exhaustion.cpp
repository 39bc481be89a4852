#include "exhaustion.h"

#include <cstdio>

namespace jheft {

constexpr int64_t kLeastGapNanos = 1'000'000'000;

bool ExhaustionReport::is_due(int64_t now) {
  int64_t due = next_due_;
  return now >= due && next_due_.compare_exchange_strong(due, now + kLeastGapNanos);
}

void ExhaustionReport::write(int64_t now, const std::string& ledger) const {
  std::string json = "{\"hello\":" + hello_ + ",\"nanos\":" + std::to_string(now) + ",\"ledger\":" + ledger + "}";
  std::string partial = path_ + ".partial";
  std::FILE* file = std::fopen(partial.c_str(), "we");
  if (file == nullptr) return;
  bool written = std::fwrite(json.data(), 1, json.size(), file) == json.size();
  if (std::fclose(file) == 0 && written) std::rename(partial.c_str(), path_.c_str());
}

}  // namespace jheft
