#include "code_reader.h"

#include "jvmti_memory.h"
#include "names.h"

namespace jheft {
namespace {

jfieldID find_field(JNIEnv* jni, const char* owner, const char* name, const char* type) {
  jclass found = jni->FindClass(owner);
  jfieldID field = found == nullptr ? nullptr : jni->GetFieldID(found, name, type);
  jni->ExceptionClear();
  return field;
}

jobject read_field(JNIEnv* jni, jobject owner, jfieldID field) {
  return owner == nullptr || field == nullptr ? nullptr : jni->GetObjectField(owner, field);
}

std::string read_text(JNIEnv* jni, jobject owner, jfieldID field) {
  auto value = static_cast<jstring>(read_field(jni, owner, field));
  if (value == nullptr) return "";
  std::string text(jni->GetStringUTFLength(value), '\0');
  jni->GetStringUTFRegion(value, 0, jni->GetStringLength(value), text.data());
  jni->ExceptionCheck();  // cannot throw, but -Xcheck:jni insists
  return text;
}

}  // namespace

CodeReader::CodeReader(jvmtiEnv* jvmti, JNIEnv* jni)
    : jvmti_(jvmti),
      domain_field_(find_field(jni, "java/lang/Class", "protectionDomain", "Ljava/security/ProtectionDomain;")),
      source_field_(find_field(jni, "java/security/ProtectionDomain", "codesource", "Ljava/security/CodeSource;")),
      location_field_(find_field(jni, "java/security/CodeSource", "location", "Ljava/net/URL;")),
      protocol_field_(find_field(jni, "java/net/URL", "protocol", "Ljava/lang/String;")),
      path_field_(find_field(jni, "java/net/URL", "path", "Ljava/lang/String;")) {
  domain_native_ =
      jni->GetMethodID(jni->FindClass("java/lang/Class"), "getProtectionDomain0", "()Ljava/security/ProtectionDomain;");
  jni->ExceptionClear();
}

std::string CodeReader::location_of(JNIEnv* jni, jclass type) const {
  jobject domain = nullptr;
  if (domain_native_ == nullptr) {
    domain = read_field(jni, type, domain_field_);
  } else {
    domain = jni->CallObjectMethod(type, domain_native_);
    jni->ExceptionClear();  // the stack may be nearly used up
  }
  jobject url = read_field(jni, read_field(jni, domain, source_field_), location_field_);
  return read_text(jni, url, protocol_field_) + ":" + read_text(jni, url, path_field_);
}

ClassOrigin CodeReader::origin_of(JNIEnv* jni, jclass type) const {
  ClassOrigin origin{name_of(type), "", true};
  if (jni->PushLocalFrame(8) != JNI_OK) return origin;
  jobject loader = nullptr;
  jvmti_->GetClassLoader(type, &loader);
  if (loader != nullptr) {
    std::string location = location_of(jni, type);
    origin.jar = jar_name(location);
    // The JDK also generates classes inside other loaders: accessors and proxies.
    origin.in_jdk = starts_with(location, "jrt:") || starts_with(origin.name, "jdk.") ||
                    starts_with(origin.name, "com.sun.proxy.");
  }
  jni->PopLocalFrame(nullptr);
  return origin;
}

std::string CodeReader::name_of(jclass type) const {
  JvmtiMemory<char> signature(jvmti_);
  if (jvmti_->GetClassSignature(type, signature.out(), nullptr) != JVMTI_ERROR_NONE) return "?";
  return class_name(signature.get());
}

std::string CodeReader::name_of(jmethodID method) const {
  JvmtiMemory<char> name(jvmti_);
  return jvmti_->GetMethodName(method, name.out(), nullptr, nullptr) == JVMTI_ERROR_NONE ? name.get() : "?";
}

int CodeReader::line_of(const jvmtiFrameInfo& frame) const {
  JvmtiMemory<jvmtiLineNumberEntry> table(jvmti_);
  jint count = 0;
  if (jvmti_->GetLineNumberTable(frame.method, &count, table.out()) != JVMTI_ERROR_NONE) return 0;
  jvmtiLineNumberEntry nearest{-1, 0};
  for (jint i = 0; i < count; i++) {
    const jvmtiLineNumberEntry& entry = table.get()[i];
    if (entry.start_location <= frame.location && entry.start_location > nearest.start_location) nearest = entry;
  }
  return nearest.line_number;
}

}  // namespace jheft
