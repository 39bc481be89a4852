#pragma once

#include <jvmti.h>

#include <string>

#include "attribution.h"
#include "code_reader.h"
#include "feature_map.h"
#include "heap_watch.h"
#include "ledger.h"

namespace jheft {

// Feeds the JVM's allocation samples into the ledger.
class Sampler {
 public:
  Sampler(jvmtiEnv* jvmti, JNIEnv* jni, const HeapWatch& heap, FeatureMap map, int jdk);

  // Returns why it cannot start, or nothing.
  std::string start(JNIEnv* jni);
  static void ignore_current_thread();

  void on_allocation(JNIEnv* jni, jobject object, jclass type, jlong size);
  void on_class_prepared(JNIEnv* jni, jclass type);

  void sweep(JNIEnv* jni);
  std::string report();

 private:
  bool has_method_for(const Rule& rule, jclass type) const;
  void forget(JNIEnv* jni, Ledger::Reference reference) const;

  jvmtiEnv* jvmti_;
  const HeapWatch& heap_;
  const int jvm_interval_;
  CodeReader reader_;
  FeatureMap map_;
  Ledger ledger_;
  Attribution attribution_;
};

}  // namespace jheft
