#pragma once

#include <jvmti.h>

#include <vector>

namespace jheft {

struct Root {
  jobject object;    // a local reference
  jmethodID method;  // null for a thread, or for what native code holds
  jint slot;
};

// What Java code cannot find by itself. Stacks come oldest thread first, and each from its outermost frame.
std::vector<Root> stack_roots(jvmtiEnv* jvmti, JNIEnv* jni);

}  // namespace jheft
