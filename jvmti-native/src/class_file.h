#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jheft {

// Enough of a class file, of any version, to add a field to it. It views the caller's bytes.
class ClassFile {
 public:
  // Nothing if the bytes are malformed, which is left for the JVM to say.
  static std::optional<ClassFile> parse(std::string_view bytes);

  std::string_view name() const { return name_; }
  std::string_view super_name() const { return super_name_; }
  bool can_have_instances() const;
  bool declares(std::string_view field) const;

  // With one more public, transient, synthetic int for each name. Empty if there is no room.
  std::string with_int_fields(const std::vector<std::string_view>& names) const;

 private:
  std::string_view bytes_, name_, super_name_;
  std::vector<std::string_view> fields_;
  size_t constants_ = 0, access_ = 0, methods_ = 0;
  size_t constants_end_ = 0, fields_start_ = 0, fields_end_ = 0;
};

}  // namespace jheft
