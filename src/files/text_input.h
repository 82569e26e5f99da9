#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace stillpoint::engine {

/// The bytes of the letter that a text begins with; zero if that is not UTF-8.
std::size_t utf8_length(std::string_view text);

/// Throws an `Error` that says why, if the file cannot be read.
std::ifstream open_input(const std::filesystem::path& path);

/// Text as editors and spreadsheets save it, a line at a time and as UTF-8, in memory that does not grow with it.
///
/// It reads UTF-8, UTF-16 and UTF-32 of either byte order, with a byte order mark or without, and takes a line that is
/// not UTF-8 for Windows-1252. Lines end in LF, CRLF or CR.
class TextInput {
 public:
  /// `name` is for messages. A longer line than `max_line` bytes is an error.
  TextInput(std::istream& stream, std::string name, std::size_t max_line);

  /// Without its ending. False at the end of the text.
  bool read_line(std::string& line);

  /// Of the last line read, from 1.
  [[nodiscard]] std::int64_t line_number() const { return line_number_; }

  /// Throws an `Error` that begins with the name and the line.
  [[noreturn]] void fail(std::int64_t line, std::string_view message) const;

 private:
  void detect_encoding();
  bool refill();
  void decode_wide();

  std::istream& stream_;
  std::string name_;
  std::size_t max_line_;
  std::string raw_;   ///< Read, but not yet decoded.
  std::string text_;  ///< Decoded.
  std::size_t next_ = 0;
  std::int64_t line_number_ = 0;
  int unit_bytes_ = 0;  ///< Zero until the first read.
  bool big_endian_ = false;
  bool after_carriage_return_ = false;
};

}  // namespace stillpoint::engine
