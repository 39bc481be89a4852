#include "marking.h"

#include <algorithm>

#include "class_file.h"
#include "names.h"

namespace jheft {
namespace {

constexpr std::string_view kJdkPackages[] = {
    "java/", "javax/", "jdk/", "sun/", "com/sun/", "org/w3c/", "org/xml/", "org/ietf/", "org/jcp/", "netscape/",
};
constexpr std::string_view kAgentPackages[] = {"jheft/agent/", "jheft/shaded/", "jheft/isl/", "jheft/premain/"};
// Some libraries learn the offsets of a JDK class's fields from a look-alike, and then write there with Unsafe. A mark
// would shift them. Byte Buddy's look-alike, under whatever name it is shaded, has no constructor and so takes none.
constexpr std::string_view kLookAlikes[] = {"lombok/permit/"};
// Boxed numbers are left out: HotSpot assumes that all keep their value at one offset.
constexpr std::string_view kText[] = {
    "java/lang/String", "java/lang/AbstractStringBuilder", "java/lang/StringBuilder", "java/lang/StringBuffer",
};
constexpr std::string_view kCollectionEndings[] = {
    "List", "Map", "Set", "Queue", "Deque", "Collection", "Collections", "Hashtable", "Dictionary", "Properties",
    "Vector", "Stack", "Arrays", "Spliterators",
};

bool is_jdk_collection(std::string_view name) {
  std::string_view package = name.substr(0, name.rfind('/')), outer = name.substr(0, name.find('$'));
  return (package == "java/util" || package == "java/util/concurrent") &&
         std::any_of(std::begin(kCollectionEndings), std::end(kCollectionEndings),
                     [&](std::string_view ending) { return ends_with(outer, ending); });
}

std::vector<std::string_view> fields_for(const ClassFile& file) {
  if (file.name() == "java/lang/Thread") return {"jheftWork"};
  if (file.name() == "java/lang/Class") return {"jheftMarkOffset", "jheftLayout"};
  if (file.can_have_instances() && has_mark(file.name()) && !has_mark(file.super_name())) return {"jheftMark"};
  return {};
}

}  // namespace

bool is_jdk_name(std::string_view name) { return starts_with_any(name, kJdkPackages); }

bool has_mark(std::string_view name) {
  if (starts_with_any(name, kLookAlikes)) return false;
  if (!is_jdk_name(name)) return !name.empty() && name[0] != '[' && !starts_with_any(name, kAgentPackages);
  return is_jdk_collection(name) || std::find(std::begin(kText), std::end(kText), name) != std::end(kText);
}

std::string with_marks(std::string_view class_file) {
  std::optional<ClassFile> file = ClassFile::parse(class_file);
  if (!file) return "";
  std::vector<std::string_view> fields = fields_for(*file);
  return fields.empty() || file->declares(fields[0]) ? "" : file->with_int_fields(fields);
}

}  // namespace jheft
