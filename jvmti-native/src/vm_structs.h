#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace jheft {

// HotSpot's description of its own C++ layout, which libjvm exports for debuggers.
class VmStructs {
 public:
  // `inside_libjvm` is any address in that library.
  explicit VmStructs(const void* inside_libjvm);

  bool contains(const void* address) const;
  std::optional<size_t> offset_of(std::string_view type, std::string_view field) const;
  std::optional<size_t> size_of(std::string_view type) const;

  template <typename T>
  std::optional<T> read_static(std::string_view type, std::string_view field) const {
    const char* entry = find_field(type, field);
    const T* address = entry == nullptr ? nullptr : column<const T*>(entry, "gHotSpotVMStructEntryAddressOffset");
    return contains(address) ? std::optional(*address) : std::nullopt;
  }

 private:
  const char* find_field(std::string_view type, std::string_view field) const;
  uint64_t exported(const char* symbol) const;

  template <typename T>
  T column(const char* entry, const char* offset_symbol) const {
    return *reinterpret_cast<const T*>(entry + exported(offset_symbol));
  }

  void* library_ = nullptr;
  const void* base_ = nullptr;
};

}  // namespace jheft
