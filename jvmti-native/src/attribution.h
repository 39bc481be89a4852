#pragma once

#include <jvmti.h>

#include <mutex>
#include <optional>
#include <unordered_map>

#include "code_reader.h"
#include "feature_map.h"
#include "ledger.h"

namespace jheft {

// Finds the site, and so the feature, that the current thread is allocating for.
class Attribution {
 public:
  Attribution(jvmtiEnv* jvmti, const CodeReader& reader, FeatureMap& map, Ledger& ledger)
      : jvmti_(jvmti), reader_(reader), map_(map), ledger_(ledger) {}

  SiteId current_site(JNIEnv* jni, jclass object_class);

 private:
  struct Method {
    FeatureId feature;
    bool in_jdk;
  };

  struct Owner {
    jvmtiFrameInfo frame;
    Method method;
  };

  Owner find_owner(JNIEnv* jni);
  Method classify(JNIEnv* jni, jmethodID method);
  std::string describe(JNIEnv* jni, const jvmtiFrameInfo& frame) const;

  jvmtiEnv* jvmti_;
  const CodeReader& reader_;
  FeatureMap& map_;
  Ledger& ledger_;

  // Caches. They hold no reference to a class, and are emptied when full.
  std::mutex lock_;
  std::unordered_map<jmethodID, Method> methods_;
  std::unordered_map<std::string, SiteId> sites_;
};

}  // namespace jheft
