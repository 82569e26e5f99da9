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

/// The bytes of UTF-16 or UTF-32 text.
template <class Unit>
std::string bytes_of(const std::basic_string<Unit>& text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (std::size_t k = 0; k < sizeof(Unit); ++k)
      bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof(Unit) - 1 - k : k)));
  }
  return bytes;
}

/// ASCII text in every encoding and with every line ending that people's programs save.
inline std::vector<std::string> saved_forms(const std::string& text) {
  const std::string windows = replaced(text, "\n", "\r\n");
  const std::u16string wide(windows.begin(), windows.end());
  const std::u32string wider(text.begin(), text.end());
  return {windows,
          replaced(text, "\n", "\r"),
          "\xEF\xBB\xBF" + windows,
          text.substr(0, text.size() - 1),
          windows + "\x1A",
          bytes_of(u"\uFEFF" + wide, false),
          bytes_of(u"\uFEFF" + wide, true),
          bytes_of(wide, false),
          bytes_of(wide, true),
          bytes_of(U"\uFEFF" + wider, false),
          bytes_of(U"\uFEFF" + wider, true)};
}

}  // namespace stillpoint::engine::test
