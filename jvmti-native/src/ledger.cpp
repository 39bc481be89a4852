#include "ledger.h"

#include <random>

namespace jheft {
namespace {

constexpr size_t kSitesPerRanking = 5;
constexpr double kSmallestObjectBytes = 16;

Estimate difference(const Estimate& allocated, const Estimate& live, double shared_variance) {
  double variance = allocated.variance + live.variance - 2 * shared_variance;
  return {std::max(0.0, allocated.total - live.total), std::max(0.0, variance)};
}

}  // namespace

struct Ledger::Balance {
  Amount allocated, live, survived;
  Amount shared;  // only its variances are used: the covariance of `allocated` and `live`

  Balance& operator+=(const Balance& other) {
    allocated += other.allocated;
    live += other.live;
    survived += other.survived;
    shared += other.shared;
    return *this;
  }

  // Following only some samples can make `live` overshoot.
  void settle() {
    for (Amount* part : {&live, &survived}) {
      part->bytes.total = std::min(part->bytes.total, allocated.bytes.total);
      part->objects.total = std::min(part->objects.total, allocated.objects.total);
    }
  }

  Amount freed() const {
    return {difference(allocated.bytes, live.bytes, shared.bytes.variance),
            difference(allocated.objects, live.objects, shared.objects.variance)};
  }
};

Ledger::Ledger(double interval, double bias, Limits limits) : interval_(interval), bias_(bias), limits_(limits) {
  feature_named("(unassigned)");
  feature_named("(other)");
}

FeatureId Ledger::feature_named(const std::string& name) {
  std::lock_guard lock(accounts_lock_);
  if (auto known = feature_ids_.find(name); known != feature_ids_.end()) return known->second;
  if (features_.size() >= limits_.features) return kOther;
  features_.push_back(name);
  return feature_ids_[name] = features_.size() - 1;
}

SiteId Ledger::site_named(FeatureId feature, const std::string& site, const std::string& object_class) {
  std::string prefix = std::to_string(feature) + ' ';
  std::string key = prefix + site + ' ' + object_class;
  std::lock_guard lock(accounts_lock_);
  if (auto known = site_ids_.find(key); known != site_ids_.end()) return known->second;
  if (sites_.size() < limits_.sites) {
    sites_.push_back({feature, site, object_class, {}});
    return site_ids_[key] = sites_.size() - 1;
  }
  if (auto known = site_ids_.find(prefix); known != site_ids_.end()) return known->second;
  sites_.push_back({feature, "(other sites)", "(various)", {}});
  return site_ids_[prefix] = sites_.size() - 1;
}

double Ledger::count(SiteId site, double size) {
  double chance = sampling_chance(size, interval_);
  std::lock_guard lock(accounts_lock_);
  sites_[site].allocated.add(size, chance);
  return follow_chance_;
}

bool Ledger::follow(SiteId site, double size, double follow_chance, Reference reference, uint64_t collections) {
  std::lock_guard lock(accounts_lock_);
  if (arrivals_.size() >= 4 * limits_.followed) return false;
  arrivals_.push_back({reference, site, size, follow_chance, collections});
  return true;
}

void Ledger::sweep(const Watcher& watcher, uint64_t collections) {
  std::lock_guard sweeping(sweep_lock_);
  std::vector<Followed> arrivals;
  {
    std::lock_guard lock(accounts_lock_);
    arrivals.swap(arrivals_);
  }
  followed_.insert(followed_.end(), arrivals.begin(), arrivals.end());

  auto died = [&](const Followed& object) {
    if (!watcher.is_dead(object.reference)) return false;
    watcher.forget(object.reference);
    return true;
  };
  followed_.erase(std::remove_if(followed_.begin(), followed_.end(), died), followed_.end());
  swept_after_ = collections;
  while (followed_.size() > limits_.followed) thin(watcher);

  std::lock_guard lock(accounts_lock_);
  if (followed_.size() < limits_.followed / 8) follow_chance_ = std::min(1.0, follow_chance_ * 2);
}

// Drops a random half and doubles the weight of the rest, which leaves every estimate unbiased.
void Ledger::thin(const Watcher& watcher) {
  std::mt19937 coin(followed_.size() + swept_after_);
  size_t kept = 0;
  for (Followed& object : followed_) {
    if (coin() & 1) {
      object.follow_chance /= 2;
      followed_[kept++] = object;
    } else {
      watcher.forget(object.reference);
    }
  }
  followed_.resize(kept);
  std::lock_guard lock(accounts_lock_);
  follow_chance_ /= 2;
}

void Ledger::write(Json& json) {
  std::lock_guard sweeping(sweep_lock_);
  std::vector<Balance> balances;
  std::vector<std::string> names;
  std::vector<std::vector<SiteId>> sites_of;
  std::vector<Followed> arrivals;
  {
    std::lock_guard lock(accounts_lock_);
    names = features_;
    arrivals = arrivals_;
    sites_of.resize(names.size());
    balances.resize(sites_.size());
    for (SiteId id = 0; id < sites_.size(); id++) {
      balances[id].allocated = sites_[id].allocated;
      sites_of[sites_[id].feature].push_back(id);
    }
  }
  for (const auto* objects : {&followed_, &arrivals}) {
    for (const Followed& object : *objects) {
      Balance& balance = balances[object.site];
      double sampled = sampling_chance(object.size, interval_);
      balance.live.add(object.size, sampled * object.follow_chance);
      bool survived = objects == &followed_ && object.born < swept_after_;
      if (survived) balance.survived.add(object.size, sampled * object.follow_chance);
      double shared = (1 - sampled) / (sampled * sampled * object.follow_chance);
      balance.shared.bytes.variance += object.size * object.size * shared;
      balance.shared.objects.variance += shared;
    }
  }

  json.key("features").open('[');
  for (FeatureId feature = 0; feature < names.size(); feature++) {
    Balance total;
    for (SiteId site : sites_of[feature]) {
      total += balances[site];  // before it settles: cutting off only the overshoots would bias the sum
      balances[site].settle();
    }
    total.settle();
    if (feature == kOther && sites_of[feature].empty()) continue;
    json.open('{').key("name").text(names[feature]);
    write_amount(json, "allocated", total.allocated);
    write_amount(json, "freed", total.freed());
    write_amount(json, "live", total.live);
    write_amount(json, "survived", total.survived);
    write_sites(json, sites_of[feature], balances);
    json.close('}');
  }
  json.close(']');
}

void Ledger::write_amount(Json& json, const char* key, const Amount& amount) const {
  const Estimate& objects = amount.objects;
  double objects_per_sample = objects.total > 0 ? objects.variance / objects.total : interval_ / kSmallestObjectBytes;
  json.key(key).open('[');
  json.whole(amount.bytes.total).whole(amount.bytes.error(interval_, bias_));
  json.whole(objects.total).whole(objects.error(objects_per_sample, bias_));
  json.close(']');
}

// The sites that hold most, and those that allocate most.
void Ledger::write_sites(Json& json, std::vector<SiteId>& sites, const std::vector<Balance>& balances) {
  auto rank = [&](size_t from, Amount Balance::*first) {
    auto weight = [&](SiteId id) {
      return std::pair((balances[id].*first).bytes.total, balances[id].allocated.bytes.total);
    };
    size_t to = std::min(sites.size(), from + kSitesPerRanking);
    std::partial_sort(sites.begin() + from, sites.begin() + to, sites.end(),
                      [&](SiteId a, SiteId b) { return weight(a) > weight(b); });
    return to;
  };
  sites.resize(rank(rank(0, &Balance::live), &Balance::allocated));

  json.key("sites").open('[');
  for (SiteId id : sites) {
    {
      std::lock_guard lock(accounts_lock_);
      json.open('{').key("site").text(sites_[id].name).key("object_class").text(sites_[id].object_class);
    }
    write_amount(json, "allocated", balances[id].allocated);
    write_amount(json, "live", balances[id].live);
    json.close('}');
  }
  json.close(']');
}

}  // namespace jheft
