#include "gc_cause.h"

#include <cstring>

namespace jheft {

GcCause::GcCause(const VmStructs& structs) {
  auto start = structs.read_static<const char*>("PerfMemory", "_start");
  auto top = structs.read_static<const char*>("PerfMemory", "_top");
  auto first_at = structs.offset_of("PerfDataPrologue", "entry_offset");
  auto length_at = structs.offset_of("PerfDataEntry", "entry_length");
  auto name_at = structs.offset_of("PerfDataEntry", "name_offset");
  auto data_at = structs.offset_of("PerfDataEntry", "data_offset");
  if (!start || *start == nullptr || !top || !first_at || !length_at || !name_at || !data_at) return;

  auto field = [](const char* base, size_t offset) { return *reinterpret_cast<const int32_t*>(base + offset); };
  for (const char* entry = *start + field(*start, *first_at); entry < *top; entry += field(entry, *length_at)) {
    if (field(entry, *length_at) <= 0) return;
    if (std::strcmp(entry + field(entry, *name_at), "sun.gc.cause") == 0) {
      cause_ = entry + field(entry, *data_at);
      return;
    }
  }
}

bool GcCause::is_explicit() const {
  if (cause_ == nullptr) return false;
  std::string_view cause = cause_;
  return cause == "System.gc()" || cause == "Diagnostic Command" || cause == "JvmtiEnv ForceGarbageCollection" ||
         cause == "Heap Inspection Initiated GC" || cause == "Heap Dump Initiated GC";
}

}  // namespace jheft
