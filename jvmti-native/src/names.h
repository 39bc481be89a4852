#pragma once

#include <string>
#include <string_view>

namespace jheft {

// `*` matches anything but `separator`, and `**` anything.
bool glob_matches(std::string_view glob, std::string_view text, char separator);

// "Lcom/shop/Tax;" is com.shop.Tax and "[[B" is byte[][]. A hidden class loses its address.
std::string class_name(std::string_view signature);

// "lambda$checkout$0" was written inside checkout.
std::string_view source_method(std::string_view method);

// The innermost jar in a code source's URL, decoded; empty for a folder.
std::string jar_name(std::string_view url);

// "lucene-core-9.12.3.jar" is lucene-core.
std::string_view library_name(std::string_view jar);

bool starts_with(std::string_view text, std::string_view prefix);
bool ends_with(std::string_view text, std::string_view suffix);

template <typename Prefixes>
bool starts_with_any(std::string_view text, const Prefixes& prefixes) {
  for (std::string_view prefix : prefixes) {
    if (starts_with(text, prefix)) return true;
  }
  return false;
}

}  // namespace jheft
