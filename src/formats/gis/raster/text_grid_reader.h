#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/gis/import_options.h"

namespace stillpoint::engine::gis {

/// Reads the lines, fields and numbers of a grid that is saved as text. Each pass opens the file again, so it can be
/// read any number of times. The options must outlive the reader.
class TextGridReader {
 public:
  using Fields = std::vector<std::string>;
  /// Receives a line and its number, and returns false to stop.
  using Visit = std::function<bool(const std::string&, std::int64_t)>;

  /// `path` may be inside an archive, in GDAL's notation.
  TextGridReader(std::string path, const ImportOptions& options);

  /// Visits the lines from number `first` on, and skips those that are empty or hold only separators.
  void for_each_line(std::int64_t first, const Visit& visit) const;
  /// Detects the field separator from the lines that begin at number `first`.
  void choose_separator(std::int64_t first);
  [[nodiscard]] char separator() const { return separator_; }
  void split(const std::string& line, Fields& fields) const { split_at(line, separator_, fields); }
  static void split_at(const std::string& line, char separator, Fields& fields);

  /// Whether a field is a number, however it may be spelled.
  static bool is_number(std::string_view field);
  /// Whether a field is empty, or one of the words that programs write for a missing value.
  static bool is_absent(std::string_view field);
  /// A line that starts with '#' is a comment, unless that starts a spreadsheet's error value.
  static bool is_comment(std::string_view line);

  /// Sets where to look for evidence of the decimal mark if a number such as 1,234 is ambiguous: in the lines from
  /// number `first` on, and in the header's numbers.
  void set_number_sources(std::int64_t first, Fields header);
  /// Parses a field. Throws an `Error` that names `line` if the field is not a number, or is ambiguous.
  double number(const std::string& field, std::int64_t line);
  /// Parses a field as `number` does, but returns NaN for a missing value.
  double height(const std::string& field, std::int64_t line);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[noreturn]] void fail(std::int64_t line, std::string_view message) const;

 private:
  /// Returns the distinct decimal marks of the file's unambiguous numbers. The first call scans the file.
  const std::string& decimal_marks();
  [[noreturn]] void fail_as_ambiguous(const std::string& field, std::int64_t line) const;

  std::string path_;
  const ImportOptions& options_;
  char separator_ = ' ';
  std::int64_t first_data_line_ = 1;
  Fields header_numbers_;
  std::optional<std::string> decimal_marks_;
  bool has_whole_hundreds_ = false;
  std::optional<std::pair<std::string, std::int64_t>> doubtful_height_;
};

}  // namespace stillpoint::engine::gis
