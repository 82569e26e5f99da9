#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <string_view>

namespace stillpoint::engine {

/// Returns the length in bytes of the first character of `text`, or zero if that character is not valid UTF-8.
std::size_t utf8_length(std::string_view text);

/// Opens a file in binary mode. If that fails, it throws an `Error` that gives the reason.
std::ifstream open_input(const std::filesystem::path& path);

/// Replaces `text` with the UTF-8 for the leading bytes of `raw`, and removes those from `raw`. It stops before a byte
/// that it cannot decode. An empty `raw` marks the end of the input.
using Decoder = std::function<void(std::string& raw, std::string& text)>;

/// How a file's bytes are turned into text. The default is UTF-8, and `formats/text/encoding.h` has the others.
struct Encoding {
  Decoder (*open_decoder)(const std::string& name) = nullptr;  ///< Null for UTF-8.
  std::string name = "UTF-8";
  std::string_view option;  ///< The option with which the user can name another encoding, if any. Messages cite it.
};

/// Reads text a line at a time and gives it as UTF-8, in memory that does not grow with the text. Lines end in LF, CRLF
/// or CR, and a byte order mark is dropped. Bytes that do not decode are an error: the encoding is never guessed.
class TextInput {
 public:
  /// `name` identifies the input in messages. A line longer than `max_line` bytes is an error. The stream must outlive
  /// this object.
  TextInput(std::istream& stream, std::string name, std::size_t max_line, const Encoding& encoding = {});

  /// Reads the next line without its line ending. Returns false at the end of the text.
  bool read_line(std::string& line);

  /// Returns the number of the last line read, counting from 1.
  [[nodiscard]] std::int64_t line_number() const { return line_number_; }

  /// Throws an `Error` that begins with the input's name and the line number.
  [[noreturn]] void fail(std::int64_t line, std::string_view message) const;

 private:
  /// Reads and decodes the next chunk. Returns false at the end of the input.
  bool refill();
  [[noreturn]] void fail_to_decode(std::int64_t line, char byte) const;

  std::istream& stream_;
  std::string name_;
  std::size_t max_line_;
  Encoding encoding_;
  Decoder decoder_;
  std::string raw_;   ///< Bytes that have been read but not yet decoded.
  std::string text_;  ///< The decoded chunk, which has been consumed up to `next_`.
  std::size_t next_ = 0;
  std::int64_t line_number_ = 0;
  bool after_carriage_return_ = false;
};

/// Reads a whole text as UTF-8 with plain line endings, however an editor saved it. Throws if the result would be
/// larger than `max_bytes`, which is a whole number of MiB.
std::string read_text(std::istream& stream, const std::string& name, std::size_t max_bytes,
                      const Encoding& encoding = {});

}  // namespace stillpoint::engine
