#include "feature_map.h"

#include <algorithm>

#include "names.h"

namespace jheft {
namespace {

constexpr auto npos = std::string_view::npos;

std::string_view take_until(std::string_view& text, char separator) {
  size_t end = text.find(separator);
  std::string_view head = text.substr(0, end);
  text.remove_prefix(end == npos ? text.size() : end + 1);
  return head;
}

std::string_view package_of(std::string_view name) {
  size_t dot = name.rfind('.');
  return name.substr(0, dot == npos ? 0 : dot);
}

}  // namespace

bool Rule::matches_class(const ClassOrigin& origin) const {
  if (!jar_glob.empty() && (origin.jar.empty() || !glob_matches(jar_glob, origin.jar, '\0'))) return false;
  if (class_glob.empty()) return true;
  for (std::string_view name = origin.name;;) {
    if (glob_matches(class_glob, name, '.')) return true;
    size_t nested = name.rfind('$');
    if (nested == npos) return false;
    name = name.substr(0, nested);
  }
}

bool Rule::matches_method(std::string_view method) const {
  return method_glob.empty() || glob_matches(method_glob, source_method(method), '\0');
}

FeatureMap::FeatureMap(std::string_view rules, std::string_view main_class, std::string main_jar)
    : main_package_(package_of(main_class)), main_jar_(std::move(main_jar)) {
  while (!rules.empty()) {
    std::string_view line = take_until(rules, '\n');
    Rule& rule = rules_.emplace_back();
    rule.feature = take_until(line, '\t');
    rule.excludes = take_until(line, '\t') == "1";
    rule.rank = std::stol(std::string(take_until(line, '\t')));
    rule.class_glob = take_until(line, '\t');
    rule.method_glob = take_until(line, '\t');
    rule.jar_glob = line;
    findings_.emplace_back();
  }
}

std::string FeatureMap::feature_of(const ClassOrigin& origin, std::string_view method) {
  if (rules_.empty()) return derived_feature(origin);

  std::vector<size_t> including;
  std::vector<std::string_view> excluded;
  for (size_t i = 0; i < rules_.size(); i++) {
    const Rule& rule = rules_[i];
    if (!rule.matches_class(origin) || !rule.matches_method(method)) continue;
    mark_matched(i);
    if (rule.excludes) {
      excluded.push_back(rule.feature);
    } else {
      including.push_back(i);
    }
  }

  const Rule* best = nullptr;
  std::stable_sort(including.begin(), including.end(),
                   [&](size_t a, size_t b) { return rules_[a].rank > rules_[b].rank; });
  for (size_t i : including) {
    const Rule& rule = rules_[i];
    if (std::find(excluded.begin(), excluded.end(), rule.feature) != excluded.end()) continue;
    if (best == nullptr) best = &rule;
    if (rule.rank == best->rank && rule.feature != best->feature) findings_[i].tied_with = best - rules_.data();
  }
  return best == nullptr ? "" : best->feature;
}

std::string FeatureMap::derived_feature(const ClassOrigin& origin) const {
  if (origin.in_jdk) return "";
  std::string_view package = package_of(origin.name);
  bool beneath_main = !main_package_.empty() && (package == main_package_ || starts_with(package, main_package_ + "."));
  if (!beneath_main && !origin.jar.empty() && origin.jar != main_jar_) return std::string(library_name(origin.jar));
  if (package.empty()) return origin.name.substr(0, origin.name.find('$', 1));

  // One level beneath the main class's package; elsewhere three levels, as in org.apache.lucene.
  size_t end = beneath_main ? main_package_.size() : 0;
  for (int level = beneath_main ? 1 : 3; level > 0 && end != npos; level--) end = package.find('.', end + 1);
  return std::string(package.substr(0, end));
}

void FeatureMap::write_findings(Json& json) const {
  json.key("unmatched").open('[');
  for (size_t i = 0; i < rules_.size(); i++) {
    if (!was_matched(i)) json.whole(i);
  }
  json.close(']').key("ties").open('[');
  for (size_t i = 0; i < rules_.size(); i++) {
    if (long winner = findings_[i].tied_with; winner >= 0) json.open('[').whole(winner).whole(i).close(']');
  }
  json.close(']');
}

}  // namespace jheft
