#pragma once

#include <jvmti.h>

#include <string>

#include "feature_map.h"

namespace jheft {

// Names classes and methods. It runs inside the application's allocations, so it reads fields and calls no Java code.
class CodeReader {
 public:
  CodeReader(jvmtiEnv* jvmti, JNIEnv* jni);

  ClassOrigin origin_of(JNIEnv* jni, jclass type) const;
  std::string name_of(jclass type) const;
  std::string name_of(jmethodID method) const;
  int line_of(const jvmtiFrameInfo& frame) const;  // 0 if unknown
  std::string location_of(JNIEnv* jni, jclass type) const;  // its code source's protocol, a colon and path

 private:
  jvmtiEnv* jvmti_;
  jfieldID domain_field_;   // newer JDKs keep a class's domain in a field,
  jmethodID domain_native_;  // older ones behind a native method
  jfieldID source_field_, location_field_, protocol_field_, path_field_;
};

}  // namespace jheft
