#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "estimate.h"
#include "json.h"

namespace jheft {

using FeatureId = uint32_t;
using SiteId = uint32_t;

// Allocations by feature and site, and the sampled objects that are followed to their death. Every table is capped.
//
// Application threads take only `accounts_lock_`, and nobody calls into the JVM while holding it: a thread that is
// suspended there would stop the others.
class Ledger {
 public:
  static constexpr FeatureId kUnassigned = 0;
  static constexpr FeatureId kOther = 1;

  struct Limits {
    size_t features = 1002;
    size_t sites = 8192;
    size_t followed = 65536;
  };

  // How the sampler follows an object: opaque here.
  struct Reference {
    void* handle;
    bool by_region;
  };

  struct Watcher {
    std::function<bool(Reference)> is_dead;
    std::function<void(Reference)> forget;
  };

  Ledger(double interval, double bias, Limits limits);

  FeatureId feature_named(const std::string& name);
  SiteId site_named(FeatureId feature, const std::string& site, const std::string& object_class);

  // Counts a sampled object, and returns the chance with which the caller should follow it.
  double count(SiteId site, double size);
  // False if nobody has swept for too long: the caller keeps the reference.
  bool follow(SiteId site, double size, double follow_chance, Reference reference, uint64_t collections);

  // Drops the dead. `collections` is how many had ended before the call.
  void sweep(const Watcher& watcher, uint64_t collections);
  // Adds the key "features".
  void write(Json& json);

 private:
  struct Site {
    FeatureId feature;
    std::string name, object_class;
    Amount allocated;
  };

  struct Followed {
    Reference reference;
    SiteId site;
    double size;
    double follow_chance;
    uint64_t born;
  };

  struct Balance;
  void thin(const Watcher& watcher);
  void write_amount(Json& json, const char* key, const Amount& amount) const;
  void write_sites(Json& json, std::vector<SiteId>& sites, const std::vector<Balance>& balances);

  const double interval_, bias_;
  const Limits limits_;

  std::mutex accounts_lock_;
  std::vector<std::string> features_;
  std::unordered_map<std::string, FeatureId> feature_ids_;
  std::deque<Site> sites_;
  std::unordered_map<std::string, SiteId> site_ids_;
  std::vector<Followed> arrivals_;
  double follow_chance_ = 1;

  std::mutex sweep_lock_;
  std::vector<Followed> followed_;
  uint64_t swept_after_ = 0;
};

}  // namespace jheft
