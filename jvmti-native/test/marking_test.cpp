#include "../src/marking.h"

#include <random>

#include "../src/class_file.h"
#include "check.h"

using namespace jheft;
using namespace std::string_literals;

namespace {

std::string utf8(const std::string& text) { return "\1\0"s + static_cast<char>(text.size()) + text; }

// Version 99, a long constant, one field with an attribute, and a count of methods.
std::string class_file(const std::string& name, const std::string& parent, char high_access = 0, char methods = 1) {
  return "\xca\xfe\xba\xbe\0\0\0\x63\0\x08"s + utf8(name) + "\7\0\1"s + utf8(parent) + "\7\0\3"s + "\5longlong" +
         utf8("total") + high_access + "\1\0\2\0\4\0\0"s + "\0\1\0\0\0\7\0\7\0\1\0\7\0\0\0\2xy"s + "\0"s +
         methods + "\0\0"s;
}

void only_the_first_marked_class_of_a_line_gains_the_field() {
  std::string marked = with_marks(class_file("shop/Order", "java/lang/Object"));
  auto parsed = ClassFile::parse(marked);
  CHECK(parsed && parsed->name() == "shop/Order" && parsed->declares("total") && parsed->declares("jheftMark"));
  CHECK(with_marks(marked).empty());
  CHECK(!with_marks(class_file("shop/Worker", "java/lang/Thread")).empty());
  CHECK(with_marks(class_file("shop/Rush", "shop/Order")).empty());
  CHECK(with_marks(class_file("shop/Lru", "java/util/LinkedHashMap")).empty());
  CHECK(with_marks(class_file("shop/Face", "java/lang/Object", 2)).empty());
  CHECK(with_marks(class_file("shaded/mirror/AccessibleObject", "java/lang/Object", 0, 0)).empty());
  CHECK(with_marks(class_file("lombok/permit/dummy/Parent", "java/lang/Object")).empty());
}

void the_jdk_is_marked_only_in_collections_and_text() {
  for (const char* name : {"java/util/HashMap$Node", "java/util/concurrent/CopyOnWriteArrayList", "java/lang/String"}) {
    CHECK(has_mark(name));
  }
  for (const char* name : {"java/lang/Byte", "java/util/Locale", "javax/Set", "[I", "jheft/agent/Json", ""}) {
    CHECK(!has_mark(name));
  }
}

void damaged_files_are_never_read_past_their_end() {
  std::string whole = class_file("shop/Order", "java/lang/Object");
  for (size_t length = 0; length < whole.size() - 2; length++) CHECK(with_marks(whole.substr(0, length)).empty());
  std::mt19937 random(3);
  for (int round = 0; round < 20000; round++) {
    std::string damaged = whole;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    std::string marked = with_marks(damaged);
    CHECK(marked.empty() || ClassFile::parse(marked).has_value());
  }
}

}  // namespace

int main() {
  only_the_first_marked_class_of_a_line_gains_the_field();
  the_jdk_is_marked_only_in_collections_and_text();
  damaged_files_are_never_read_past_their_end();
}
