#include "vm_structs.h"

#include <dlfcn.h>

namespace jheft {

VmStructs::VmStructs(const void* inside_libjvm) {
  Dl_info info{};
  if (dladdr(inside_libjvm, &info) == 0) return;
  base_ = info.dli_fbase;
  library_ = dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

bool VmStructs::contains(const void* address) const {
  Dl_info info{};
  return address != nullptr && dladdr(address, &info) != 0 && info.dli_fbase == base_;
}

uint64_t VmStructs::exported(const char* symbol) const {
  const void* address = library_ == nullptr ? nullptr : dlsym(library_, symbol);
  return address == nullptr ? 0 : *static_cast<const uint64_t*>(address);
}

const char* VmStructs::find_field(std::string_view type, std::string_view field) const {
  auto entry = reinterpret_cast<const char*>(exported("gHotSpotVMStructs"));
  uint64_t stride = exported("gHotSpotVMStructEntryArrayStride");
  uint64_t type_column = exported("gHotSpotVMStructEntryTypeNameOffset");
  if (entry == nullptr || stride == 0) return nullptr;
  for (; const char* name = *reinterpret_cast<const char* const*>(entry + type_column); entry += stride) {
    if (name == type && column<const char*>(entry, "gHotSpotVMStructEntryFieldNameOffset") == field) return entry;
  }
  return nullptr;
}

std::optional<size_t> VmStructs::offset_of(std::string_view type, std::string_view field) const {
  const char* entry = find_field(type, field);
  if (entry == nullptr) return std::nullopt;
  return column<uint64_t>(entry, "gHotSpotVMStructEntryOffsetOffset");
}

std::optional<size_t> VmStructs::size_of(std::string_view type) const {
  auto entry = reinterpret_cast<const char*>(exported("gHotSpotVMTypes"));
  uint64_t stride = exported("gHotSpotVMTypeEntryArrayStride");
  uint64_t type_column = exported("gHotSpotVMTypeEntryTypeNameOffset");
  if (entry == nullptr || stride == 0) return std::nullopt;
  for (; const char* name = *reinterpret_cast<const char* const*>(entry + type_column); entry += stride) {
    if (name == type) return column<uint64_t>(entry, "gHotSpotVMTypeEntrySizeOffset");
  }
  return std::nullopt;
}

}  // namespace jheft
