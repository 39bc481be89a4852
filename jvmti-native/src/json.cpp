#include "json.h"

#include <cmath>

namespace jheft {

void Json::separate() {
  if (!out_.empty() && out_.back() != '{' && out_.back() != '[' && out_.back() != ':') out_ += ',';
}

Json& Json::open(char bracket) {
  separate();
  out_ += bracket;
  return *this;
}

Json& Json::close(char bracket) {
  out_ += bracket;
  return *this;
}

Json& Json::key(std::string_view name) {
  text(name);
  out_ += ':';
  return *this;
}

Json& Json::text(std::string_view value) {
  separate();
  out_ += '"';
  for (char c : value) {
    if (c == '"' || c == '\\') {
      out_ += '\\';
      out_ += c;
    } else if (static_cast<unsigned char>(c) < 0x20) {
      out_ += c < 0x10 ? "\\u000" : "\\u001";
      out_ += "0123456789abcdef"[c & 0xf];
    } else {
      out_ += c;
    }
  }
  out_ += '"';
  return *this;
}

Json& Json::whole(double value) {
  separate();
  out_ += std::to_string(std::llround(value));
  return *this;
}

}  // namespace jheft
