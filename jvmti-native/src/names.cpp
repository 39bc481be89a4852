#include "names.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace jheft {
namespace {

const char* primitive_name(char code) {
  switch (code) {
    case 'Z': return "boolean";
    case 'B': return "byte";
    case 'C': return "char";
    case 'S': return "short";
    case 'I': return "int";
    case 'J': return "long";
    case 'F': return "float";
    case 'D': return "double";
    default: return "void";
  }
}

// The JVM's own UTF-8 has no four-byte form, and trusts what it is given.
bool is_safe_for_jvm(std::string_view text) {
  int awaited = 0;
  for (unsigned char c : text) {
    bool continues = (c & 0xc0) == 0x80;
    if (c == 0 || c >= 0xf0 || continues != (awaited > 0)) return false;
    awaited = continues ? awaited - 1 : c >= 0xe0 ? 2 : c >= 0xc0 ? 1 : 0;
  }
  return awaited == 0;
}

std::string percent_decoded(std::string_view text) {
  auto is_hex = [](unsigned char c) { return std::isxdigit(c) != 0; };
  std::string decoded;
  for (size_t i = 0; i < text.size(); i++) {
    if (text[i] == '%' && i + 2 < text.size() && is_hex(text[i + 1]) && is_hex(text[i + 2])) {
      decoded += static_cast<char>(std::stoi(std::string(text.substr(i + 1, 2)), nullptr, 16));
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return is_safe_for_jvm(decoded) ? decoded : std::string(text);
}

}  // namespace

bool starts_with(std::string_view text, std::string_view prefix) { return text.substr(0, prefix.size()) == prefix; }

bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

bool glob_matches(std::string_view glob, std::string_view text, char separator) {
  size_t literal = glob.find('*');
  if (literal == std::string_view::npos) return glob == text;
  if (!starts_with(text, glob.substr(0, literal))) return false;
  glob.remove_prefix(literal);
  text.remove_prefix(literal);

  // reached[n]: the glob so far can match the first n characters. Backtracking could take exponential time.
  std::vector<char> reached(text.size() + 1);
  reached[0] = true;
  for (size_t g = 0; g < glob.size(); g++) {
    if (glob[g] == '*') {
      bool crosses = g + 1 < glob.size() && glob[g + 1] == '*';
      g += crosses;
      for (size_t n = 1; n <= text.size(); n++) reached[n] |= reached[n - 1] && (crosses || text[n - 1] != separator);
    } else {
      for (size_t n = text.size(); n > 0; n--) reached[n] = reached[n - 1] && text[n - 1] == glob[g];
      reached[0] = false;
    }
  }
  return reached.back();
}

std::string class_name(std::string_view signature) {
  size_t dimensions = signature.find_first_not_of('[');
  if (dimensions == std::string_view::npos) return "";
  std::string name;
  if (signature[dimensions] == 'L') {
    name = signature.substr(dimensions + 1, signature.find_first_of(".;") - dimensions - 1);
    std::replace(name.begin(), name.end(), '/', '.');
  } else {
    name = primitive_name(signature[dimensions]);
  }
  while (dimensions-- > 0) name += "[]";
  return name;
}

std::string_view source_method(std::string_view method) {
  constexpr std::string_view prefix = "lambda$";
  if (!starts_with(method, prefix)) return method;
  method.remove_prefix(prefix.size());
  method = method.substr(0, method.find('$'));
  if (method == "new") return "<init>";
  return method == "static" ? "<clinit>" : method;
}

std::string jar_name(std::string_view url) {
  for (size_t end = url.size(); end > 0;) {
    size_t slash = url.find_last_of("/!", end - 1);
    size_t start = slash == std::string_view::npos ? 0 : slash + 1;
    std::string_view part = url.substr(start, end - start);
    if (part.size() > 4) {
      std::string_view ending = part.substr(part.size() - 4);
      if (ending == ".jar" || ending == ".war") return percent_decoded(part);
    }
    end = start == 0 ? 0 : slash;
  }
  return "";
}

std::string_view library_name(std::string_view jar) {
  jar = jar.substr(0, jar.rfind('.'));
  for (size_t i = 1; i + 1 < jar.size(); i++) {
    if (jar[i] == '-' && std::isdigit(static_cast<unsigned char>(jar[i + 1]))) return jar.substr(0, i);
  }
  return jar;
}

}  // namespace jheft
