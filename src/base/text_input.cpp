#include "base/text_input.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/paths.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t chunk_bytes = 1 << 16;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Copies bytes for as long as they are valid UTF-8.
void decode_utf8(std::string& raw, std::string& text) {
  std::size_t valid = 0;
  for (std::size_t length = 1; length > 0 && valid < raw.size(); valid += length)
    length = utf8_length(std::string_view(raw).substr(valid));
  text.assign(raw, 0, valid);
  raw.erase(0, valid);
}

}  // namespace

std::size_t utf8_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0; };
  const int first = byte(0);
  if (first < 0x80) return 1;
  const std::size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  // The range of the second byte excludes overlong encodings, surrogates and code points past U+10FFFF.
  const int least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  const int most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
  bool good = first >= 0xC2 && first <= 0xF4 && byte(1) >= least && byte(1) <= most;
  for (std::size_t at = 2; at < length; ++at) good &= (byte(at) & 0xC0) == 0x80;
  return good ? length : 0;
}

std::ifstream open_input(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored))
    throw_file_error(std::errc::is_a_directory, "cannot read '{}': it is a folder; give a file", utf8(path));
  std::ifstream stream(path, std::ios::binary);
  if (const int cause = errno; !stream)
    throw_file_error(std::errc{cause}, "cannot read '{}': {}; check the path", utf8(path),
                     std::generic_category().message(cause));
  return stream;
}

TextInput::TextInput(std::istream& stream, std::string name, std::size_t max_line, const Encoding& encoding)
    : stream_(stream),
      name_(std::move(name)),
      max_line_(max_line),
      encoding_(encoding),
      decoder_(encoding.open_decoder ? encoding.open_decoder(encoding.name) : decode_utf8) {}

void TextInput::fail(std::int64_t line, std::string_view message) const {
  throw_error("{}, line {}: {}", name_, line, message);
}

void TextInput::fail_to_decode(std::int64_t line, char byte) const {
  const std::string or_name_it =
      fmt::format(", or name its encoding, as in {0} WINDOWS-1252 or {0} UTF-16", encoding_.option);
  fail(line, fmt::format("the byte 0x{:02X} is not {} text: save the file as plain text in UTF-8{}",
                         static_cast<unsigned char>(byte), encoding_.name, encoding_.option.empty() ? "" : or_name_it));
}

bool TextInput::refill() {
  const std::size_t kept = raw_.size();
  raw_.resize(chunk_bytes);
  stream_.read(raw_.data() + kept, static_cast<std::streamsize>(chunk_bytes - kept));
  raw_.resize(kept + stream_.gcount());
  if (stream_.bad()) fail(line_number_ + 1, "reading failed: check the disk or the pipe");
  // These are the signatures of ZIP (which includes .xlsx), OLE (.xls) and gzip.
  if (line_number_ == 0 &&
      (raw_.starts_with("PK\x03\x04") || raw_.starts_with("\xD0\xCF\x11\xE0") || raw_.starts_with("\x1F\x8B")))
    fail(1, "this is a spreadsheet or an archive, not text: save it as plain text (CSV for a table)");

  const std::size_t undecoded = raw_.size();
  const bool at_end = undecoded == 0;
  decoder_(raw_, text_);
  // A decoder stops before a bad byte, so the lines up to there are read first, and the next call finds it in front.
  if (!at_end && raw_.size() == undecoded) fail_to_decode(line_number_ + 1, raw_.front());
  next_ = 0;
  return !at_end || !text_.empty();
}

bool TextInput::read_line(std::string& line) {
  line.clear();
  bool ended = false;
  while (!ended && (next_ < text_.size() || refill())) {
    if (text_.empty()) continue;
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
  if (line.find('\0') != std::string::npos) fail_to_decode(line_number_, '\0');
  // Any line may start with a byte order mark, because files get concatenated.
  while (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
  return true;
}

std::string read_text(std::istream& stream, const std::string& name, std::size_t max_bytes, const Encoding& encoding) {
  TextInput input(stream, name, max_bytes, encoding);
  std::string text;
  for (std::string line; input.read_line(line);) {
    if (text.size() + line.size() >= max_bytes)
      input.fail(input.line_number(), fmt::format("the file is past the limit of {} MiB", max_bytes >> 20));
    text.append(line).append("\n");
  }
  return text;
}

}  // namespace stillpoint::engine
