#pragma once

#include <string>
#include <string_view>

namespace jheft {

// Names are internal ones, such as java/util/HashMap.
bool is_jdk_name(std::string_view name);

// Whether every instance has a mark field. It goes by the name alone, so that instrumented code can rely on it
// for a class that is yet to be loaded.
bool has_mark(std::string_view name);

// The class file with the fields that it must gain, or empty if it stays as it is.
std::string with_marks(std::string_view class_file);

}  // namespace jheft
