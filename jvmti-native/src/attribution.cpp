#include "attribution.h"

#include <vector>

#include "jvmti_memory.h"

namespace jheft {
namespace {

constexpr size_t kCacheEntries = 32768;

// The owner is usually near the top, and every frame fetched costs time.
constexpr jint kFirstFrames = 2;
constexpr jint kFrameGrowth = 4;
constexpr jint kDeepestFrame = 20000;

template <typename Cache, typename Compute>
typename Cache::mapped_type cached(std::mutex& guard, Cache& cache, const typename Cache::key_type& key,
                                   Compute compute) {
  {
    std::lock_guard lock(guard);
    if (auto known = cache.find(key); known != cache.end()) return known->second;
  }
  auto value = compute();  // calls into the JVM, so not under the lock
  std::lock_guard lock(guard);
  if (cache.size() >= kCacheEntries) cache.clear();
  cache.emplace(key, value);
  return value;
}

}  // namespace

SiteId Attribution::current_site(JNIEnv* jni, jclass object_class) {
  Owner owner = find_owner(jni);
  JvmtiMemory<char> signature(jvmti_);
  jvmti_->GetClassSignature(object_class, signature.out(), nullptr);

  std::string key(reinterpret_cast<const char*>(&owner.frame), sizeof owner.frame);
  key += signature.get() == nullptr ? "" : signature.get();
  return cached(lock_, sites_, key, [&] {
    return ledger_.site_named(owner.method.feature, describe(jni, owner.frame), reader_.name_of(object_class));
  });
}

// The nearest mapped frame. Failing that, for the site's sake, the nearest outside the JDK, or else the top one.
Attribution::Owner Attribution::find_owner(JNIEnv* jni) {
  Owner fallback{{nullptr, 0}, {Ledger::kUnassigned, true}};
  std::vector<jvmtiFrameInfo> frames;
  for (jint depth = 0, wanted = kFirstFrames; depth < kDeepestFrame; depth += wanted, wanted *= kFrameGrowth) {
    frames.resize(wanted);
    jint count = 0;
    if (jvmti_->GetStackTrace(nullptr, depth, wanted, frames.data(), &count) != JVMTI_ERROR_NONE) break;
    for (jint i = 0; i < count; i++) {
      jmethodID id = frames[i].method;
      Owner owner{frames[i], cached(lock_, methods_, id, [&] { return classify(jni, id); })};
      if (owner.method.feature != Ledger::kUnassigned) return owner;
      if (fallback.frame.method == nullptr || (fallback.method.in_jdk && !owner.method.in_jdk)) fallback = owner;
    }
    if (count < wanted) break;
  }
  return fallback;
}

Attribution::Method Attribution::classify(JNIEnv* jni, jmethodID method) {
  jclass type = nullptr;
  if (jvmti_->GetMethodDeclaringClass(method, &type) != JVMTI_ERROR_NONE) return {Ledger::kUnassigned, true};
  ClassOrigin origin = reader_.origin_of(jni, type);
  jni->DeleteLocalRef(type);
  std::string feature = map_.feature_of(origin, reader_.name_of(method));
  return {feature.empty() ? Ledger::kUnassigned : ledger_.feature_named(feature), origin.in_jdk};
}

std::string Attribution::describe(JNIEnv* jni, const jvmtiFrameInfo& frame) const {
  jclass type = nullptr;
  if (frame.method == nullptr || jvmti_->GetMethodDeclaringClass(frame.method, &type) != JVMTI_ERROR_NONE) {
    return "(the JVM itself)";
  }
  std::string site = reader_.name_of(type) + "." + reader_.name_of(frame.method);
  jni->DeleteLocalRef(type);
  int line = reader_.line_of(frame);
  return line > 0 ? site + ":" + std::to_string(line) : site;
}

}  // namespace jheft
