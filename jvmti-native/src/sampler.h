#pragma once

#include <jvmti.h>

#include <string>

#include "attribution.h"
#include "code_reader.h"
#include "feature_map.h"
#include "ledger.h"

namespace jheft {

// Feeds the JVM's allocation samples into the ledger.
class Sampler {
 public:
  Sampler(jvmtiEnv* jvmti, JNIEnv* jni, FeatureMap map, int jdk);

  // Returns why it cannot start, or nothing.
  std::string start(JNIEnv* jni);
  static void ignore_current_thread();

  void on_allocation(JNIEnv* jni, jobject object, jclass type, jlong size, uint64_t collections);
  void on_class_prepared(JNIEnv* jni, jclass type);

  void sweep(JNIEnv* jni, uint64_t collections);
  std::string report();

 private:
  bool has_method_for(const Rule& rule, jclass type) const;

  jvmtiEnv* jvmti_;
  const int jvm_interval_;
  CodeReader reader_;
  FeatureMap map_;
  Ledger ledger_;
  Attribution attribution_;
};

}  // namespace jheft
