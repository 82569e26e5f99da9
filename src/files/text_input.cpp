#include "files/text_input.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <fmt/core.h>

#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t chunk_bytes = 1 << 16;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

void append_utf8(std::string& text, char32_t code) {
  if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) code = 0xFFFD;
  const int more = static_cast<int>(code >= 0x80) + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text += static_cast<char>(more == 0 ? code : ((0xFF80 >> more) & 0xFF) | (code >> (6 * more)));
  for (int k = more - 1; k >= 0; --k) text += static_cast<char>(0x80 | ((code >> (6 * k)) & 0x3F));
}

bool is_utf8(std::string_view text) {
  for (std::size_t length = 1; !text.empty() && length > 0; text.remove_prefix(length)) length = utf8_length(text);
  return text.empty();
}

std::string from_windows_1252(std::string_view text) {
  // The code page is Latin-1 but for these, from 0x80 on.
  constexpr std::u32string_view differing = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  std::string result;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    append_utf8(result, byte >= 0x80 && byte < 0xA0 ? differing[byte - 0x80] : byte);
  }
  return result;
}

}  // namespace

std::size_t utf8_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0; };
  const int first = byte(0);
  if (first < 0x80) return 1;
  const std::size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  // Not in more bytes than it needs, nor a surrogate, nor past the last.
  const int least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  const int most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
  bool good = first >= 0xC2 && first <= 0xF4 && byte(1) >= least && byte(1) <= most;
  for (std::size_t at = 2; at < length; ++at) good &= (byte(at) & 0xC0) == 0x80;
  return good ? length : 0;
}

std::ifstream open_input(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw Error(fmt::format("cannot read '{}': it is a folder; give a file", path.string()));
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    throw Error(
        fmt::format("cannot read '{}': {}; check the path", path.string(), std::generic_category().message(errno)));
  }
  return stream;
}

TextInput::TextInput(std::istream& stream, std::string name, std::size_t max_line)
    : stream_(stream), name_(std::move(name)), max_line_(max_line) {}

void TextInput::fail(std::int64_t line, std::string_view message) const {
  throw Error(fmt::format("{}, line {}: {}", name_, line, message));
}

void TextInput::detect_encoding() {
  // With no mark, the zeros of the first letter tell: these files begin with ASCII.
  const auto zero = [&](std::size_t k) { return k < raw_.size() && raw_[k] == '\0'; };
  if (raw_.starts_with("PK\x03\x04") || raw_.starts_with("\xD0\xCF\x11\xE0") || raw_.starts_with("\x1F\x8B")) {
    fail(1, "this is a spreadsheet or an archive, not text: save it as plain text (CSV for a table)");
  }
  big_endian_ = zero(0) || raw_.starts_with("\xFE\xFF");
  unit_bytes_ = big_endian_ || zero(1) || raw_.starts_with("\xFF\xFE") ? 2 : 1;
  if (big_endian_ ? zero(0) && zero(1) : unit_bytes_ == 2 && zero(2) && zero(3)) unit_bytes_ = 4;
}

void TextInput::decode_wide() {
  const auto size = static_cast<std::size_t>(unit_bytes_);
  const auto unit = [&](std::size_t at) {
    char32_t code = 0;
    for (std::size_t k = 0; k < size; ++k) {
      code = (code << 8) | static_cast<unsigned char>(raw_[at + (big_endian_ ? k : size - 1 - k)]);
    }
    return code;
  };
  std::size_t at = 0;
  for (; at + size <= raw_.size(); at += size) {
    char32_t code = unit(at);
    if (size == 2 && code >> 10 == 0x36) {
      if (at + 4 > raw_.size()) break;
      if (unit(at + 2) >> 10 == 0x37) {
        at += 2;
        code = 0x10000 + ((code & 0x3FF) << 10) + (unit(at) & 0x3FF);
      }
    }
    append_utf8(text_, code);
  }
  raw_.erase(0, at);
}

bool TextInput::refill() {
  text_.clear();
  next_ = 0;
  while (text_.empty()) {
    const std::size_t kept = raw_.size();
    raw_.resize(kept + chunk_bytes);
    stream_.read(&raw_[kept], chunk_bytes);
    raw_.resize(kept + stream_.gcount());
    if (stream_.bad()) fail(line_number_ + 1, "reading failed: check the disk or the pipe");
    if (raw_.size() == kept) {
      if (kept > 0) fail(line_number_ + 1, "the text ends in the middle of a letter: save it again, as UTF-8");
      return false;
    }
    if (unit_bytes_ == 0) detect_encoding();
    if (unit_bytes_ == 1) {
      text_.swap(raw_);
    } else {
      decode_wide();
    }
  }
  return true;
}

bool TextInput::read_line(std::string& line) {
  line.clear();
  bool ended = false;
  while (!ended && (next_ < text_.size() || refill())) {
    if (std::exchange(after_carriage_return_, false) && text_[next_] == '\n') {
      ++next_;
      continue;
    }
    const auto start = text_.begin() + static_cast<std::ptrdiff_t>(next_);
    const auto end = std::find_if(start, text_.end(), [](char letter) { return letter == '\n' || letter == '\r'; });
    line.append(start, end);
    ended = end != text_.end();
    after_carriage_return_ = ended && *end == '\r';
    next_ = end - text_.begin() + 1;
    if (line.size() > max_line_)
      fail(line_number_ + 1, fmt::format("the line is past the limit of {} bytes", max_line_));
  }
  // Old DOS programs end a file with Ctrl-Z.
  if (!ended && line.ends_with('\x1A')) line.pop_back();
  if (!ended && line.empty()) return false;
  ++line_number_;
  if (line.find('\0') != std::string::npos) fail(line_number_, "this is not text: save it as plain text, in UTF-8");
  // Not the first line alone: files get joined.
  while (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
  if (!is_utf8(line)) line = from_windows_1252(line);
  return true;
}

}  // namespace stillpoint::engine
