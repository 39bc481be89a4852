#pragma once

#include <string>
#include <string_view>

namespace jheft {

// Writes JSON for the controller. Text stays in the JVM's modified UTF-8, as it returns through NewStringUTF.
class Json {
 public:
  Json& open(char bracket);
  Json& close(char bracket);
  Json& key(std::string_view name);
  Json& text(std::string_view value);
  Json& whole(double value);
  const std::string& str() const { return out_; }

 private:
  void separate();
  std::string out_;
};

}  // namespace jheft
