// Where the JVM enters the library: JVMTI events, and the native methods of jheft.agent.Native.

#include <jvmti.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>

#include "amplify_entry.h"
#include "exhaustion.h"
#include "heap_watch.h"
#include "jni_glue.h"
#include "sampler.h"
#include "tools.h"
#include "unix_socket.h"

namespace jheft {
namespace {

// Never freed: threads still allocate while the process exits.
jvmtiEnv* jvmti;
HeapWatch* heap;
UnixSocket* channel;
std::atomic<Sampler*> sampler;
std::atomic<ExhaustionReport*> exhaustion;

void JNICALL on_allocation(jvmtiEnv*, JNIEnv* jni, jthread, jobject object, jclass type, jlong size) {
  contained([&] { sampler.load()->on_allocation(jni, object, type, size); });
}

void JNICALL on_class_prepared(jvmtiEnv*, JNIEnv* jni, jthread, jclass type) {
  contained([&] { sampler.load()->on_class_prepared(jni, type); });
}

void JNICALL on_exhaustion(jvmtiEnv*, JNIEnv* jni, jint flags, const void*, const char*) {
  int64_t now = monotonic_nanos();
  ExhaustionReport* report = exhaustion;
  if ((flags & JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR) == 0 || report == nullptr || !report->is_due(now)) return;
  contained([&] {
    Sampler* running = sampler;
    if (running != nullptr && !jni->ExceptionCheck()) running->sweep(jni);
    report->write(now, running == nullptr ? "null" : running->report());
  });
}

void JNICALL report_exhaustion_to(JNIEnv* jni, jclass, jstring path, jstring hello) {
  contained([&] { exhaustion = new ExhaustionReport(text_of(jni, path), text_of(jni, hello)); });
}

jstring JNICALL listen_at(JNIEnv* jni, jclass, jstring path) {
  return java_text(jni, [&] {
    channel = new UnixSocket();
    return channel->listen(text_of(jni, path));
  });
}

jboolean JNICALL accept_next(JNIEnv*, jclass) { return channel->accept(); }

jint JNICALL receive_bytes(JNIEnv* jni, jclass, jbyteArray bytes, jint offset, jint length) {
  jbyte buffer[8192];
  jint count = channel->read(buffer, std::min<size_t>(length, sizeof buffer));
  if (count > 0) jni->SetByteArrayRegion(bytes, offset, count, buffer);
  return count;
}

jint JNICALL send_bytes(JNIEnv* jni, jclass, jbyteArray bytes, jint offset, jint length) {
  jbyte buffer[8192];
  length = std::min<size_t>(length, sizeof buffer);
  jni->GetByteArrayRegion(bytes, offset, length, buffer);
  return jni->ExceptionCheck() ? -1 : channel->write(buffer, length);
}

void JNICALL hang_up(JNIEnv*, jclass) { channel->hang_up(); }

void JNICALL stop_listening(JNIEnv*, jclass) { channel->shut_down(); }

jstring JNICALL watch_heap(JNIEnv* jni, jclass, jboolean tested_jdk) {
  return java_text(jni, [&] {
    heap = new HeapWatch(reinterpret_cast<const void*>(jvmti->functions->GetVersionNumber), tested_jdk);
    jvmtiEventCallbacks callbacks{};
    callbacks.SampledObjectAlloc = on_allocation;
    callbacks.ClassPrepare = on_class_prepared;
    callbacks.ResourceExhausted = on_exhaustion;
    callbacks.VMDeath = [](jvmtiEnv*, JNIEnv*) {
      if (channel != nullptr) channel->shut_down();  // Runtime.halt runs no hooks
    };
    callbacks.GarbageCollectionStart = [](jvmtiEnv*) { heap->pause_started(); };
    callbacks.GarbageCollectionFinish = [](jvmtiEnv*) { heap->pause_ended(); };
    jvmti->SetEventCallbacks(&callbacks, sizeof callbacks);
    // The end first: a start without its end would leave flags changed.
    for (jvmtiEvent event : {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, JVMTI_EVENT_GARBAGE_COLLECTION_START,
                             JVMTI_EVENT_RESOURCE_EXHAUSTED, JVMTI_EVENT_VM_DEATH}) {
      jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
    }
    return heap->collector();
  });
}

jstring JNICALL heap_report(JNIEnv* jni, jclass) {
  return java_text(jni, [] { return heap->report(); });
}

jstring JNICALL start_ledger(JNIEnv* jni, jclass, jstring rules, jstring main_class, jstring main_jar, jint jdk) {
  return java_text(jni, [&] {
    FeatureMap map(text_of(jni, rules), text_of(jni, main_class), text_of(jni, main_jar));
    sampler = new Sampler(jvmti, jni, *heap, std::move(map), jdk);
    return sampler.load()->start(jni);
  });
}

void JNICALL ignore_current_thread(JNIEnv*, jclass) { Sampler::ignore_current_thread(); }

void JNICALL sweep_ledger(JNIEnv* jni, jclass) {
  contained([&] { sampler.load()->sweep(jni); });
}

jstring JNICALL ledger_report(JNIEnv* jni, jclass) {
  return java_text(jni, [] { return sampler.load()->report(); });
}

jboolean JNICALL collect_fully(JNIEnv*, jclass) {
  uint64_t before = heap->pauses();
  return jvmti->ForceGarbageCollection() == JVMTI_ERROR_NONE && heap->pauses() > before;
}

jstring JNICALL check_knob(JNIEnv* jni, jclass, jlong max_memory, jlong total_memory) {
  return java_text(jni, [&]() -> std::string {
    return heap->knob() ? heap->knob()->self_check(max_memory, total_memory) : "G1's sizes were not found";
  });
}

// The rest are called only once check_knob has passed.

jlong JNICALL heap_floor(JNIEnv*, jclass) { return heap->knob()->floor_bytes(); }

jboolean JNICALL hold_heap(JNIEnv*, jclass, jlong target, jint young_percent, jlong nanos, jdouble guard, jlong trips) {
  return heap->knob()->hold({static_cast<uint64_t>(target), young_percent, monotonic_nanos() + nanos, guard}, trips);
}

void JNICALL release_heap(JNIEnv*, jclass) { heap->knob()->release(); }

void JNICALL tidy_knob(JNIEnv*, jclass) { heap->knob()->tidy(monotonic_nanos()); }

void JNICALL own_cycle(JNIEnv*, jclass, jboolean running) { heap->own_cycle(running); }

void JNICALL trim_native_heap(JNIEnv*, jclass) { malloc_trim(0); }

jboolean JNICALL runs_tool(JNIEnv* jni, jclass, jstring command, jstring class_path) {
  return contained([&] { return is_tool(text_of(jni, command), text_of(jni, class_path)); });
}

jboolean JNICALL marks_classes(JNIEnv*, jclass) { return is_marking(); }

}  // namespace
}  // namespace jheft

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void*) {
  using namespace jheft;
  JNIEnv* jni = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_10) != JNI_OK ||
      vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_11) != JNI_OK) {
    return JNI_ERR;
  }
  jvmtiCapabilities wanted{};
  wanted.can_generate_garbage_collection_events = 1;
  wanted.can_generate_resource_exhaustion_heap_events = 1;
  if (jvmti->AddCapabilities(&wanted) != JVMTI_ERROR_NONE) return JNI_ERR;

  const JNINativeMethod methods[] = {
      method("listen", "(Ljava/lang/String;)Ljava/lang/String;", listen_at),
      method("accept", "()Z", accept_next),
      method("receive", "([BII)I", receive_bytes),
      method("send", "([BII)I", send_bytes),
      method("hangUp", "()V", hang_up),
      method("stopListening", "()V", stop_listening),
      method("watchHeap", "(Z)Ljava/lang/String;", watch_heap),
      method("heapReport", "()Ljava/lang/String;", heap_report),
      method("reportExhaustionTo", "(Ljava/lang/String;Ljava/lang/String;)V", report_exhaustion_to),
      method("startLedger", "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)Ljava/lang/String;",
             start_ledger),
      method("ignoreCurrentThread", "()V", ignore_current_thread),
      method("sweepLedger", "()V", sweep_ledger),
      method("ledgerReport", "()Ljava/lang/String;", ledger_report),
      method("collectFully", "()Z", collect_fully),
      method("checkKnob", "(JJ)Ljava/lang/String;", check_knob),
      method("heapFloor", "()J", heap_floor),
      method("holdHeap", "(JIJDJ)Z", hold_heap),
      method("releaseHeap", "()V", release_heap),
      method("tidyKnob", "()V", tidy_knob),
      method("ownCycle", "(Z)V", own_cycle),
      method("trimNativeHeap", "()V", trim_native_heap),
      method("isTool", "(Ljava/lang/String;Ljava/lang/String;)Z", runs_tool),
      method("isMarking", "()Z", marks_classes),
  };
  if (!register_natives(jni, "jheft/agent/Native", methods)) return JNI_ERR;
  return !is_marking() || register_amplify_natives(jni) ? JNI_VERSION_10 : JNI_ERR;
}
