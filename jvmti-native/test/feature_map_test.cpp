#include "../src/feature_map.h"

#include "check.h"

using namespace jheft;

int main() {
  FeatureMap mapped(
      "all\t0\t1\tcom.shop.**\t\t\n"
      "search\t0\t2\tcom.shop.search.**\t\t\n"
      "search\t1\t3\tcom.shop.search.util.*\t\t\n"
      "pay\t0\t9\tcom.shop.Api\tcheck*\t\n"
      "lucene\t0\t0\t\t\tlucene-*.jar\n",
      "", "");
  CHECK(mapped.feature_of({"com.shop.search.Finder$1", "", false}, "run") == "search");
  CHECK(mapped.feature_of({"com.shop.search.util.Cache", "", false}, "get") == "all");
  CHECK(mapped.feature_of({"com.shop.Api", "", false}, "lambda$checkout$0") == "pay");
  CHECK(mapped.feature_of({"com.shop.Api", "lucene-core.jar", false}, "refund") == "all");
  CHECK(mapped.feature_of({"com.shopping.Cart", "", false}, "add").empty());
  CHECK(mapped.was_matched(2) && mapped.was_matched(4));

  FeatureMap derived("", "com.shop.Main", "app.jar");
  auto feature = [&](const char* name, const char* jar) { return derived.feature_of({name, jar, false}, "run"); };
  CHECK(feature("com.shop.Main", "app.jar") == "com.shop");
  CHECK(feature("com.shop.search.util.Cache", "shop-search-1.0.jar") == "com.shop.search");
  CHECK(feature("org.apache.lucene.index.Term", "app.jar") == "org.apache.lucene");
  CHECK(feature("org.h2.Driver", "h2-2.2.224.jar") == "h2");
  CHECK(feature("Script$1", "") == "Script");
  CHECK(derived.feature_of({"java.util.HashMap", "", true}, "put").empty());
}
