// Windows has no iconv, so this uses its own conversions, which know encodings by their code pages.

#include "formats/text/encoding.h"

#include <array>
#include <charconv>
#include <memory>
#include <utility>

#include <windows.h>

#include "base/errors.h"

namespace stillpoint::engine {
namespace {

/// Appends UTF-16 as UTF-8. Returns false if it is not valid.
bool append_wide(std::wstring_view wide, std::string& text) {
  std::array<char, 16> bytes{};
  const int length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide.data(), static_cast<int>(wide.size()),
                                         bytes.data(), bytes.size(), nullptr, nullptr);
  text.append(bytes.data(), length);
  return length > 0;
}

/// Makes a decoder from `append(bytes, text)`, which returns whether the bytes were one whole character.
Decoder by_character(const std::function<bool(std::string_view, std::string&)>& append) {
  return [append](std::string& raw, std::string& text) {
    text.clear();
    std::size_t start = 0;
    for (std::size_t length = 1; length <= 4 && start + length <= raw.size(); ++length) {
      if (append(std::string_view(raw).substr(start, length), text)) start += std::exchange(length, 0);
    }
    raw.erase(0, start);
  };
}

/// A big-endian byte order mark, read the other way round, switches the order.
Decoder utf16_decoder(bool big_endian) {
  return by_character([high = std::make_shared<int>(big_endian ? 0 : 1)](std::string_view bytes, std::string& text) {
    std::wstring wide;
    for (std::size_t k = 0; bytes.size() % 2 == 0 && k < bytes.size(); k += 2)
      wide += static_cast<wchar_t>(static_cast<std::uint8_t>(bytes[k + *high]) << 8 |
                                   static_cast<std::uint8_t>(bytes[k + 1 - *high]));
    if (wide != L"\xFFFE") return !wide.empty() && append_wide(wide, text);
    *high = 1 - *high;
    return true;
  });
}

Decoder open_code_page(const std::string& given) {
  std::string name = given;
  CharUpperA(name.data());
  if (name == "UTF-16" || name == "UTF-16LE" || name == "UTF-16BE") return utf16_decoder(name == "UTF-16BE");
  UINT page = name == "UTF-8" ? CP_UTF8 : 0;
  for (const auto& [prefix, first] :
       {std::pair<std::string_view, UINT>{"WINDOWS-", 0}, {"CP", 0}, {"ISO-8859-", 28590}}) {
    const char* const end = name.data() + name.size();
    if (name.starts_with(prefix) && std::from_chars(name.data() + prefix.size(), end, page).ptr == end) page += first;
  }
  if (IsValidCodePage(page) == 0) {
    throw_error(
        "there is no encoding named '{}': give UTF-16, or a code page such as WINDOWS-1251, CP932 or ISO-8859-1",
        given);
  }
  return by_character([page](std::string_view bytes, std::string& text) {
    std::array<wchar_t, 4> wide{};
    const int length = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data(), static_cast<int>(bytes.size()),
                                           wide.data(), wide.size());
    return length > 0 && append_wide({wide.data(), static_cast<std::size_t>(length)}, text);
  });
}

}  // namespace

Encoding named_encoding(std::string name, std::string_view option) { return {open_code_page, std::move(name), option}; }

}  // namespace stillpoint::engine
