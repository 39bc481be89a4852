#include "vm_flags.h"

#include <iterator>

namespace jheft {
namespace {

// By JVMFlag::FlagType: bool, int, uint, intx, uintx, uint64_t, size_t. A flag's type may differ between JDKs.
constexpr size_t kWidths[] = {1, 4, 4, 8, 8, 8, 8};

template <typename T>
volatile T& at(const void* base, size_t offset = 0) {
  return *reinterpret_cast<volatile T*>(reinterpret_cast<uintptr_t>(base) + offset);
}

}  // namespace

uint64_t Flag::read() const {
  if (width_ == 1) return at<uint8_t>(address_);
  if (width_ == 4) return at<uint32_t>(address_);
  return width_ == 8 ? at<uint64_t>(address_) : 0;
}

void Flag::write(uint64_t value) const {
  if (width_ == 1) at<uint8_t>(address_) = value;
  if (width_ == 4) at<uint32_t>(address_) = value;
  if (width_ == 8) at<uint64_t>(address_) = value;
}

void FlagOverride::set(uint64_t value) {
  original_ = original();
  active_ = true;
  flag_.write(value);
}

void FlagOverride::restore() {
  if (active_) flag_.write(original_);
  active_ = false;
}

Flag find_flag(const VmStructs& structs, std::string_view name) {
  auto table = structs.read_static<const char*>("JVMFlag", "flags");
  auto count = structs.read_static<size_t>("JVMFlag", "numFlags");
  auto stride = structs.size_of("JVMFlag");
  auto name_at = structs.offset_of("JVMFlag", "_name");
  auto address_at = structs.offset_of("JVMFlag", "_addr");
  auto type_at = structs.offset_of("JVMFlag", "_type");
  if (!table || !count || !stride || !name_at || !address_at || !type_at) return {};

  for (size_t i = 0; i < *count; i++) {
    const char* entry = *table + i * *stride;
    const char* found = at<const char*>(entry, *name_at);
    if (found == nullptr || found != name) continue;
    void* address = at<void*>(entry, *address_at);
    uint32_t type = at<uint32_t>(entry, *type_at);
    return type < std::size(kWidths) && structs.contains(address) ? Flag(address, kWidths[type]) : Flag();
  }
  return {};
}

}  // namespace jheft
