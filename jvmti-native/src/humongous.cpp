#include "humongous.h"

#include <string>

namespace jheft {

HumongousWatch::HumongousWatch(const VmStructs& structs) {
  std::string region = structs.size_of("G1HeapRegion") ? "G1HeapRegion" : "HeapRegion";  // renamed in JDK 23
  auto heap = structs.read_static<const char*>("Universe", "_collectedHeap");
  auto region_bytes = structs.read_static<size_t>(region, "GrainBytes");
  auto manager_at = structs.offset_of("G1CollectedHeap", "_hrm");
  auto table_at = structs.offset_of(region + "Manager", "_regions");
  auto base_at = structs.offset_of("G1HeapRegionTable", "_base");
  auto length_at = structs.offset_of("G1HeapRegionTable", "_length");
  auto bias_at = structs.offset_of("G1HeapRegionTable", "_bias");
  auto bottom_at = structs.offset_of(region, "_bottom");
  auto type_at = structs.offset_of(region, "_type");
  if (!heap || !region_bytes || !manager_at || !table_at || !base_at || !length_at || !bias_at || !bottom_at ||
      !type_at || structs.size_of(region + "Type") != sizeof(uint32_t)) {
    return;
  }
  const char* table = *heap + *manager_at + *table_at;
  regions_ = *reinterpret_cast<const char* const* const*>(table + *base_at);
  region_count_ = *reinterpret_cast<const size_t*>(table + *length_at);
  first_region_ = *reinterpret_cast<const size_t*>(table + *bias_at);
  region_bytes_ = *region_bytes;
  bottom_at_ = *bottom_at;
  type_at_ = *type_at;
}

HumongousWatch::Watched* HumongousWatch::watch(jobject local_reference, size_t size) {
  if (region_bytes_ == 0 || size <= region_bytes_ / 2) return nullptr;
  uintptr_t address = *reinterpret_cast<const volatile uintptr_t*>(local_reference);
  size_t index = address / region_bytes_ - first_region_;
  const char* region = index < region_count_ ? regions_[index] : nullptr;
  if (region == nullptr || *reinterpret_cast<const uintptr_t*>(region + bottom_at_) != address) return nullptr;

  auto type = reinterpret_cast<const volatile uint32_t*>(region + type_at_);
  std::lock_guard lock(lock_);
  Watched*& occupant = living_[type];
  if (occupant != nullptr) occupant->dead = true;  // freed and filled again within one pause
  return occupant = new Watched{type, *type};
}

void HumongousWatch::forget(Watched* watched) {
  std::lock_guard lock(lock_);
  if (!watched->dead) living_.erase(watched->type);
  delete watched;
}

void HumongousWatch::pause_ended() {
  std::lock_guard lock(lock_);
  for (auto entry = living_.begin(); entry != living_.end();) {
    Watched* watched = entry->second;
    bool gone = watched == nullptr || *watched->type != watched->type_at_birth;
    if (gone && watched != nullptr) watched->dead = true;
    entry = gone ? living_.erase(entry) : std::next(entry);
  }
}

}  // namespace jheft
