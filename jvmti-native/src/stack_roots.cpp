#include "stack_roots.h"

#include <algorithm>
#include <tuple>

#include "jni_glue.h"
#include "jvmti_memory.h"

namespace jheft {
namespace {

struct Reference {
  jlong tag;
  jvmtiHeapReferenceInfoStackLocal local;
};

struct Search {
  std::vector<Reference> references;
  std::vector<jlong> tags;
};

jint JNICALL on_root(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong, jlong, jlong, jlong* tag,
                     jlong*, jint, void* data) {
  bool is_local = kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL;
  if (is_local || kind == JVMTI_HEAP_REFERENCE_THREAD || kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL) {
    contained([&] {
      Search& search = *static_cast<Search*>(data);
      if (*tag == 0) *tag = search.tags.emplace_back(search.tags.size() + 1);
      search.references.push_back({*tag, is_local ? info->stack_local : jvmtiHeapReferenceInfoStackLocal{}});
    });
  }
  return 0;  // go no further
}

}  // namespace

std::vector<Root> stack_roots(jvmtiEnv* jvmti, JNIEnv* jni) {
  Search search;
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_reference_callback = on_root;
  jvmti->FollowReferences(0, nullptr, nullptr, &callbacks, &search);

  JvmtiMemory<jobject> objects(jvmti);
  JvmtiMemory<jlong> tags(jvmti);
  jint count = 0;
  jni->EnsureLocalCapacity(search.tags.size() + 16);
  jni->ExceptionClear();
  jvmti->GetObjectsWithTags(search.tags.size(), search.tags.data(), &count, objects.out(), tags.out());
  for (jint i = 0; i < count; i++) jvmti->SetTag(objects.get()[i], 0);
  std::vector<jobject> by_tag(search.tags.size() + 1);
  for (jint i = 0; i < count; i++) by_tag[tags.get()[i]] = objects.get()[i];

  auto order = [](const Reference& each) {
    return std::tuple(each.local.thread_id, -each.local.depth, each.local.slot);
  };
  std::stable_sort(search.references.begin(), search.references.end(),
                   [&](const Reference& a, const Reference& b) { return order(a) < order(b); });
  std::vector<Root> roots;
  for (const Reference& each : search.references) {
    if (static_cast<size_t>(each.tag) < by_tag.size() && by_tag[each.tag] != nullptr) {
      roots.push_back({by_tag[each.tag], each.local.method, each.local.slot});
    }
  }
  return roots;
}

}  // namespace jheft
