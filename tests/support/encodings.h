#pragma once

#include <string>
#include <vector>

namespace stillpoint::engine::test {

inline std::string replaced(std::string text, const std::string& old, const std::string& replacement) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + replacement.size())) {
    text.replace(at, old.size(), replacement);
  }
  return text;
}

/// Serializes UTF-16 or UTF-32 text in the given byte order.
template <class Unit>
std::string bytes_of(const std::basic_string<Unit>& text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (std::size_t k = 0; k < sizeof(Unit); ++k)
      bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof(Unit) - 1 - k : k)));
  }
  return bytes;
}

/// Returns variants of UTF-8 text with the line endings, byte order marks and end-of-file marks that programs save.
inline std::vector<std::string> saved_forms(const std::string& text) {
  const std::string windows = replaced(text, "\n", "\r\n");
  return {windows, replaced(text, "\n", "\r"), "\xEF\xBB\xBF" + windows, text.substr(0, text.size() - 1),
          windows + "\x1A"};
}

/// Returns ASCII text in each UTF-16 and UTF-32 form, paired with the encoding's name.
inline std::vector<std::pair<std::string, std::string>> wide_forms(const std::string& text) {
  const std::u16string wide(text.begin(), text.end());
  const std::u32string wider(text.begin(), text.end());
  return {{"UTF-16", bytes_of(u"\uFEFF" + wide, false)},
          {"UTF-16", bytes_of(u"\uFEFF" + wide, true)},
          {"UTF-16LE", bytes_of(wide, false)},
          {"UTF-16BE", bytes_of(wide, true)},
          {"UTF-32", bytes_of(U"\uFEFF" + wider, false)},
          {"UTF-32", bytes_of(U"\uFEFF" + wider, true)}};
}

}  // namespace stillpoint::engine::test
