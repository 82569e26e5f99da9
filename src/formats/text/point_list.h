#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/space/shape.h"
#include "base/text_input.h"
#include "formats/text/units.h"

namespace stillpoint::engine {

/// Reads a CSV or similar table that has a latitude and a longitude in each row, one row at a time and in constant
/// memory. It accepts the many forms that spreadsheets save, which docs/commands.md lists. Wrong or ambiguous input
/// throws an `Error` that names its line.
class PointList {
 public:
  struct Column {
    std::size_t index = 0;
    double unit = 1.0;  ///< The size of the column's unit in meters, degrees or seconds.
  };

  /// Reads the header. When an error message suggests a header, it appends `extra_columns`, such as ",alt".
  PointList(std::istream& stream, std::string name, const Shape& shape, std::string_view extra_columns = "",
            const Encoding& encoding = {});

  /// Returns the columns' names. Whatever the file calls the coordinates, they are named lat and lon here, or east and
  /// north on a plane.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// Returns whether the file calls its coordinates latitude and longitude.
  [[nodiscard]] bool has_latitude() const;
  [[nodiscard]] bool is_coordinate(std::size_t column) const { return column == lat_.index || column == lon_.index; }
  /// Finds the column that has one of these names, which must be in lower case and without spaces or units. Throws if
  /// there are several such columns.
  [[nodiscard]] std::optional<Column> find_column(std::initializer_list<std::string_view> names,
                                                  Quantity quantity) const;
  /// Returns the column `alt`, and throws if there is none.
  [[nodiscard]] Column altitude_column() const;

  /// Moves to the next row. Returns false at the end of the file.
  bool next();

  /// Returns the current row, with one field for each column. The coordinates and the fields that `number` has read are
  /// in the plain spelling, and the others are unchanged.
  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  [[nodiscard]] std::int64_t line() const { return line_; }
  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
  [[nodiscard]] const Site& site() const { return site_; }
  /// Reads a field of the current row in meters, degrees or seconds. Returns nothing if the field is empty or the
  /// column is absent.
  std::optional<double> number(const std::optional<Column>& column);
  double altitude(const Column& column);

  [[noreturn]] void fail(std::string_view message) const { input_.fail(line_, message); }

 private:
  /// The sums of some rows' coordinates, by which a spreadsheet's row of totals is recognized.
  struct Sums {
    double lat = 0.0;
    double lon = 0.0;
    double count = 0.0;
  };

  /// A number such as 1.234, whose one mark could be decimal or could group thousands.
  struct AmbiguousNumber {
    char mark = '.';
    std::int64_t line = 0;
    std::size_t column = 0;
    std::string text;
  };

  /// Provisionally takes the number's mark as decimal. Throws if the file has already shown otherwise.
  void assume_decimal_mark(AmbiguousNumber number);
  /// Records a mark that can only be decimal, which confirms or refutes the assumption.
  void note_decimal_mark(char mark);
  [[noreturn]] void fail_as_ambiguous(const AmbiguousNumber& number) const;

  void find_header(std::string_view extra_columns);
  /// Merges a row of units into the header, if such a row follows it.
  void read_units_row();
  [[nodiscard]] Column column_of(std::size_t index, Quantity quantity) const;
  double parse_field(std::size_t column);
  bool try_parse_header(const std::string& line);
  bool try_parse_bare_pair(const std::string& line);
  bool read_record();
  [[nodiscard]] bool is_skipped_record() const;
  /// Whether the record is labeled as a total or an average, and its coordinates are the sum or the mean of the rows
  /// above it.
  bool is_summary();
  double coordinate(const Column& axis, std::string_view hemispheres);

  TextInput input_;
  Shape shape_;
  std::vector<std::string> header_;
  std::vector<std::string> file_header_;
  std::vector<std::string> file_units_;
  std::vector<std::string> fields_;
  std::string record_;
  std::int64_t lookahead_line_ = 0;  ///< The line of a record that has been read ahead and not yet returned, or zero.
  std::int64_t line_ = 0;
  char delimiter_ = ',';
  bool seen_decimal_comma_ = false;
  bool seen_decimal_point_ = false;
  std::optional<AmbiguousNumber> assumed_;  ///< The first number whose mark the file has not yet confirmed.
  Sums all_rows_;
  Sums rows_since_summary_;
  Column lat_{0};
  Column lon_{1};
  Coordinates coordinates_;
  Site site_;
};

}  // namespace stillpoint::engine
