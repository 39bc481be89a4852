#include "class_file.h"

#include <algorithm>
#include <cstdint>

namespace jheft {
namespace {

constexpr size_t kConstantCountAt = 8;
constexpr size_t kMostEntries = 0xffff;
constexpr size_t kInterfaceOrModule = 0x0200 | 0x8000;
constexpr size_t kPublicTransientSynthetic = 0x0001 | 0x0080 | 0x1000;
enum Tag { kUtf8 = 1, kLong = 5, kDouble = 6, kClass = 7 };
// By tag (JVMS 4.4). 0 is no such tag, or kUtf8.
constexpr uint8_t kConstantBytes[] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

// Reads zeros once it has run past the end.
struct Cursor {
  std::string_view bytes;
  size_t at = 0;
  bool failed = false;

  std::string_view take(size_t count) {
    failed |= count > bytes.size() - at;
    if (failed) return {};
    at += count;
    return bytes.substr(at - count, count);
  }

  size_t number(size_t width) {
    size_t value = 0;
    for (unsigned char byte : take(width)) value = value << 8 | byte;
    return value;
  }
};

void append_short(std::string& out, size_t value) {
  out += static_cast<char>(value >> 8);
  out += static_cast<char>(value);
}

void append_utf8(std::string& out, std::string_view text) {
  out += static_cast<char>(kUtf8);
  append_short(out, text.size());
  out += text;
}

}  // namespace

std::optional<ClassFile> ClassFile::parse(std::string_view bytes) {
  ClassFile file;
  file.bytes_ = bytes;
  Cursor in{bytes};
  in.take(kConstantCountAt);
  file.constants_ = in.number(2);
  std::vector<std::string_view> constants(file.constants_);
  for (size_t i = 1; i < file.constants_; i++) {
    size_t tag = in.number(1);
    if (tag != kUtf8 && (tag >= std::size(kConstantBytes) || kConstantBytes[tag] == 0)) return std::nullopt;
    constants[i] = in.take(tag == kUtf8 ? in.number(2) : kConstantBytes[tag]);
    if (tag == kLong || tag == kDouble) i++;
  }
  file.constants_end_ = in.at;

  auto constant = [&](size_t index) { return index < constants.size() ? constants[index] : std::string_view(); };
  auto class_name = [&](size_t index) { return constant(Cursor{constant(index)}.number(2)); };
  file.access_ = in.number(2);
  file.name_ = class_name(in.number(2));
  file.super_name_ = class_name(in.number(2));
  in.take(2 * in.number(2));

  file.fields_start_ = in.at;
  for (size_t fields = in.number(2); fields > 0 && !in.failed; fields--) {
    in.take(2);
    file.fields_.push_back(constant(in.number(2)));
    in.take(2);
    for (size_t attributes = in.number(2); attributes > 0 && !in.failed; attributes--) {
      in.take(2);
      in.take(in.number(4));
    }
  }
  file.fields_end_ = in.at;
  file.methods_ = in.number(2);
  return in.failed ? std::nullopt : std::optional(file);
}

bool ClassFile::can_have_instances() const { return (access_ & kInterfaceOrModule) == 0 && methods_ > 0; }

bool ClassFile::declares(std::string_view field) const {
  return std::find(fields_.begin(), fields_.end(), field) != fields_.end();
}

std::string ClassFile::with_int_fields(const std::vector<std::string_view>& names) const {
  size_t constants = constants_ + 1 + names.size(), fields = fields_.size() + names.size();
  if (constants > kMostEntries || fields > kMostEntries) return "";
  auto between = [&](size_t from, size_t to) { return bytes_.substr(from, to - from); };

  std::string out(between(0, kConstantCountAt));
  append_short(out, constants);
  out += between(kConstantCountAt + 2, constants_end_);
  append_utf8(out, "I");
  for (std::string_view name : names) append_utf8(out, name);
  out += between(constants_end_, fields_start_);
  append_short(out, fields);
  out += between(fields_start_ + 2, fields_end_);
  for (size_t i = 1; i <= names.size(); i++) {
    for (size_t value : {kPublicTransientSynthetic, constants_ + i, constants_, size_t{0}}) append_short(out, value);
  }
  out += bytes_.substr(fields_end_);
  return out;
}

}  // namespace jheft
