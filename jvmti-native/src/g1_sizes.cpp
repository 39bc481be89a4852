#include "g1_sizes.h"

namespace jheft {

G1Sizes::G1Sizes(const VmStructs& structs) {
  auto heap = structs.read_static<const char*>("Universe", "_collectedHeap");
  auto support_at = structs.offset_of("G1CollectedHeap", "_monitoring_support");
  if (!support_at) support_at = structs.offset_of("G1CollectedHeap", "_g1mm");  // JDK 17
  if (!heap || *heap == nullptr || !support_at) return;
  const char* support = *reinterpret_cast<const char* const*>(*heap + *support_at);

  found_ = support != nullptr;
  auto locate = [&](const char* field) -> Size {
    auto offset = structs.offset_of("G1MonitoringSupport", field);
    found_ = found_ && offset;
    return found_ ? reinterpret_cast<Size>(support + *offset) : nullptr;
  };
  eden_committed_ = locate("_eden_space_committed");
  survivor_committed_ = locate("_survivor_space_committed");
  old_committed_ = locate("_old_gen_committed");
  eden_used_ = locate("_eden_space_used");
  survivor_used_ = locate("_survivor_space_used");
  old_used_ = locate("_old_gen_used");
}

}  // namespace jheft
