#include "../src/ledger.h"

#include <cstring>
#include <random>

#include "../src/guard.h"
#include "check.h"

using namespace jheft;

namespace {

constexpr double kInterval = 1000;
int living_object;
constexpr Ledger::Reference kDead{nullptr, false}, kAlive{&living_object, false};

struct Reported {
  double bytes, error;
};

Reported reported(Ledger& ledger, const char* feature, const char* amount) {
  Json json;
  ledger.write(json);
  const char* at = std::strstr(std::strstr(json.str().c_str(), feature), amount);
  Reported found{};
  CHECK(std::sscanf(std::strchr(at, '['), "[%lf,%lf", &found.bytes, &found.error) == 2);
  return found;
}

// Allocates 40,000 objects of 100 bytes and keeps half. Returns how many references the ledger still holds.
size_t fill(Ledger& ledger, std::mt19937& random) {
  std::uniform_real_distribution<double> share;
  size_t held = 0;
  Ledger::Watcher watcher{[](auto reference) { return reference.handle == nullptr; }, [&](auto) { held--; }};
  FeatureId feature = ledger.feature_named("shop");
  for (int i = 1; i <= 40000; i++) {
    if (share(random) < sampling_chance(100, kInterval)) {
      SiteId site = ledger.site_named(feature, "line " + std::to_string(i % 50), "byte[]");
      double chance = ledger.count(site, 100);
      if (share(random) < chance) held += ledger.follow(site, 100, chance, i % 2 ? kDead : kAlive, 0);
    }
    if (i % 2000 == 0) ledger.sweep(watcher, 1);
  }
  return held;
}

void bounds_hold_95_times_in_100(size_t most_followed) {
  std::mt19937 random(7);
  int covered = 0;
  constexpr int kRuns = 200;
  for (int run = 0; run < kRuns; run++) {
    Ledger ledger(kInterval, 0, {10, 20, most_followed});
    CHECK(fill(ledger, random) <= most_followed);
    for (auto [amount, truth] : {std::pair("allocated", 4e6), std::pair("freed", 2e6), std::pair("live", 2e6)}) {
      Reported found = reported(ledger, "shop", amount);
      covered += std::abs(found.bytes - truth) <= found.error;
    }
  }
  CHECK(covered > 0.92 * 3 * kRuns && covered < 0.99 * 3 * kRuns);
}

void tables_are_capped() {
  Ledger ledger(kInterval, 0, {3, 2, 1});
  CHECK(ledger.feature_named("first") == 2);
  CHECK(ledger.feature_named("second") == Ledger::kOther);
  SiteId last = 0;
  for (int i = 0; i < 100; i++) last = ledger.site_named(2, std::to_string(i), "int[]");
  CHECK(last == 2);
  int accepted = 0;
  for (int i = 0; i < 100; i++) accepted += ledger.follow(last, 16, 1, kAlive, 0);
  CHECK(accepted == 4);
}

void the_guard_tells_thrashing_from_one_long_pause() {
  constexpr int64_t ms = 1'000'000;
  Guard calm, thrashing;
  double worst_calm = 0, worst_thrashing = 0;
  for (int64_t i = 0; i < 50; i++) {
    worst_calm = std::max(worst_calm, calm.share_after(i * 1000 * ms, (i * 1000 + (i == 20 ? 900 : 5)) * ms));
    worst_thrashing = std::max(worst_thrashing, thrashing.share_after(i * 10 * ms, (i * 10 + 8) * ms));
  }
  CHECK(worst_calm < 0.2);
  CHECK(std::abs(worst_thrashing - 0.8) < 0.01);
}

}  // namespace

int main() {
  bounds_hold_95_times_in_100(100000);
  bounds_hold_95_times_in_100(400);
  tables_are_capped();
  the_guard_tells_thrashing_from_one_long_pause();
}
