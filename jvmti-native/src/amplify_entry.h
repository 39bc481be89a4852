#pragma once

#include <jni.h>

namespace jheft {

// Whether classes are gaining marks, which only -agentpath can start.
bool is_marking();

bool register_amplify_natives(JNIEnv* jni);

}  // namespace jheft
