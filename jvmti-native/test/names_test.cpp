#include "../src/names.h"

#include <random>

#include "../src/json.h"
#include "check.h"

using namespace jheft;

namespace {

bool matches_by_backtracking(std::string_view glob, std::string_view text) {
  if (glob.empty()) return text.empty();
  if (glob[0] != '*') {
    return !text.empty() && text[0] == glob[0] && matches_by_backtracking(glob.substr(1), text.substr(1));
  }
  bool crosses = starts_with(glob, "**");
  if (matches_by_backtracking(glob.substr(crosses ? 2 : 1), text)) return true;
  return !text.empty() && (crosses || text[0] != '.') && matches_by_backtracking(glob, text.substr(1));
}

void globs_agree_with_the_obvious_matcher() {
  std::mt19937 random(1);
  auto made_of = [&](std::string_view letters) {
    std::string text(random() % 7, ' ');
    for (char& letter : text) letter = letters[random() % letters.size()];
    return text;
  };
  for (int i = 0; i < 50000; i++) {
    std::string glob = made_of("ab.*"), text = made_of("ab.");
    CHECK(glob_matches(glob, text, '.') == matches_by_backtracking(glob, text));
  }
}

}  // namespace

int main() {
  globs_agree_with_the_obvious_matcher();
  CHECK(!glob_matches("com.shop.*", "com.shop.search.Finder", '.'));
  CHECK(glob_matches("com.shop.**", "com.shop.search.Finder", '.'));

  CHECK(class_name("Lcom/shop/Tax$Rate;") == "com.shop.Tax$Rate");
  CHECK(class_name("[[B") == "byte[][]");
  CHECK(class_name("[Lcom/shop/Api$$Lambda.0x0007;") == "com.shop.Api$$Lambda[]");

  CHECK(source_method("lambda$checkout$0") == "checkout");
  CHECK(source_method("lambda$new$3") == "<init>");

  CHECK(jar_name("file:/my%20lib/a%20b-1.jar") == "a b-1.jar");
  CHECK(jar_name("jar:file:/app.jar!/BOOT-INF/lib/h2-2.2.jar!/") == "h2-2.2.jar");
  CHECK(jar_name("jar:nested:/app.jar/!BOOT-INF/classes/!/") == "app.jar");
  CHECK(jar_name("file:/%c3%a9.jar") == "\xc3\xa9.jar");
  CHECK(jar_name("file:/%f0%9f%98%80.jar") == "%f0%9f%98%80.jar");
  CHECK(jar_name("file:/%e9.jar") == "%e9.jar");
  CHECK(jar_name("file:/target/classes/").empty());
  CHECK(library_name("lucene-core-9.12.3.jar") == "lucene-core");

  CHECK(Json().open('[').text("a\"\\\n").whole(2.6).close(']').str() == R"(["a\"\\\u000a",3])");
}
