#pragma once

#include "vm_structs.h"

namespace jheft {

// Why the current pause is happening, from the counter that jstat reads. -XX:-UsePerfData leaves it unknown.
class GcCause {
 public:
  explicit GcCause(const VmStructs& structs);

  // Asked for by a program or a tool, so not a sign that the heap is small.
  bool is_explicit() const;

 private:
  const char* cause_ = nullptr;
};

}  // namespace jheft
