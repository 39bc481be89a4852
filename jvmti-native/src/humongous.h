#pragma once

#include <jni.h>

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "vm_structs.h"

namespace jheft {

// Follows G1's humongous objects by their region, reading only. G1 frees a dead humongous array at the next young
// pause, but not if a weak reference points to it: with those, a program that churns big buffers gets full pauses.
// Such an object stays where it is, so it has died when a pause leaves its region with another type.
class HumongousWatch {
 public:
  struct Watched {
    const volatile uint32_t* type;
    uint32_t type_at_birth;
    std::atomic<bool> dead{false};
  };

  // Only for a JVM that runs G1.
  explicit HumongousWatch(const VmStructs& structs);

  // Null if the object is not humongous, or this JVM's regions are not understood.
  Watched* watch(jobject local_reference, size_t size);
  void forget(Watched* watched);
  void pause_ended();

 private:
  const char* const* regions_ = nullptr;
  size_t region_count_ = 0, region_bytes_ = 0, first_region_ = 0;
  size_t bottom_at_ = 0, type_at_ = 0;

  std::mutex lock_;
  std::unordered_map<const volatile uint32_t*, Watched*> living_;
};

}  // namespace jheft
