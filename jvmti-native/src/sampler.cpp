#include "sampler.h"


#include "jvmti_memory.h"

namespace jheft {
namespace {

// 450 MB is then 1,800 samples, so 10% is four standard errors.
constexpr int kInterval = 256 * 1024;

// Before JDK 25 the JVM miscounts around objects that do not fit the thread's allocation buffer (JDK-8356372), in
// proportion to its interval. So there it samples finely, and we discard most of its samples, fairly and before any
// costly work. What bias is left goes into the error bounds.
constexpr int kFirstFairJdk = 25;
constexpr int kFineInterval = 16 * 1024;
constexpr double kRemainingBias = 0.02;

thread_local bool ignored = false;

double random_share() {
  thread_local uint64_t state = 0;
  if (state == 0) state = reinterpret_cast<uintptr_t>(&state) ^ monotonic_nanos();
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<double>(state >> 11) * 0x1p-53;
}

}  // namespace

Sampler::Sampler(jvmtiEnv* jvmti, JNIEnv* jni, const HeapWatch& heap, FeatureMap map, int jdk)
    : jvmti_(jvmti),
      heap_(heap),
      jvm_interval_(jdk < kFirstFairJdk ? kFineInterval : kInterval),
      reader_(jvmti, jni),
      map_(std::move(map)),
      ledger_(kInterval, jdk < kFirstFairJdk ? kRemainingBias : 0, {}),
      attribution_(jvmti, reader_, map_, ledger_) {
  for (const Rule& rule : map_.rules()) ledger_.feature_named(rule.feature);
}

std::string Sampler::start(JNIEnv* jni) {
  jvmtiCapabilities wanted{};
  wanted.can_generate_sampled_object_alloc_events = 1;
  wanted.can_get_line_numbers = 1;
  if (jvmti_->AddCapabilities(&wanted) != JVMTI_ERROR_NONE) {
    return "another agent, such as async-profiler, holds the JVM's only allocation sampler; run without it";
  }
  if (!map_.rules().empty()) {
    jvmti_->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, nullptr);
    JvmtiMemory<jclass> loaded(jvmti_);
    jint count = 0;
    jni->PushLocalFrame(16);
    if (jvmti_->GetLoadedClasses(&count, loaded.out()) == JVMTI_ERROR_NONE) {
      jni->EnsureLocalCapacity(count + 16);  // they exist already, but -Xcheck:jni counts them
      for (jint i = 0; i < count; i++) on_class_prepared(jni, loaded.get()[i]);
    }
    jni->PopLocalFrame(nullptr);
  }
  if (jvmti_->SetHeapSamplingInterval(jvm_interval_) != JVMTI_ERROR_NONE ||
      jvmti_->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr) != JVMTI_ERROR_NONE) {
    return "this JVM refused to sample allocations; use OpenJDK 17, 21 or 25";
  }
  return "";
}

void Sampler::ignore_current_thread() { ignored = true; }

void Sampler::on_allocation(JNIEnv* jni, jobject object, jclass type, jlong size) {
  if (ignored) return;
  if (jvm_interval_ != kInterval &&
      random_share() * sampling_chance(size, jvm_interval_) >= sampling_chance(size, kInterval)) {
    return;
  }
  if (jni->ExceptionCheck()) return;  // no JNI call is allowed now, and the exception is not ours to clear

  SiteId site = attribution_.current_site(jni, type);
  double chance = ledger_.count(site, size);
  if (random_share() >= chance) return;
  Ledger::Reference reference{heap_.humongous() ? heap_.humongous()->watch(object, size) : nullptr, true};
  if (reference.handle == nullptr) reference = {jni->NewWeakGlobalRef(object), false};
  if (reference.handle == nullptr) {
    jni->ExceptionClear();
  } else if (!ledger_.follow(site, size, chance, reference, heap_.collections())) {
    forget(jni, reference);
  }
}

void Sampler::forget(JNIEnv* jni, Ledger::Reference reference) const {
  if (reference.by_region) {
    heap_.humongous()->forget(static_cast<HumongousWatch::Watched*>(reference.handle));
  } else {
    jni->DeleteWeakGlobalRef(static_cast<jweak>(reference.handle));
  }
}

// Most classes never appear in a sample, so only this can tell that a pattern matched none.
void Sampler::on_class_prepared(JNIEnv* jni, jclass type) {
  if (jni->ExceptionCheck()) return;
  std::optional<ClassOrigin> origin;
  for (size_t i = 0; i < map_.rules().size(); i++) {
    if (map_.was_matched(i)) continue;
    if (!origin) origin = reader_.origin_of(jni, type);
    const Rule& rule = map_.rules()[i];
    if (rule.matches_class(*origin) && has_method_for(rule, type)) map_.mark_matched(i);
  }
}

bool Sampler::has_method_for(const Rule& rule, jclass type) const {
  if (rule.method_glob.empty()) return true;
  JvmtiMemory<jmethodID> methods(jvmti_);
  jint count = 0;
  if (jvmti_->GetClassMethods(type, &count, methods.out()) != JVMTI_ERROR_NONE) return false;
  return std::any_of(methods.get(), methods.get() + count,
                     [&](jmethodID method) { return rule.matches_method(reader_.name_of(method)); });
}

void Sampler::sweep(JNIEnv* jni) {
  auto is_dead = [jni](Ledger::Reference reference) -> bool {
    if (reference.by_region) return static_cast<HumongousWatch::Watched*>(reference.handle)->dead;
    return jni->IsSameObject(static_cast<jweak>(reference.handle), nullptr);
  };
  ledger_.sweep({is_dead, [&](Ledger::Reference reference) { forget(jni, reference); }}, heap_.collections());
}

std::string Sampler::report() {
  Json json;
  json.open('{').key("interval_bytes").whole(kInterval);
  ledger_.write(json);
  map_.write_findings(json);
  return json.close('}').str();
}

}  // namespace jheft
