#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/gis/import_options.h"

namespace stillpoint::engine::gis {

/// The lines, fields and numbers of a grid that is saved as text. It can be read any number of times.
class GridText {
 public:
  using ByteReader = std::vector<std::string>;
  /// Takes a line and its number. Returns false to stop.
  using Visit = std::function<bool(const std::string&, std::int64_t)>;

  /// `path` may be inside an archive, in GDAL's notation.
  GridText(std::string path, const ImportOptions& options);

  /// Visits the lines from number `first` on, but for empty ones and those that hold separators alone.
  void for_each_line(std::int64_t first, const Visit& visit) const;
  /// Finds what separates the fields, from the lines that begin at number `first`.
  void choose_separator(std::int64_t first);
  [[nodiscard]] char separator() const { return separator_; }
  void split(const std::string& line, ByteReader& fields) const { split_at(line, separator_, fields); }
  static void split_at(const std::string& line, char separator, ByteReader& fields);

  /// Whether a field is a number, however it may be spelled.
  static bool is_number(std::string_view field);
  /// Whether a field is empty, or one of the words that programs write for a missing value.
  static bool is_absent(std::string_view field);

  /// Says where to look for the decimal mark if a number such as 1,234 needs it: in the lines from number `first` on,
  /// and in the numbers of the header.
  void set_number_sources(std::int64_t first, ByteReader header);
  /// Throws an `Error` for a field that is no number, or that could be either of two.
  double number(const std::string& field, std::int64_t line);
  /// The same, with NaN for a missing value.
  double height(const std::string& field, std::int64_t line);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[noreturn]] void fail(std::int64_t line, std::string_view message) const;

 private:
  /// The decimal marks that the file's unambiguous numbers have, each once.
  const std::string& decimal_marks();
  [[noreturn]] void fail_as_ambiguous(const std::string& field, std::int64_t line) const;

  std::string path_;
  const ImportOptions& options_;
  char separator_ = ' ';
  std::int64_t first_data_line_ = 1;
  ByteReader header_numbers_;
  std::optional<std::string> decimal_marks_;
  bool has_whole_hundreds_ = false;
  std::optional<std::pair<std::string, std::int64_t>> doubtful_height_;
};

}  // namespace stillpoint::engine::gis
